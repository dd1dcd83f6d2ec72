//! How long a run, a league or an experiment will take, from a moment's play of its cells.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::driver::Prepare;
use crate::error::{Error, Result};
use crate::lab::study::{Plan, Recorder, Shard, Study, Until};
use crate::lab::{Options, driver};
use crate::system::Phase;

const MAX_SAMPLED_CELLS: usize = 100;
const MAX_TIMED_PREPARATIONS: usize = 8;
const SAMPLING_TIME: Duration = Duration::from_secs(5);
const LONGEST_SAMPLE: Duration = Duration::from_millis(400);
/// A cell that has not finished one block by now is given up, and counted as if it just had.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a job is expected to need. It prints as a table of its cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// It counts those of all cells.
    pub games: u64,
    /// This is the whole time, on this machine and with these options.
    pub seconds: f64,
    /// This much of it goes to learning weights and solving games that the cache lacks.
    pub preparing_seconds: f64,
    /// Each cell has its games and its seconds here.
    pub(crate) cells: Vec<(u64, f64)>,
    pub(crate) study: Study,
}

impl Forecast {
    pub(super) fn of(options: &Options, make_plan: Prepare<Plan>) -> Result<Self> {
        let work = options.work()?;
        let rehearsal = || Self::of_games(driver::prepare(options, make_plan, &work)?);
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
            match work.until(is_over, |work| {
                plan.play_cell(sampled, &Recorder::default(), work, &mut keep)
            }) {
                Err(Error::Interrupted) => work.check_cancel()?,
                played => played?,
            }
            let pilot = &plan.study.cells[sampled];
            let pilot_blocks = pilot.blocks().max(1) as f64;
            let seconds_per_block = began.elapsed().as_secs_f64() / pilot_blocks;
            for cell in plan.study.cells[sampled..].iter().take(stride) {
                let share = Shard::share(plan.study.shard, cell.stop.max_blocks);
                let mut blocks = share.end - share.start;
                if let Until::Precision(margin) = cell.stop.until {
                    blocks = blocks.min((pilot_blocks * (pilot.margin() / margin).powi(2)) as u64);
                }
                cells.push((blocks * cell.games_per_block(), blocks as f64 * seconds_per_block));
            }
        }
        let (games, seconds) =
            cells.iter().fold((0, 0.0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1));
        Ok(Self { games, seconds, preparing_seconds: 0.0, cells, study: plan.study })
    }
}
