//! What one decision costs a bot, measured on decisions that are the same for all bots.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::engine::{Contest, Dealer, GameState, Referee};
use crate::error::{Error, Result};
use crate::eval::{Chances, Evaluator};
use crate::game::Position;
use crate::lab::Entry;
use crate::lab::study::{Form, Plan};
use crate::strategy::{Decision, Policy, SavedDecision, Weights};
use crate::system::{Event, Phase, Work};

const DECISIONS: usize = 256;
/// Some rules leave few choices, or none.
const MAX_GAMES: u64 = 100;
const BATCH: usize = 16;
/// A shorter time would be mostly noise, so a quick bot answers again.
const MIN_TIME: Duration = Duration::from_millis(20);
const MAX_TIME: Duration = Duration::from_millis(200);

/// Each bot's time on one core, unless it is too slow to tell. Fills in the roster's evaluations,
/// unless they came with a checkpoint.
pub(super) fn measure(plan: &mut Plan, bots: &[Entry]) -> Result<Vec<Option<Duration>>> {
    let (work, table) = (&plan.work, plan.matches[0][0].contest(&plan.work)?);
    let _timing = work.begin(Phase::Timing, Some(bots.len() as u64), 0);
    let (saved, mut times) = (sample(&table, work)?, Vec::new());
    for (index, bot) in bots.iter().enumerate() {
        work.tell(Event::Status(bot.label.clone()));
        let alone = Contest { entrants: vec![bot.entrant(&table.game, work)?], ..table.clone() };
        times.push(time(&alone, saved.clone(), work)?);
        if let Form::League(roster) = &mut plan.study.form
            && !plan.is_resumed
        {
            roster.bots[index].evaluations = evaluations(alone, &saved, work)?;
        }
        work.advance(1);
    }
    Ok(times)
}

fn time(alone: &Contest, mut saved: Vec<SavedDecision>, work: &Work) -> Result<Option<Duration>> {
    // So that a slow bot's few decisions are from all through a game.
    saved.shuffle(&mut rand_pcg::Pcg64Mcg::seed_from_u64(0));
    let (began, mut asked, mut took) = (OnceLock::<Instant>::new(), 0, Duration::ZERO);
    let is_over = || began.get().is_some_and(|began| began.elapsed() > MAX_TIME);
    let ended = work.until(is_over, |work| {
        let mut referee = Referee::new(alone, work)?;
        let decisions: Vec<_> =
            saved.iter().map(|it| it.decision(&alone.game, referee.cancelled)).collect();
        let batches = decisions.chunks(alone.entrants[0].members[0].batch_size.clamp(1, BATCH));
        let began = began.get_or_init(Instant::now);
        for (member, batch) in (0..alone.game.team_size()).cycle().zip(batches.cycle()) {
            referee.ask_many(member, batch)?;
            (asked, took) = (asked + batch.len(), began.elapsed());
            if asked >= saved.len() && took > MIN_TIME {
                break;
            }
        }
        Ok(())
    });
    match ended {
        Ok(()) | Err(Error::Interrupted) => {
            work.check_cancel().map(|()| took.checked_div(asked as u32))
        }
        Err(error) => Err(error),
    }
}

struct Counting(Arc<dyn Evaluator>, Arc<AtomicU64>);

impl Evaluator for Counting {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        self.1.fetch_add(positions.len() as u64, Ordering::Relaxed);
        self.0.evaluate(positions, chances);
    }

    fn batch_size(&self) -> usize {
        self.0.batch_size()
    }
}

fn evaluations(mut alone: Contest, saved: &[SavedDecision], work: &Work) -> Result<f64> {
    let (count, members) = (Arc::new(AtomicU64::new(0)), &mut alone.entrants[0].members);
    members
        .iter_mut()
        .for_each(|it| it.wrap_evaluator(|inner| Arc::new(Counting(inner, count.clone()))));
    if Arc::strong_count(&count) == 1 {
        return Ok(0.0);
    }
    let _counting = work.begin(Phase::Timing, Some(saved.len() as u64), 0);
    let ask = |(number, batch): (usize, &[SavedDecision])| {
        let mut referee = Referee::new(&alone, work)?;
        let decisions: Vec<_> =
            batch.iter().map(|it| it.decision(&alone.game, referee.cancelled)).collect();
        referee
            .ask_many(number % alone.game.team_size(), &decisions)
            .map(|_| work.advance(batch.len() as u64))
    };
    work.thread_pool()?.install(|| saved.par_chunks(BATCH).enumerate().try_for_each(ask))?;
    Ok(count.load(Ordering::Relaxed) as f64 / saved.len().max(1) as f64)
}

/// Decisions from all through some games of `greedy`.
fn sample(table: &Contest, work: &Work) -> Result<Vec<SavedDecision>> {
    let (game, mut saved) = (&table.game, Vec::new());
    let deals = Dealer::new(table, 0..MAX_GAMES * table.games_per_block());
    for deal in deals.step_by(table.entrants.len()) {
        if saved.len() >= DECISIONS {
            break;
        }
        let choose = |decision: &Decision| {
            saved.push(decision.saved());
            Ok(Ok(Policy::Weighted(Weights::GREEDY).pick(decision)))
        };
        GameState::new(deal, table.start).play(
            game,
            game.rules().max_rolls,
            work.cancel.flag(),
            choose,
            |_| {},
        )?;
    }
    let stride = (saved.len() / DECISIONS).max(1);
    Ok(saved.into_iter().step_by(stride).collect())
}
