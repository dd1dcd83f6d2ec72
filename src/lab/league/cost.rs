//! What one decision costs a bot: its time in real games, and the positions that it evaluates.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use rayon::prelude::*;

use crate::engine::{Contest, Dice, Ply, Referee, Watcher, Worker};
use crate::error::{Error, Result};
use crate::eval::{Chances, Evaluator, Ties};
use crate::game::Position;
use crate::lab::study::{Form, Plan};
use crate::lab::{Entry, sample};
use crate::strategy::SavedDecision;
use crate::system::{Event, Phase, Work};

const BATCH: usize = 16;
/// A shorter time would be mostly noise, and would leave lanes empty.
const MIN_TIME: Duration = Duration::from_millis(40);
const MAX_TIME: Duration = Duration::from_millis(500);
/// This many tell how many a game has. To count more would take far longer than a quick bot plays.
const ENOUGH_DECISIONS: u32 = 20_000;

/// Each bot's time on one core, unless it is too slow to tell. Fills in the roster's evaluations,
/// unless they came with a checkpoint.
pub(super) fn measure(plan: &mut Plan, bots: &[Entry]) -> Result<Vec<Option<Duration>>> {
    let work = &plan.work;
    let contest = plan.matches[0][0].contest(work)?;
    let _timing = work.begin(Phase::Timing, Some(bots.len() as u64), 0);
    let saved = sample::of_contest(&contest, work)?;
    let mut times = Vec::new();
    for (index, bot) in bots.iter().enumerate() {
        work.tell(Event::Status(bot.label.clone()));
        let entrant = bot.entrant(&contest.game, work)?;
        let entrants = vec![entrant.clone(); contest.entrants.len()];
        times.push(time(&Contest { entrants, dice: Dice::Fresh, ..contest.clone() }, work)?);
        if let Form::League(roster) = &mut plan.study.form
            && !plan.is_resumed
        {
            let alone = Contest { entrants: vec![entrant], ..contest.clone() };
            roster.bots[index].evaluations = evaluations(alone, &saved, work)?;
        }
        work.advance(1);
    }
    Ok(times)
}

/// The time of games between copies of a bot, for each of their decisions. The games run as those of a
/// league do, in lanes and batches, so a bot that is asked one position at a time would look far slower.
fn time(copies: &Contest, work: &Work) -> Result<Option<Duration>> {
    let began = OnceLock::<Instant>::new();
    let is_over = || began.get().is_some_and(|began| began.elapsed() > MAX_TIME);
    let mut found = None;
    let ended = work.until(is_over, |work| {
        let mut worker = Worker::new(copies, work)?;
        began.get_or_init(Instant::now);
        let mut decisions = DecisionCount(0);
        let mut counted_blocks = 0;
        let mut blocks = 0..1;
        loop {
            let size = (blocks.end - blocks.start) as f64;
            let mut watched = Duration::ZERO;
            if decisions.0 < ENOUGH_DECISIONS {
                watched = timed(copies, &mut || worker.show(&blocks, &mut decisions).map(drop))?;
                counted_blocks = blocks.end;
            }
            let expected = f64::from(decisions.0) * size / counted_blocks as f64;
            let per_decision = |took: Duration| (expected > 0.0).then(|| took.div_f64(expected));
            // Counting takes time of its own, which only a slow bot can ignore.
            found = found.or(per_decision(watched));
            let took = timed(copies, &mut || worker.play(&blocks).map(drop))?;
            found = per_decision(took);
            if took > MIN_TIME || watched > MAX_TIME / 4 {
                return Ok(());
            }
            blocks = more(blocks);
        }
    });
    match ended {
        Ok(()) | Err(Error::Interrupted) => work.check_cancel().map(|()| found),
        Err(error) => Err(error),
    }
}

fn more(blocks: Range<u64>) -> Range<u64> {
    blocks.end..3 * blocks.end
}

/// CPU time, which other work on the machine does not change. A program's is not ours to read, so it
/// is timed by the clock.
fn timed(contest: &Contest, task: &mut dyn FnMut() -> Result<()>) -> Result<Duration> {
    let has_program = contest.players().any(|player| player.spec().runs_a_program());
    let by_clock = Instant::now();
    let by_cpu = ThreadTime::try_now().ok().filter(|_| !has_program);
    task()?;
    Ok(by_cpu.map_or(by_clock.elapsed(), |began| began.elapsed()))
}

struct DecisionCount(u32);

impl Watcher for DecisionCount {
    fn see(&mut self, ply: Ply) {
        self.0 += u32::from(ply.choices > 1);
    }

    fn end(&mut self, _: usize) {}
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

    fn ties(&self) -> Ties {
        self.0.ties()
    }
}

fn evaluations(mut alone: Contest, saved: &[SavedDecision], work: &Work) -> Result<f64> {
    let count = Arc::new(AtomicU64::new(0));
    let members = &mut alone.entrants[0].members;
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
