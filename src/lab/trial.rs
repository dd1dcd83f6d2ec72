//! The start against the result on fresh dice: the best of many tries looks better than it is.

use crate::lab::comparison::Comparison;
use crate::stats::Estimate;
use crate::store::sheet::{Row, column};

/// The start of a tuning or a discovery against what its search found, on fresh dice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The strategy that the search found.
    pub spec: String,
    /// The win rate of the start.
    pub start: Estimate,
    /// That of the strategy that the search found.
    pub tuned: Estimate,
    /// The second less the first.
    pub gain: Estimate,
    /// The start and the tuned bot each play this many.
    pub games: u64,
    /// Those games are dealt from this seed.
    pub seed: u64,
    /// Games of either that were unfinished or forfeited.
    pub cut_short: u64,
    /// If luck is taken out: how many times the games the gain would need without that.
    pub saving: Option<f64>,
    /// Whether the result is what the search found, and not the start.
    pub(crate) is_kept: bool,
}

impl Trial {
    /// Whether the tuned values won more often than those of the start, and so are the tuning's result.
    pub fn favours_tuned(&self) -> bool {
        self.gain.value > 0.0
    }

    /// The cells that end a result's last row. `kept` is the spec of the result, and `request` has the rest of
    /// what decided the search.
    pub(super) fn cells(&self, kept: &str, request: String) -> Row {
        Row::default()
            .with(column::START_WIN_RATE, self.start.value)
            .with(column::TUNED_WIN_RATE, self.tuned.value)
            .with(column::GAIN, self.gain.value)
            .with(column::GAIN_LOW, self.gain.low)
            .with(column::GAIN_HIGH, self.gain.high)
            .with("trial_seed", self.seed)
            .with(column::TUNED, kept)
            .with(column::TRIAL_GAMES, self.games)
            .with(column::REQUEST, request)
            .with(column::RESULT, if self.is_kept { "tuned" } else { "start" })
            .with(column::SEARCHED, &*self.spec)
    }

    /// The start is the first of the two that were compared.
    pub(super) fn of(both: &Comparison, spec: String, games: u64, seed: u64) -> Self {
        let gain = both.lead(1, 0);
        Self {
            spec,
            start: both.rate(0),
            tuned: both.rate(1),
            gain,
            games,
            seed,
            cut_short: both.unfinished + both.faults,
            saving: both.saving(1, 0),
            is_kept: gain.value > 0.0,
        }
    }
}
