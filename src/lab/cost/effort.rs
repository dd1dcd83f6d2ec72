//! Counts what a bot does for decisions that are the same for all bots at its table.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::engine::{Contest, Entrant, Referee};
use crate::error::Result;
use crate::eval::{Chances, Evaluator, Ties};
use crate::game::Position;
use crate::lab::sample;
use crate::strategy::{Effort, SavedDecision};
use crate::system::Work;

/// The members of a team take turns with this many decisions each.
const TURN: usize = 16;
/// The decisions are asked in rounds of this many.
const ROUND: usize = 256;
/// No round begins once a bot has done this much, so that a slow one is not kept at it.
const ENOUGH_EFFORT: u64 = 500_000;

/// What an entrant has done for some decisions.
struct Totals {
    evaluations: u64,
    /// It includes the evaluations.
    effort: u64,
}

/// The mean effort of an entrant that has been built for the game of this table.
pub(super) fn effort(
    entrant: &Entrant,
    table: &Contest,
    sample: &[SavedDecision],
    work: &Work,
) -> Result<Option<f64>> {
    if !entrant.members.iter().all(|it| it.tells_effort()) {
        return Ok(None);
    }
    let mut effort = 0;
    let mut asked = 0;
    // A bot in lanes only scores moves, so it needs no limit.
    let is_quick = entrant.members.iter().all(|it| it.is_in_lanes);
    for round in sample.chunks(if is_quick { usize::MAX } else { ROUND }) {
        effort += totals(entrant, table, round, work)?.effort;
        asked += round.len();
        if effort >= ENOUGH_EFFORT {
            break;
        }
    }
    Ok(Some(effort as f64 / asked.max(1) as f64))
}

/// The positions that the entrant evaluates for a decision in the first games of its table.
pub(in crate::lab) fn evaluations(entrant: &Entrant, table: &Contest, work: &Work) -> Result<f64> {
    if !entrant.members.iter().any(|it| it.has_evaluator()) {
        return Ok(0.0);
    }
    let saved = sample::of_contest(table, work)?;
    Ok(totals(entrant, table, &saved, work)?.evaluations as f64 / saved.len().max(1) as f64)
}

fn totals(
    entrant: &Entrant,
    table: &Contest,
    saved: &[SavedDecision],
    work: &Work,
) -> Result<Totals> {
    let mut alone = Contest { entrants: vec![entrant.clone()], ..table.clone() };
    let mut counters = Vec::new();
    for member in &mut alone.entrants[0].members {
        member.wrap_evaluator(|inner| {
            let counter = Arc::new(Counting::new(inner));
            counters.push(counter.clone());
            counter
        });
    }
    let own_work = ask_all(&alone, saved, work)?;
    let evaluations: u64 = counters.iter().map(|it| it.positions.load(Ordering::Relaxed)).sum();
    let simulated: u64 = counters.iter().map(|it| it.simulated_moves()).sum();
    Ok(Totals { evaluations, effort: evaluations + simulated + own_work })
}

/// Returns the moves that the members have scored or simulated themselves. A program or a Python function
/// tells nothing, and is not asked.
fn ask_all(alone: &Contest, saved: &[SavedDecision], work: &Work) -> Result<u64> {
    let members = &alone.entrants[0].members;
    let mut batches = Vec::new();
    for (number, member) in members.iter().enumerate().filter(|(_, it)| it.tells_effort()) {
        let turns = saved.chunks(TURN).skip(number).step_by(members.len());
        let own: Vec<&SavedDecision> = turns.flatten().collect();
        let size = member.batch_size.min(own.len().div_ceil(work.threads)).max(TURN);
        batches.extend(own.chunks(size).map(|batch| (number, batch.to_vec())));
    }
    let ask = |(member, batch): &(usize, Vec<&SavedDecision>)| {
        let mut referee = Referee::new(alone, work)?;
        let decisions: Vec<_> =
            batch.iter().map(|it| it.decision(&alone.game, referee.cancelled)).collect();
        referee.ask_many(*member, &decisions)?;
        Ok(match referee.effort(*member) {
            Effort::Unknown => 0,
            Effort::ScoresEachMove => batch.iter().map(|it| it.moves.len() as u64).sum(),
            Effort::Simulated(moves) => moves,
        })
    };
    work.thread_pool()?.install(|| batches.par_iter().map(ask).sum())
}

/// An evaluator that counts from the moment when it is wrapped.
struct Counting {
    inner: Arc<dyn Evaluator>,
    positions: AtomicU64,
    simulated_before: u64,
}

impl Counting {
    fn new(inner: Arc<dyn Evaluator>) -> Self {
        Self { positions: AtomicU64::new(0), simulated_before: inner.simulated_moves(), inner }
    }
}

impl Evaluator for Counting {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        self.positions.fetch_add(positions.len() as u64, Ordering::Relaxed);
        self.inner.evaluate(positions, chances);
    }

    fn batch_size(&self) -> usize {
        self.inner.batch_size()
    }

    fn ties(&self) -> Ties {
        self.inner.ties()
    }

    fn simulated_moves(&self) -> u64 {
        self.inner.simulated_moves() - self.simulated_before
    }
}
