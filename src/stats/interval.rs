//! A rate with its 95% interval, from the scores of independent blocks.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

const CONFIDENCE: f64 = 0.95;

/// A measured value and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Block scores as integer sums, which merge in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Scores {
    pub blocks: u64,
    pub sum: i128,
    pub squares: i128,
}

impl Scores {
    /// From `counts[k]` blocks that scored `k`.
    pub fn from_counts(counts: &[u64]) -> Self {
        let mut scores = Self::default();
        for (score, &blocks) in counts.iter().enumerate() {
            scores.add(score as i64, blocks);
        }
        scores
    }

    pub fn add(&mut self, score: i64, blocks: u64) {
        let total = i128::from(score) * i128::from(blocks);
        self.blocks += blocks;
        self.sum += total;
        self.squares += total * i128::from(score);
    }

    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.blocks.max(1) as f64
    }

    pub fn standard_error(&self) -> f64 {
        let blocks = self.blocks.max(1) as f64;
        let variance = self.squares as f64 / blocks - self.mean() * self.mean();
        (variance.max(0.0) / blocks).sqrt()
    }

    /// The mean as a fraction of `best`, where a block scores from `worst` to `best`.
    ///
    /// The interval, but not the value, counts one imagined block at each extreme. Without them it
    /// would collapse whenever the blocks happen to agree, as those of similar bots nearly do.
    pub fn estimate(&self, worst: i64, best: i64) -> Estimate {
        let mut padded = *self;
        padded.add(worst, 1);
        padded.add(best, 1);
        let margin = critical_value() * padded.standard_error();
        let low = (padded.mean() - margin).max(worst as f64).min(self.mean());
        let high = (padded.mean() + margin).min(best as f64).max(self.mean());
        let unit = best as f64;
        Estimate { value: self.mean() / unit, low: low / unit, high: high / unit }
    }
}

/// How many standard errors a 95% interval reaches to each side.
pub(super) fn critical_value() -> f64 {
    Normal::standard().inverse_cdf(0.5 + CONFIDENCE / 2.0)
}
