//! The winning chance that a bot gives away, by a judge.

mod kinds;
mod standing;
mod totals;

use std::ops::{ControlFlow, Range};

pub(crate) use kinds::{EXAMPLES, example_column};
pub(crate) use totals::Losses;

use crate::engine::{Contest, Ply, Worker, play_blocks};
use crate::error::{Result, ensure, quote};
use crate::game::{Game, Kind, Move};
use crate::lab::study::{Heading, blocks_for};
use crate::lab::{Conditions, Entry, Match, Options, Played};
use crate::search::Judge;
use crate::solver::TOLERANCE;
use crate::store::sheet::column;
use crate::strategy::EvaluatorSpec;
use crate::strategy::evaluator::PERFECT;
use crate::system::Phase;
use kinds::Example;

/// Each of the strategies plays the opponent, all on the same dice.
pub struct Loss {
    pub strategies: String,
    /// By default `perfect` if that is the judge, and else `learned`.
    pub against: Option<String>,
    /// The judge. By default `perfect` where the game can be solved, and else `auto`.
    pub eval: Option<String>,
    pub conditions: Conditions,
    pub games: u64,
    pub by_kind: bool,
}

pub struct LossResult {
    /// By strategy.
    pub(crate) bots: Vec<(Heading, Losses)>,
    pub(crate) opponent: String,
    pub(crate) game: Game,
    pub(crate) judge: Judge,
    pub(crate) by_kind: bool,
}

impl Default for Loss {
    fn default() -> Self {
        Self {
            strategies: String::new(),
            against: None,
            eval: None,
            conditions: Conditions::default(),
            games: 10_000,
            by_kind: false,
        }
    }
}

impl Loss {
    pub fn play(&self, options: &Options) -> Played<LossResult> {
        let work = options.work()?;
        let (matches, opponent, judge) = self.matches(options)?;
        // Before a game is solved for nothing.
        options.check_files("csv", &work)?;
        let preparing = work.busy(Phase::Preparing);
        let contests =
            matches.iter().map(|it| it.contest(&work)).collect::<Result<Vec<Contest>>>()?;
        let judge = Judge::new(&judge, &contests[0].game, &work)?;
        let files = options.claim_result("loss", "csv", &work)?;
        let blocks = blocks_for(&contests[0], self.games, &work)?;
        let games = contests.iter().map(|it| blocks * it.games_per_block()).sum();
        drop(preparing);
        let playing = work.begin(Phase::Playing, Some(games), 0);
        let play = |workers: &mut [Worker], blocks: Range<u64>| -> Result<Vec<Losses>> {
            workers.iter_mut().map(|worker| measure(worker, &judge, &blocks)).collect()
        };
        let mut bots: Vec<_> = contests.iter().map(|it| (Heading::of(it), Losses::new())).collect();
        play_blocks(&contests, 0..blocks, &work, play, |parts| {
            bots.iter_mut().zip(&parts).for_each(|((_, total), part)| total.merge(part));
            Ok(ControlFlow::Continue(()))
        })?;
        drop(playing);
        let standings = standing::against_judge(&contests, &matches[0], self.games, &judge, &work)?;
        bots.iter_mut()
            .zip(standings)
            .for_each(|((_, losses), standing)| losses.too_strong = standing);
        let game = Game::clone(&contests[0].game);
        let rows = bots.iter().flat_map(|(heading, losses)| match self.by_kind {
            true => losses.rows_by_kind(heading, &game),
            false => vec![losses.row(heading)],
        });
        let rows = rows.map(|row| row.with(column::JUDGE, &*judge.name)).collect();
        files.finish(
            LossResult { bots, opponent, game, judge, by_kind: self.by_kind },
            rows,
            Ok(()),
        )
    }

    /// With the opponent's label, and the judge's name.
    fn matches(&self, options: &Options) -> Result<(Vec<Match>, String, EvaluatorSpec)> {
        let known = options.catalogue();
        let mut bots = Entry::parse_all(&self.strategies, self.conditions.team_size, &known)?;
        Entry::number_repeats(&mut bots);
        let team_size = Some(bots[0].members.len());
        let players =
            self.conditions.players.or(self.conditions.named_arms()?.map(|arms| arms.len()));
        let conditions = Conditions { players, team_size, ..self.conditions.clone() };
        let judge = self.eval.as_deref().unwrap_or(Judge::usual_name(&conditions.game()?));
        let judge = Judge::named(judge, &known)?;
        let usual = if judge.is_perfect() { PERFECT } else { "learned" };
        let against = self.against.as_deref().unwrap_or(usual);
        let opponents = Entry::parse_all(against, team_size, &known)?;
        ensure!(in "against", opponents.len() == 1, "{} names several: keep one", quote(against));
        let table = |bot| Match::between(vec![bot, opponents[0].clone()], &conditions);
        Ok((bots.into_iter().map(table).collect::<Result<_>>()?, opponents[0].label.clone(), judge))
    }
}

fn measure(worker: &mut Worker, judge: &Judge, blocks: &Range<u64>) -> Result<Losses> {
    let game = &*worker.referee.contest.game;
    let mut losses = Losses::new();
    for block in worker.first_decisions(blocks)?.chunks(game.sides()) {
        let plies: Vec<_> =
            block.iter().flat_map(|(_, plies)| plies).map(|ply| (ply, ply.moves(game))).collect();
        let worths = judge.worths(game, plies.iter().map(|(ply, moves)| (&ply.position, &**moves)));
        let mut rest = &worths[..];
        let judged = plies.iter().filter_map(|(ply, moves)| {
            let worths;
            (worths, rest) = rest.split_at(moves.len());
            judged(judge, game, ply, moves, worths)
        });
        losses.add_block(game, block.iter().map(|(outcome, _)| outcome), judged);
    }
    Ok(losses)
}

fn judged(
    judge: &Judge,
    game: &Game,
    ply: &Ply,
    moves: &[Move],
    worths: &[f64],
) -> Option<Example> {
    let played = moves.iter().position(|&mv| Some(mv) == ply.chosen)?;
    let mut best = judge.best_of(game, &ply.position, moves, worths);
    // A pass comes last, and must be clearly best: in a standoff it ties with the move that it puts off.
    if moves[best].kind() == Kind::Pass {
        let other = judge.best_of(game, &ply.position, &moves[..best], &worths[..best]);
        best = if worths[best] - TOLERANCE > worths[other] { best } else { other };
    }
    let loss = (worths[best] - worths[played]).max(0.0);
    Some(Example {
        position: ply.position,
        roll: ply.roll,
        moves: [moves[played], moves[best]],
        loss,
    })
}
