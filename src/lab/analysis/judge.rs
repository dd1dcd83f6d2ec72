//! What each move of a decision is worth: exactly, or in an evaluator's opinion.

use std::sync::Arc;

use crate::error::Result;
use crate::eval::{Evaluator, Lookahead};
use crate::game::{Game, Move, Position, Stage};
use crate::solver::Table;
use crate::strategy::evaluator::{self, AUTO, NamedEvaluator, PERFECT};
use crate::system::Work;

/// Moves whose successors go into one call of the evaluator.
const AT_ONCE: usize = 256;

#[derive(Clone)]
pub(crate) struct Judge {
    pub name: String,
    pub evaluator: Arc<dyn Evaluator>,
    /// With it the worths are exact.
    table: Option<Arc<Table>>,
}

impl Judge {
    /// Where the user names none.
    pub fn usual_name(game: &Game) -> &'static str {
        if Table::check_size(game).is_ok() { PERFECT } else { AUTO }
    }

    /// `name` is that of the setting `eval`.
    pub fn new(name: &str, game: &Game, work: &Work) -> Result<Self> {
        let NamedEvaluator { evaluator, name } =
            evaluator::choose(name, game, work).map_err(|error| error.in_setting("eval"))?;
        let table = (name == PERFECT).then(|| Table::shared_for(game, work)).transpose()?;
        Ok(Self { name, evaluator, table })
    }

    pub fn is_exact(&self) -> bool {
        self.table.is_some()
    }

    /// For each move of each decision, in order: the chance of the mover's side. An evaluator looks
    /// one roll ahead, which makes it a better judge than the bots that play by it.
    pub fn worths<'a>(
        &self,
        game: &Game,
        decisions: impl Iterator<Item = (&'a Position, &'a [Move])>,
    ) -> Vec<f64> {
        let moves =
            decisions.flat_map(|(position, moves)| moves.iter().map(move |&mv| (position, mv)));
        if let Some(table) = &self.table {
            return moves.map(|(position, mv)| table.move_value(position, mv)).collect();
        }
        let afters: Vec<_> = moves
            .map(|(position, mv)| (game.after(position, mv), game.side_of(position.mover())))
            .collect();
        let (mut ahead, mut worths) = (Lookahead::new(), Vec::with_capacity(afters.len()));
        for afters in afters.chunks(AT_ONCE) {
            ahead.truncate(0);
            let mut expand = |after: &Position| {
                (after.stage() != Stage::Over).then(|| ahead.expand(game, after))
            };
            let all: Vec<_> = afters.iter().map(|(after, _)| expand(after)).collect();
            ahead.evaluate(&*self.evaluator);
            let mut chances = &ahead.chances[..];
            for ((after, side), branches) in afters.iter().zip(all) {
                worths.push(match branches {
                    Some(branches) => {
                        branches.worth(chances, game.side_of(after.mover())).fraction(*side)
                    }
                    None => f64::from(game.winner(after) == Some(*side)),
                });
                chances = &chances[branches.map_or(0, |branches| branches.total())..];
            }
        }
        worths
    }
}

/// The index of the highest worth; of equals, the first.
pub(crate) fn best_of(worths: &[f64]) -> usize {
    (0..worths.len()).fold(0, |best, index| if worths[index] > worths[best] { index } else { best })
}
