//! How long a plan will take, from a moment's play of its cells.

use std::cell::Cell as Flag;
use std::time::{Duration, Instant};

use super::records::Recorder;
use super::{Plan, Shard, Stop};
use crate::error::{Error, Result};
use crate::runner::{Machine, Watch};

const MOST_SAMPLED_CELLS: usize = 100;
const SAMPLING_TIME: Duration = Duration::from_secs(5);
const LONGEST_SAMPLE: Duration = Duration::from_millis(400);
/// A cell that has not finished one block by now is given up, and counted as if it just had.
const PATIENCE: Duration = Duration::from_secs(5);

/// What one cell is expected to need.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    pub games: u64,
    pub seconds: f64,
}

struct Deadline<'a> {
    began: Instant,
    sample: Duration,
    has_games: Flag<bool>,
    user: &'a dyn Watch,
}

impl Watch for Deadline<'_> {
    fn advance(&self, _: u64) {
        self.has_games.set(true);
    }

    fn wants_to_stop(&self) -> bool {
        let allowed = if self.has_games.get() { self.sample } else { PATIENCE };
        self.began.elapsed() > allowed || self.user.wants_to_stop()
    }
}

impl Plan {
    /// By cell. In a large plan only some are sampled, and each stands for those that follow it.
    pub fn forecast(mut self, machine: &Machine, user: &dyn Watch) -> Result<Vec<Forecast>> {
        let cells = self.ledger.cells.len();
        let stride = cells.div_ceil(MOST_SAMPLED_CELLS);
        let sample = LONGEST_SAMPLE.min(SAMPLING_TIME / cells.div_ceil(stride) as u32);
        let mut forecasts = Vec::new();
        for sampled in (0..cells).step_by(stride) {
            let watch = Deadline { began: Instant::now(), sample, has_games: false.into(), user };
            match self.play_cell(sampled, &Recorder::default(), machine, &watch, |_, _| Ok(())) {
                Err(Error::Interrupted) if !user.wants_to_stop() => {}
                played => played?,
            }
            let pilot = &self.ledger.cells[sampled];
            let pilot_blocks = pilot.blocks().max(1) as f64;
            let seconds_per_block = watch.began.elapsed().as_secs_f64() / pilot_blocks;
            for cell in self.ledger.cells[sampled..].iter().take(stride) {
                let share = Shard::share(self.ledger.shard, cell.goal.most_blocks);
                let mut blocks = share.end - share.start;
                if let Stop::Precision(margin) = cell.goal.stop {
                    blocks = blocks.min((pilot_blocks * (pilot.margin() / margin).powi(2)) as u64);
                }
                let seconds = blocks as f64 * seconds_per_block;
                forecasts.push(Forecast { games: blocks * cell.games_per_block(), seconds });
            }
        }
        Ok(forecasts)
    }
}
