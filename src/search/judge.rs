//! What each move of a decision is worth: exactly, or in an evaluator's opinion.

use std::sync::Arc;

use super::Expectiminimax;
use crate::engine::Ply;
use crate::error::Result;
use crate::eval::{Evaluator, Lookahead, Ties};
use crate::game::{Game, Kind, Move, Moves, Position};
use crate::solver::{TOLERANCE, Table};
use crate::strategy::evaluator::{AUTO, PERFECT};
use crate::strategy::{
    Bot, Catalogue, EvaluatorSpec, NamedEvaluator, Policy, Setup, Spec, Strategy,
};
use crate::system::Work;

#[derive(Clone)]
pub(crate) struct Judge {
    pub name: String,
    pub evaluator: Arc<dyn Evaluator>,
    /// Whether it is code that came with the job.
    pub is_custom: bool,
    /// With it the worths are exact.
    table: Option<Arc<Table>>,
}

/// What a judge makes of one decision.
pub(crate) struct Ruling {
    /// For each legal move, this is the chance of the mover's side after it.
    pub worths: Vec<f64>,
    pub best: Move,
    /// It is the worth of the best move less that of the one that was played.
    pub loss: f64,
}

impl Judge {
    /// Where the user names none.
    pub fn usual_name(game: &Game) -> &'static str {
        if Table::check_size(game).is_ok() { PERFECT } else { AUTO }
    }

    /// Reads the setting `eval`.
    pub fn named(name: &str, catalogue: &Catalogue) -> Result<EvaluatorSpec> {
        catalogue.evaluator(name).map_err(|error| error.in_setting("eval"))
    }

    /// Like [`Judge::named`], but `auto` keeps to the built-in weights of a stored game, if those fit it.
    pub fn named_like(
        name: &str,
        stored: &[EvaluatorSpec],
        game: &Game,
        catalogue: &Catalogue,
    ) -> Result<EvaluatorSpec> {
        let named = Self::named(name, catalogue)?;
        let kept = stored.iter().find(|it| named.is_auto() && it.is_built_in_for(game));
        Ok(kept.cloned().unwrap_or(named))
    }

    pub fn new(spec: &EvaluatorSpec, game: &Game, work: &Work) -> Result<Self> {
        let NamedEvaluator { evaluator, name, .. } =
            spec.build(game, work).map_err(|error| error.in_setting("eval"))?;
        let table = spec.is_perfect().then(|| Table::shared_for(game, work)).transpose()?;
        Ok(Self { name, evaluator, is_custom: spec.is_custom(), table })
    }

    /// The bot that makes the judge's best move after looking this many rolls ahead.
    pub fn as_bot(&self, depth: u32) -> Spec {
        let evaluator = self.evaluator.clone();
        let build = move |_: &Setup| -> Result<Box<dyn Strategy>> {
            Ok(Box::new(Expectiminimax::new(evaluator.clone(), depth)))
        };
        Spec::of(Bot::from_closure("judge", &[], build))
    }

    /// Judges decisions that have been made. A forfeit gives away all that the best move was worth.
    pub fn rule_on(&self, game: &Game, plies: &[Ply]) -> Vec<Ruling> {
        let choices: Vec<Moves> = plies.iter().map(|ply| ply.moves(game)).collect();
        let decisions = plies.iter().zip(&choices).map(|(ply, moves)| (&ply.position, &**moves));
        let mut all_worths = self.worths(game, decisions).into_iter();
        let rule = |(ply, moves): (&Ply, &Moves)| {
            let worths: Vec<f64> = all_worths.by_ref().take(moves.len()).collect();
            let best = self.best_move(game, &ply.position, moves, &worths);
            let played = moves.iter().position(|&mv| Some(mv) == ply.chosen);
            let loss = worths[best] - played.map_or(0.0, |played| worths[played]);
            Ruling { best: moves[best], loss: loss.max(0.0), worths }
        };
        plies.iter().zip(&choices).map(rule).collect()
    }

    /// A pass comes last, and must be clearly best: in a standoff it ties with the move that it puts off.
    fn best_move(&self, game: &Game, position: &Position, moves: &[Move], worths: &[f64]) -> usize {
        let best = self.highest(game, position, moves, worths);
        if best == 0 || moves[best].kind() != Kind::Pass {
            return best;
        }
        let other = self.highest(game, position, &moves[..best], &worths[..best]);
        if worths[best] - TOLERANCE > worths[other] { best } else { other }
    }

    fn highest(&self, game: &Game, position: &Position, moves: &[Move], worths: &[f64]) -> usize {
        let highest = worths.iter().copied().fold(f64::MIN, f64::max);
        let equals = moves.iter().zip(worths).filter(|(_, worth)| **worth == highest);
        let mut best: Vec<Move> = equals.map(|(&mv, _)| mv).collect();
        if self.evaluator.ties() == Ties::Greedy {
            Policy::sort_for_ties(game, position, &mut best);
        }
        moves.iter().position(|mv| Some(mv) == best.first()).unwrap_or(0)
    }

    pub fn is_exact(&self) -> bool {
        self.table.is_some()
    }

    /// Returns the chance of the mover's side after each move of each decision. An evaluator looks
    /// one roll ahead, which makes it a better judge than the bots that play by it.
    fn worths<'a>(
        &self,
        game: &Game,
        decisions: impl Iterator<Item = (&'a Position, &'a [Move])>,
    ) -> Vec<f64> {
        let moves =
            decisions.flat_map(|(position, moves)| moves.iter().map(move |&mv| (position, mv)));
        if let Some(table) = &self.table {
            return moves.map(|(position, mv)| table.move_value(position, mv)).collect();
        }
        let (afters, sides): (Vec<Position>, Vec<usize>) = moves
            .map(|(position, mv)| (game.after(position, mv), game.side_of(position.mover())))
            .unzip();
        let mut worths = Vec::with_capacity(afters.len());
        Lookahead::new().look_one_roll_ahead(game, &*self.evaluator, &afters, &mut worths);
        worths.iter().zip(sides).map(|(chances, side)| chances.fraction(side)).collect()
    }
}
