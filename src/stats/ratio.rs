//! The ratio of two counts that both vary from block to block, such as passes among rolls.

use std::ops::{AddAssign, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::interval::critical_value;
use super::{Estimate, Scores};

/// Integer sums over blocks, which merge in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ratio {
    top: Scores,
    bottom: Scores,
    products: i128,
}

impl AddAssign for Ratio {
    fn add_assign(&mut self, other: Self) {
        self.top += other.top;
        self.bottom += other.bottom;
        self.products += other.products;
    }
}

impl Ratio {
    /// Adds one block.
    #[inline]
    pub fn add(&mut self, top: u64, bottom: u64) {
        self.top.add(top as i64, 1);
        self.bottom.add(bottom as i64, 1);
        self.products += i128::from(top) * i128::from(bottom);
    }

    /// Whether stored sums can be those of this many blocks.
    pub fn fits(&self, blocks: u64) -> bool {
        self.top.fits(blocks) && self.bottom.fits(blocks) && Scores::is_in_range(self.products)
    }

    /// The ratio of the totals, which can only lie in `range`. `None` if the bottom is 0.
    ///
    /// The interval is the delta method's, with Student's t. So that it cannot collapse, it counts two
    /// imagined cases: one that is 1 above the ratio, and one that is 1 below, as far as the range allows.
    pub fn estimate(&self, range: RangeInclusive<f64>) -> Option<Estimate> {
        let (least, most) = range.into_inner();
        let cases = Some(self.bottom.sum as f64).filter(|&cases| cases > 0.0)?;
        let value = self.top.sum as f64 / cases;
        let blocks = self.top.blocks as f64;
        if blocks < 2.0 {
            return Some(Estimate { value, low: least.min(value), high: most.max(value) });
        }
        let spread = self.top.squares as f64 - 2.0 * value * self.products as f64
            + value * value * self.bottom.squares as f64;
        let imagined = [(least - value).max(-1.0), (most - value).min(1.0)];
        let squares =
            spread.max(0.0) * blocks / (blocks - 1.0) + imagined[0].powi(2) + imagined[1].powi(2);
        let centre = value + (imagined[0] + imagined[1]) / (cases + 2.0);
        let margin = students_t(blocks - 1.0) * squares.sqrt() / cases;
        let low = (centre - margin).max(least).min(value);
        let high = (centre + margin).min(most).max(value);
        Some(Estimate { value, low, high })
    }
}

/// The critical value by Fisher's expansion, which needs only arithmetic and so is the same on every
/// machine (Abramowitz and Stegun, 26.7.5).
fn students_t(freedom: f64) -> f64 {
    let z = critical_value();
    let square = z * z;
    let first = (square + 1.0) / 4.0;
    let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
    let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
    z * (1.0 + (first + (second + third / freedom) / freedom) / freedom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_critical_values_are_those_of_the_tables() {
        for (freedom, expected) in [(4.0, 2.776), (10.0, 2.228), (100.0, 1.984)] {
            assert!((students_t(freedom) - expected).abs() < 0.01, "{freedom}");
        }
    }

    #[test]
    fn an_event_that_never_came_keeps_an_interval() {
        let mut ratio = Ratio::default();
        assert_eq!(ratio.estimate(0.0..=1.0), None);
        (0..500).for_each(|_| ratio.add(0, 2));
        let Estimate { value, low, high } = ratio.estimate(0.0..=1.0).unwrap();
        // The rule of three gives 3 in 1,000.
        assert!(value == 0.0 && low == 0.0 && (high - 0.003).abs() < 0.0001, "{high}");
    }
}
