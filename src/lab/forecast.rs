//! How long a run, a league or an experiment will take, from a moment's play of its cells.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::cost::{self, Care};
use super::driver::Prepare;
use crate::error::{Error, Result};
use crate::lab::study::{Plan, Recorder, Study, Until};
use crate::lab::{Match, Options, driver, sample};
use crate::system::{Phase, Work};

const MAX_SAMPLED_CELLS: usize = 100;
const MAX_TIMED_PREPARATIONS: usize = 8;
const SAMPLING_TIME: Duration = Duration::from_secs(5);
const LONGEST_SAMPLE: Duration = Duration::from_millis(400);
/// A cell that has not finished one block by now is given up, and judged by single decisions.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a job is expected to need. It prints as a table of its cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The number of games that are left to play, in all cells.
    pub games: u64,
    /// The whole time, on this machine and with these options.
    pub seconds: f64,
    /// The part of that time which goes to learning weights and solving games that the cache lacks.
    pub preparing_seconds: f64,
    /// A run has one cell, a league one for each table, and an experiment those of its grid.
    pub cells: Vec<CellForecast>,
    pub(crate) study: Study,
}

/// What one cell is expected to need.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellForecast {
    /// The number of games that are left to play.
    pub games: u64,
    /// The time that those games take.
    pub seconds: f64,
}

impl Forecast {
    pub(super) fn of(options: &Options, make_plan: Prepare<Plan>) -> Result<Self> {
        let work = options.work()?;
        let rehearsal = || {
            let preparing = work.busy(Phase::Preparing);
            let mut plan = driver::prepare(options, make_plan, &work)?;
            driver::try_checkpoint(options, &mut plan, &work)?;
            drop(preparing);
            Self::of_games(plan)
        };
        let (forecast, put_off) = work.rehearse(rehearsal);
        let mut forecast = forecast?;

        let _timing = work.busy(Phase::Timing);
        let stride = put_off.len().div_ceil(MAX_TIMED_PREPARATIONS).max(1);
        for alike in put_off.chunks(stride) {
            forecast.preparing_seconds += alike[0](&work)?.as_secs_f64() * alike.len() as f64;
        }
        forecast.seconds += forecast.preparing_seconds;
        Ok(forecast)
    }

    fn of_games(mut plan: Plan) -> Result<Self> {
        // In a large plan only some cells are sampled, and each stands for those that follow it.
        let count = plan.matches.len();
        let work = plan.work.clone();
        let recorder = Recorder::new(&plan.study);
        let shard = plan.study.shard;
        let before = plan.study.cells.clone();
        let mut cells = Vec::new();
        let stride = count.div_ceil(MAX_SAMPLED_CELLS);
        let sample = LONGEST_SAMPLE.min(SAMPLING_TIME / count.div_ceil(stride) as u32);
        let _timing = work.busy(Phase::Timing);
        for sampled in (0..count).step_by(stride) {
            let began = Instant::now();
            let has_games = AtomicBool::new(false);
            let is_over = || {
                began.elapsed() > if has_games.load(Ordering::Relaxed) { sample } else { PATIENCE }
            };
            let mut keep = |_: &mut Study, _: &_| {
                has_games.store(true, Ordering::Relaxed);
                Ok(())
            };
            match work.until(is_over, |work| plan.play_cell(sampled, &recorder, work, &mut keep)) {
                Err(Error::Interrupted) => work.check_cancel()?,
                played => played?,
            }
            let pilot = &plan.study.cells[sampled];
            let pilot_blocks = pilot.blocks() - before[sampled].blocks();
            let mut seconds_per_block = began.elapsed().as_secs_f64() / pilot_blocks.max(1) as f64;
            if pilot_blocks == 0 && !before[sampled].blocks_left(shard).is_empty() {
                let by_decisions = block_by_decisions(&plan.matches[sampled], &work)?;
                seconds_per_block = by_decisions.unwrap_or(seconds_per_block);
            }
            for cell in before[sampled..].iter().take(stride) {
                let left = cell.blocks_left(shard);
                let mut blocks = left.end.saturating_sub(left.start);
                if let Until::Precision(margin) = cell.stop.until {
                    let needed = pilot.blocks().max(1) as f64 * (pilot.margin() / margin).powi(2);
                    blocks = blocks.min((needed as u64).saturating_sub(cell.blocks()));
                }
                let games = blocks * cell.games_per_block();
                let seconds = blocks as f64 * seconds_per_block;
                cells.push(CellForecast { games, seconds });
            }
        }
        let games = cells.iter().map(|cell| cell.games).sum();
        let seconds = cells.iter().map(|cell| cell.seconds).sum();
        Ok(Self { games, seconds, preparing_seconds: 0.0, cells, study: plan.study })
    }
}

/// The seconds for a block of these matches, from the time of single decisions. A bot that keeps hundreds
/// of games going ends none of them for a long while. `None` if even a decision takes too long.
fn block_by_decisions(matches: &[Match], work: &Work) -> Result<Option<f64>> {
    let began = Instant::now();
    let add_up = |work: &Work| {
        let mut seconds = 0.0;
        for matchup in matches {
            let table = matchup.contest(work)?;
            // In a block, each entrant plays every side once.
            let decisions = sample::decisions_per_game(&table, work)?;
            for entrant in &table.entrants {
                let time = cost::time(entrant, &table, Care::Full, work)?;
                seconds += decisions * time.unwrap_or_default();
            }
        }
        Ok(seconds / work.threads.min(Work::cores()) as f64)
    };
    match work.until(|| began.elapsed() > PATIENCE, add_up) {
        Err(Error::Interrupted) => work.check_cancel().map(|()| None),
        seconds => seconds.map(Some),
    }
}
