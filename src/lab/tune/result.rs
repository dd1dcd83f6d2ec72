//! What a tuning found, and its rows.

use super::Trial;
use crate::lab::sheet::{Row, column};
use crate::lab::study::Heading;

/// What a [`Tune`](super::Tune) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TuneResult {
    /// The tuned strategy: the centre of the last generation. Unlike the best candidate, it owes
    /// nothing to one lucky run.
    pub spec: String,
    /// The history of the search.
    pub generations: Vec<Generation>,
    /// `None` only in partial results.
    pub trial: Option<Trial>,
}

/// One generation of a tuning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// The games so far.
    pub games: u64,
    /// Of its candidates.
    pub mean_win_rate: f64,
    /// Of its best candidate.
    pub best_win_rate: f64,
    /// Its games that reached `max_rolls`.
    pub unfinished: u64,
    /// Its games that either side forfeited.
    pub faults: u64,
    /// How widely the search then looks, as a share of each range.
    pub sigma: f64,
    /// The centre of the search after it.
    pub parameters: Vec<(String, f64)>,
}

impl TuneResult {
    /// The last row also has the trial.
    pub(super) fn history(&self, heading: &Heading) -> Vec<Row> {
        let row = |(number, generation): (usize, &Generation)| {
            let row = Row::default()
                .with(column::GENERATION, number)
                .with(column::GAMES, generation.games)
                .with(column::MEAN_WIN_RATE, generation.mean_win_rate)
                .with(column::BEST_WIN_RATE, generation.best_win_rate)
                .with(column::UNFINISHED, generation.unfinished)
                .with(column::FAULTS, generation.faults)
                .with(column::SIGMA, generation.sigma);
            let with_value = |row: Row, (key, value): &(String, f64)| {
                row.with(format!("{}{key}", column::PARAMETER), *value)
            };
            let row = generation.parameters.iter().fold(row, with_value);
            let row = row.with(column::LINEUP, heading.lineup()).followed_by(heading.table_cells());
            let Some(trial) = self.trial.as_ref().filter(|_| number == self.generations.len())
            else {
                return row;
            };
            row.with("start_win_rate", trial.start.value)
                .with("tuned_win_rate", trial.tuned.value)
                .with("gain", trial.gain.value)
                .with("gain_low", trial.gain.low)
                .with("gain_high", trial.gain.high)
                .with("trial_seed", trial.seed)
                .with("tuned", &*self.spec)
        };
        (1..).zip(&self.generations).map(row).collect()
    }
}
