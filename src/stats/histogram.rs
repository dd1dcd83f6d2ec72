//! Block scores that may be any fraction of the best, in bins that merge in any order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// They go from no win to all wins. So many add next to nothing to a variance.
const BINS: i64 = 128;
/// A block is shared between the two nearest bins in this many parts, which keeps the mean.
const PARTS: i64 = 4096;

/// For each bin, this has parts of blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Histogram(BTreeMap<i64, u64>);

impl Histogram {
    pub fn add(&mut self, score: i64, best: i64) {
        let place = (i128::from(score) * i128::from(2 * BINS * PARTS) + i128::from(best))
            .div_euclid(2 * i128::from(best)) as i64;
        let bin = place.div_euclid(PARTS);
        let beyond = place.rem_euclid(PARTS);
        for (bin, parts) in
            [(bin, PARTS - beyond), (bin + 1, beyond)].into_iter().filter(|it| it.1 > 0)
        {
            *self.0.entry(bin).or_default() += parts as u64;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&bin, parts)| *self.0.entry(bin).or_default() += parts);
    }

    /// Each as its blocks, and its score as a fraction of the best.
    pub fn bins(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.0.iter().map(|(&bin, &parts)| (parts as f64 / PARTS as f64, bin as f64 / BINS as f64))
    }

    /// Whether stored bins can be those of this many blocks.
    pub fn fits(&self, blocks: u64) -> bool {
        self.0.values().copied().map(u128::from).sum::<u128>() == u128::from(blocks) * PARTS as u128
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_keep_the_mean_of_scores_beyond_the_range_too() {
        let scores = [-313, 0, 1, 499, 1000, 1777];
        let mut histogram = Histogram::default();
        scores.iter().for_each(|&score| histogram.add(score, 1000));
        let sum: f64 = histogram.bins().map(|(blocks, score)| blocks * score).sum();
        assert!((sum - 2.964).abs() < 1e-5 && histogram.fits(6), "{sum}");
    }
}
