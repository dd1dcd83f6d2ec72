//! The winning chance that a bot gives away, by a judge.

mod kinds;
mod result;
mod rows;
mod standing;
mod totals;
mod units;

use std::ops::{ControlFlow, Range};

pub use kinds::{Example, MoveKind};
pub use result::{BotLoss, KindLoss, LossResult};

pub(crate) use kinds::EXAMPLES;
pub(crate) use rows::example_column;

use crate::engine::{Contest, Ply, Worker, play_blocks};
use crate::error::{Result, ensure, quote};
use crate::game::Game;
use crate::lab::study::{Heading, blocks_for};
use crate::lab::{Conditions, Entry, Match, Options, Played};
use crate::search::Judge;
use crate::strategy::EvaluatorSpec;
use crate::strategy::evaluator::PERFECT;
use crate::system::{Phase, Work};
use totals::Totals;

/// Measures how much winning chance each strategy gives away. All play the opponent on the same dice.
///
/// ```
/// use aggravation::analysis::Loss;
/// use aggravation::lab::Options;
///
/// let mut loss = Loss::new("random,greedy");
/// loss.games = 100;
///
/// let results = loss.play(&Options::default())?;
/// assert!(results.bots[0].per_game.value > results.bots[1].per_game.high);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// These are the bots to measure.
    pub strategies: String,
    /// The opponent is by default `perfect` if that is the judge, and else `learned`.
    pub against: Option<String>,
    /// The judge is by default `perfect` where the game can be solved, and else `auto`.
    pub eval: Option<String>,
    /// The rules, the table and the dice.
    pub conditions: Conditions,
    /// Each bot plays this many games, 10,000 by default.
    pub games: u64,
    /// Whether the CSV and the summary have a row for each kind of mistake.
    pub by_kind: bool,
}

impl Loss {
    /// It has the defaults of `sim loss`.
    pub fn new(strategies: &str) -> Self {
        Self {
            strategies: strategies.to_owned(),
            against: None,
            eval: None,
            conditions: Conditions::default(),
            games: 10_000,
            by_kind: false,
        }
    }

    /// Plays the games, and judges every decision of the bots.
    pub fn play(&self, options: &Options) -> Played<LossResult> {
        let work = options.work()?;
        let (matches, opponent, judge) = self.matches(options)?;
        options.check_files("csv", &work)?;

        let (contests, judge, blocks) = work.prepare(|| {
            let contests =
                matches.iter().map(|it| it.contest(&work)).collect::<Result<Vec<_>>>()?;
            let judge = Judge::new(&judge, &contests[0].game, &work)?;
            let blocks = blocks_for(&contests[0], self.games, &work)?;
            Ok((contests, judge, blocks))
        })?;
        let files = options.claim_result("loss", "csv", &work)?;

        let totals = measure(&contests, blocks, &judge, &work)?;
        let standings = standing::against_judge(&contests, &matches[0], self.games, &judge, &work)?;
        let game = Game::clone(&contests[0].game);
        let mut bots = Vec::new();
        let mut all_rows = Vec::new();
        for ((contest, totals), too_strong) in contests.iter().zip(&totals).zip(standings) {
            let heading = Heading::of(contest);
            let bot = BotLoss::new(&heading, totals, too_strong);
            all_rows.extend(rows::of_bot(&bot, &heading, &game, &judge.name, self.by_kind));
            bots.push(bot);
        }
        let result = LossResult {
            bots,
            opponent,
            judge: judge.name.clone(),
            is_exact: judge.is_exact(),
            game,
            by_kind: self.by_kind,
        };
        files.finish(result, all_rows, Ok(()))
    }

    /// Each bot's match, the opponent's label, and the judge.
    fn matches(&self, options: &Options) -> Result<(Vec<Match>, String, EvaluatorSpec)> {
        let catalogue = options.catalogue();
        let mut bots = Entry::parse_all(&self.strategies, self.conditions.team_size, &catalogue)?;
        Entry::number_repeats(&mut bots);
        let team_size = Some(bots[0].members.len());
        let seated = self.conditions.named_arms()?.map(|arms| arms.len());
        let players = self.conditions.players.or(seated);
        let conditions = Conditions { players, team_size, ..self.conditions.clone() };

        let judge = self.eval.as_deref().unwrap_or(Judge::usual_name(&conditions.game()?));
        let judge = Judge::named(judge, &catalogue)?;
        let usual = if judge.is_perfect() { PERFECT } else { "learned" };
        let against = self.against.as_deref().unwrap_or(usual);
        let opponents = Entry::parse_all(against, team_size, &catalogue)?;
        ensure!(in "against", opponents.len() == 1, "{} names several: keep one", quote(against));

        let against_opponent = |bot| Match::between(vec![bot, opponents[0].clone()], &conditions);
        let matches = bots.into_iter().map(against_opponent).collect::<Result<_>>()?;
        Ok((matches, opponents[0].label.clone(), judge))
    }
}

/// The totals of each contest's first entrant.
fn measure(contests: &[Contest], blocks: u64, judge: &Judge, work: &Work) -> Result<Vec<Totals>> {
    let games = contests.iter().map(|it| blocks * it.games_per_block()).sum();
    let _playing = work.begin(Phase::Playing, Some(games), 0);
    let play = |workers: &mut [Worker], blocks: Range<u64>| -> Result<Vec<Totals>> {
        workers.iter_mut().map(|worker| measure_chunk(worker, judge, &blocks)).collect()
    };
    let mut totals = vec![Totals::new(); contests.len()];
    play_blocks(contests, 0..blocks, work, play, |parts| {
        totals.iter_mut().zip(&parts).for_each(|(total, part)| total.merge(part));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(totals)
}

fn measure_chunk(worker: &mut Worker, judge: &Judge, blocks: &Range<u64>) -> Result<Totals> {
    let game = &*worker.referee.contest.game;
    let mut totals = Totals::new();
    for block in worker.first_decisions(blocks)?.chunks(game.sides()) {
        let plies: Vec<Ply> = block.iter().flat_map(|(_, plies)| plies).copied().collect();
        let outcomes = block.iter().map(|(outcome, _)| outcome);
        totals.add_block(game, outcomes, &plies, &judge.rule_on(game, &plies));
    }
    Ok(totals)
}
