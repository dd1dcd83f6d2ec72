//! Randomness as a pure function of a key and a counter.
//!
//! Nothing here has state, so any thread or lane can compute any roll of any game, in any order.

use crate::game::Roll;

/// Odd constants with well-mixed bits, for [`Key::draw`]. The vector kernel uses them too.
pub(crate) const MULTIPLIERS: [u32; 3] = [0x9E37_79B1, 0x21F0_AAAD, 0x735A_2D97];

/// What a key is for. Keys for different purposes are unrelated.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Dice = 1,
    Seating,
    Bots,
    Playouts,
    Training,
    Tables,
    Tuning,
    Trial,
    Starts,
    Discovery,
}

/// Names a family of random streams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Key(u64);

impl Key {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self(0).child(seed).child(purpose as u64)
    }

    /// A key unrelated to this one and to its other children.
    #[inline]
    pub fn child(self, index: u64) -> Self {
        // One step of SplitMix64 (Steele, Lea and Flood, 2014).
        let mut bits =
            self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self(bits ^ (bits >> 31))
    }

    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// A seed for a run of its own, short enough for a spreadsheet to keep every digit.
    pub fn seed(self) -> u64 {
        self.0 >> 16
    }

    #[inline]
    pub fn halves(self) -> [u32; 2] {
        [self.0 as u32, (self.0 >> 32) as u32]
    }

    /// Number `count` of stream `channel`: uniform below `bound`, to within `bound` in 2²⁴.
    ///
    /// The arithmetic is 32 bits wide, which every vector unit can multiply.
    #[inline]
    pub fn draw(self, channel: u8, count: u32, bound: u8) -> u8 {
        let [first, second] = self.halves();
        let second = second.wrapping_add((count >> 24).wrapping_mul(MULTIPLIERS[0]));
        let mut bits = ((count << 8 | u32::from(channel)) ^ first).wrapping_mul(MULTIPLIERS[0]);
        bits = (bits ^ (bits >> 16)).wrapping_add(second).wrapping_mul(MULTIPLIERS[1]);
        bits = (bits ^ (bits >> 15)).wrapping_mul(MULTIPLIERS[2]);
        (((bits >> 8) * u32::from(bound)) >> 24) as u8
    }

    /// The roll of `arm` after it has rolled `count` times.
    #[inline]
    pub fn roll(self, arm: usize, count: u32) -> Roll {
        Roll(self.draw(arm as u8, count, 6) + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pearson's statistic over the 216 outcomes of three rolls, in standard deviations from its mean.
    fn unevenness(three_rolls: impl Fn(Key, u32) -> [Roll; 3]) -> f64 {
        let mut seen = [0.0_f64; 216];
        for block in 0..20_000 {
            for count in (0..600).step_by(6) {
                let rolls = three_rolls(Key::new(1, Purpose::Dice).child(block), count);
                seen[rolls.iter().fold(0, |cell, roll| cell * 6 + roll.index())] += 1.0;
            }
        }
        let expected = seen.iter().sum::<f64>() / 216.0;
        let statistic: f64 = seen.iter().map(|count| (count - expected).powi(2) / expected).sum();
        (statistic - 215.0) / 430_f64.sqrt()
    }

    #[test]
    fn rolls_are_uniform_and_independent_along_and_across_seats() {
        assert!(
            unevenness(|key, count| [0, 1, 2].map(|later| key.roll(0, count + later))).abs() < 4.0
        );
        assert!(unevenness(|key, count| [0, 1, 3].map(|arm| key.roll(arm, count))).abs() < 4.0);
        assert!(
            unevenness(|key, count| [0, 1, 2].map(|far| key.roll(0, count + (far << 24)))).abs()
                < 4.0
        );
        assert!(
            unevenness(|key, count| [0, 0, 1].map(|arm| key.roll(arm, count))) > 100.0,
            "a repeat must show"
        );
    }

    #[test]
    fn neighbouring_seeds_share_no_blocks() {
        let keys =
            |seed| (0..50_000).map(move |block| Key::new(seed, Purpose::Dice).child(block).bits());
        let all: std::collections::HashSet<u64> = keys(1).chain(keys(2)).collect();
        assert_eq!(all.len(), 100_000);
    }
}
