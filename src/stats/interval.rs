//! A rate with its 95% interval, from the scores of independent blocks.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};

const CONFIDENCE: f64 = 0.95;

/// A measured value and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Estimate {
    /// It has no interval.
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }
    pub(crate) fn negated(self) -> Self {
        Self { value: 0.0 - self.value, low: 0.0 - self.high, high: 0.0 - self.low }
    }

    /// With an increasing function applied to the value and both ends.
    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { value: change(self.value), low: change(self.low), high: change(self.high) }
    }
}

/// What decided how many blocks were played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stopping {
    /// Nothing that depends on who is ahead.
    Planned,
    /// The scores themselves did, as in a sequential test.
    Anytime,
}

impl Stopping {
    /// How many standard errors a 95% interval reaches to each side.
    fn critical_value(self, blocks: u64) -> f64 {
        /// The bound is narrowest after about ten times this many blocks.
        const PRIOR_BLOCKS: f64 = 50.0;
        if self == Self::Planned {
            return critical_value();
        }
        // Robbins's normal mixture (1970): a confidence sequence, which holds at all lengths at once.
        let blocks = blocks.max(1) as f64;
        let growth = (blocks + PRIOR_BLOCKS) / PRIOR_BLOCKS;
        let odds = libm::log(growth) - 2.0 * libm::log(1.0 - CONFIDENCE);
        (odds * (blocks + PRIOR_BLOCKS) / blocks).sqrt()
    }
}

/// Block scores as integer sums, which merge in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Scores {
    pub blocks: u64,
    pub sum: i128,
    pub squares: i128,
}

impl AddAssign for Scores {
    fn add_assign(&mut self, other: Self) {
        self.blocks += other.blocks;
        self.sum += other.sum;
        self.squares += other.squares;
    }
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

    /// Whether stored sums can be those of this many blocks.
    pub fn fits(&self, blocks: u64) -> bool {
        self.blocks == blocks && Self::is_in_range(self.sum) && Self::is_in_range(self.squares)
    }

    /// Above any real sum, and low enough that no arithmetic on it overflows.
    pub(super) fn is_in_range(sum: i128) -> bool {
        sum.unsigned_abs() < 1 << 100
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
        self.estimate_for(Stopping::Planned, worst, best)
    }

    /// [`Self::estimate`], with an interval that holds for this way of stopping.
    pub fn estimate_for(&self, stopping: Stopping, worst: i64, best: i64) -> Estimate {
        let (centre, error) = self.with_imagined_blocks(worst, best);
        let margin = stopping.critical_value(self.blocks) * error;
        let low = (centre - margin).max(worst as f64).min(self.mean());
        let high = (centre + margin).min(best as f64).max(self.mean());
        let unit = best as f64;
        Estimate { value: self.mean() / unit, low: low / unit, high: high / unit }
    }

    /// How far that interval reaches from its centre, before it is cut off.
    pub fn margin(&self, worst: i64, best: i64) -> f64 {
        critical_value() * self.with_imagined_blocks(worst, best).1 / best as f64
    }

    /// The two-sided p-value of the claim that the true mean is `claim`, a fraction of `best`.
    ///
    /// It agrees with [`Self::estimate`]: below 0.05 when the interval leaves the claim out.
    pub fn p_value(&self, worst: i64, best: i64, claim: f64) -> f64 {
        let (centre, error) = self.with_imagined_blocks(worst, best);
        let claim = claim * best as f64;
        // Imagined blocks temper the evidence: they are never evidence themselves.
        if (centre - claim) * (self.mean() - claim) <= 0.0 || self.blocks == 0 {
            return 1.0;
        }
        libm::erfc((centre - claim).abs() / error / std::f64::consts::SQRT_2)
    }

    /// The mean and its standard error, with one more block at each extreme.
    fn with_imagined_blocks(&self, worst: i64, best: i64) -> (f64, f64) {
        let mut padded = *self;
        padded.add(worst, 1);
        padded.add(best, 1);
        // Bessel's correction, which matters when blocks are few.
        let unbiased = (padded.blocks as f64 / (padded.blocks - 1) as f64).sqrt();
        (padded.mean(), padded.standard_error() * unbiased)
    }
}

/// How many standard errors a 95% interval reaches to each side.
pub(crate) fn critical_value() -> f64 {
    Normal::standard().inverse_cdf(0.5 + CONFIDENCE / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::sampling::{Sampler, frequency, true_rate};

    const SEEDS: u64 = 4000;

    fn coverage(chances: &[f64], blocks: u64) -> f64 {
        frequency(SEEDS, |sampler| {
            let scores = Scores::from_counts(&sampler.counts(chances, blocks));
            let rate = scores.estimate(0, chances.len() as i64 - 1);
            (rate.low..=rate.high).contains(&true_rate(chances))
        })
    }

    /// Worked by hand. As 2,000 independent games they would give ± 2.19.
    #[test]
    fn pairs_count_as_pairs() {
        let rate = Scores::from_counts(&[10, 980, 10]).estimate(0, 2);
        assert_eq!(rate.value, 0.5);
        assert_eq!(format!("{:.2}", 50.0 * (rate.high - rate.low)), "0.46");
    }

    #[test]
    fn blocks_that_all_agree_give_a_real_interval() {
        for counts in [[0, 0, 0], [1, 0, 0], [0, 500, 0], [0, 0, 500], [0, 1 << 40, 0]] {
            let scores = Scores::from_counts(&counts);
            let Estimate { value, low, high } = scores.estimate(0, 2);
            assert!(0.0 <= low && low <= value && value <= high && high <= 1.0 && low < high);
            assert!((0.0..=1.0).contains(&scores.p_value(0, 2, 0.5)));
        }
    }

    #[test]
    fn intervals_cover_95_in_100_where_blocks_vary_freely() {
        let six_entrants = [0.335, 0.402, 0.2, 0.054, 0.008, 0.001, 0.0];
        for chances in [&[0.25, 0.5, 0.25][..], &[0.1, 0.3, 0.6], &six_entrants] {
            let covered = coverage(chances, 1000);
            assert!((0.93..=0.97).contains(&covered), "{chances:?}: {covered}");
        }
    }

    #[test]
    fn intervals_cover_steady_blocks_skewed_rates_and_few_blocks() {
        let hard: [&[f64]; 8] = [
            &[0.002, 0.99, 0.008],
            &[0.0, 0.97, 0.03],
            &[0.0, 0.98, 0.02, 0.0, 0.0, 0.0, 0.0],
            &[0.98, 0.02, 0.0],
            &[0.97, 0.0, 0.03],
            &[0.1, 0.0, 0.9],
            &[0.5, 0.0, 0.5],
            &[0.25, 0.5, 0.25],
        ];
        for chances in hard {
            for blocks in [1, 2, 3, 5, 8, 12, 17, 30, 50, 100, 160, 400] {
                let covered = coverage(chances, blocks);
                assert!(covered >= 0.93, "{blocks} blocks of {chances:?}: {covered}");
            }
        }
    }

    #[test]
    fn a_difference_is_significant_when_its_interval_leaves_zero_out() {
        let mut significant = 0;
        for seed in 0..500 {
            let mut sampler = Sampler::new(seed);
            let mut gaps = Scores::default();
            (0..40).for_each(|_| gaps.add(sampler.pick(&[1.0, 2.0, 4.0, 3.0, 3.0]) as i64 - 2, 1));
            let gap = gaps.estimate(-2, 2);
            assert_eq!(gaps.p_value(-2, 2, 0.0) < 0.05, gap.low > 0.0 || gap.high < 0.0);
            significant += usize::from(gap.low > 0.0);
        }
        assert!((100..400).contains(&significant));
    }
}
