//! Winning chances in fixed point.

use std::sync::LazyLock;

use crate::game::{Game, MAX_ARMS, Position};

/// A logit is a base-2 logarithm of odds, in units of one part in this many.
pub(crate) const LOGIT_UNIT: i32 = 1024;

/// `2^-x` for each fraction `x` of a logit, scaled by 2²⁴.
static HALVINGS: LazyLock<[u32; LOGIT_UNIT as usize]> = LazyLock::new(|| {
    std::array::from_fn(|fraction| {
        libm::exp2(24.0 - fraction as f64 / f64::from(LOGIT_UNIT)) as u32
    })
});

/// Each side's chance of winning. They add up to [`Chances::CERTAIN`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chances(pub(crate) [i32; MAX_ARMS]);

impl Chances {
    /// The chance of a sure win.
    pub const CERTAIN: i32 = 1 << 20;

    /// One side's chance, from 0 to [`Chances::CERTAIN`].
    #[inline]
    pub fn of(&self, side: usize) -> i32 {
        self.0[side]
    }

    /// One side's chance, from 0 to 1.
    pub fn fraction(&self, side: usize) -> f64 {
        f64::from(self.of(side)) / f64::from(Self::CERTAIN)
    }

    /// Certainty for the winner, if the game is over.
    #[inline]
    pub fn of_finished(game: &Game, position: &Position) -> Option<Self> {
        game.winner(position).map(|winner| {
            Self(std::array::from_fn(|side| i32::from(side == winner) * Self::CERTAIN))
        })
    }

    /// Chances in proportion to one number for each side.
    #[inline]
    pub fn from_odds(odds: &[u32]) -> Self {
        let total = odds.iter().map(|&odds| u64::from(odds)).sum::<u64>().max(1);
        let mut chances = [0; MAX_ARMS];
        for (chance, &odds) in chances.iter_mut().zip(odds).skip(1) {
            *chance = (u64::from(odds) * Self::CERTAIN as u64 / total) as i32;
        }
        Self::with_rest_to_first(chances)
    }

    /// The softmax of one logit for each side.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn from_logits(logits: &[i32]) -> Self {
        Self(softmax::<1>(logits.as_chunks().0).map(|[chance]| chance))
    }

    /// The mean over the six faces of the die.
    #[inline]
    pub(crate) fn mean(of_rolls: [&Self; 6]) -> Self {
        Self::with_rest_to_first(std::array::from_fn(|side| {
            of_rolls.iter().map(|roll| roll.0[side]).sum::<i32>() / 6
        }))
    }

    /// Side 0 takes what rounding leaves, so that one side's gain is exactly the others' loss.
    #[inline]
    fn with_rest_to_first(mut chances: [i32; MAX_ARMS]) -> Self {
        chances[0] = Self::CERTAIN - chances[1..].iter().sum::<i32>();
        Self(chances)
    }
}

/// The [`Chances`] of a few positions at once. Logits and chances are by side, then position.
#[cfg_attr(optimised, inline(always))]
pub(super) fn softmax<const COUNT: usize>(logits: &[[i32; COUNT]]) -> [[i32; COUNT]; MAX_ARMS] {
    let halvings = &*HALVINGS;
    let mut highest = logits[0];
    for logits in &logits[1..] {
        for at in 0..COUNT {
            highest[at] = highest[at].max(logits[at]);
        }
    }
    let mut odds = [[0; COUNT]; MAX_ARMS];
    let mut totals = [0; COUNT];
    for (odds, logits) in odds.iter_mut().zip(logits) {
        for at in 0..COUNT {
            odds[at] = odds_behind(highest[at].abs_diff(logits[at]), halvings);
            totals[at] += odds[at];
        }
    }
    odds[0] = [Chances::CERTAIN; COUNT];
    for side in 1..logits.len().min(MAX_ARMS) {
        for at in 0..COUNT {
            odds[side][at] = share(odds[side][at], totals[at]);
            odds[0][at] -= odds[side][at];
        }
    }
    odds
}

/// What [`softmax`] gives the second of two sides, with half the look-ups.
#[cfg_attr(optimised, inline(always))]
pub(super) fn second_shares<const COUNT: usize>(
    [first, second]: [&[i32; COUNT]; 2],
) -> [i32; COUNT] {
    let halvings = &*HALVINGS;
    let leading = odds_behind(0, halvings);
    let mut trailing = [0; COUNT];
    let mut shares = [0; COUNT];
    for at in 0..COUNT {
        trailing[at] = odds_behind(first[at].abs_diff(second[at]), halvings);
    }
    for at in 0..COUNT {
        let own = if second[at] > first[at] { leading } else { trailing[at] };
        shares[at] = share(own, leading + trailing[at]);
    }
    shares
}

/// The odds of a side whose logit is this far below the highest.
#[cfg_attr(optimised, inline(always))]
fn odds_behind(behind: u32, halvings: &[u32; LOGIT_UNIT as usize]) -> i32 {
    let whole = behind / LOGIT_UNIT as u32;
    let fraction = behind % LOGIT_UNIT as u32;
    (halvings[fraction as usize] >> whole.min(31)) as i32
}

/// What [`Chances::from_odds`] gives, in a way that vector units can work out. For totals below 2²⁷
/// a quotient is whole or at least 2⁻²⁷ from that, so it is exact.
#[cfg_attr(optimised, inline(always))]
fn share(odds: i32, total: i32) -> i32 {
    /// Adding it rounds to a whole number, in the lowest bits.
    const ROUNDING: f64 = 1.5 * (1_u64 << 52) as f64;
    const NEARLY_HALF: f64 = 0.5 - 1.0 / (1 << 29) as f64;
    let quotient = f64::from(odds) * f64::from(Chances::CERTAIN) / f64::from(total);
    (quotient - NEARLY_HALF + ROUNDING).to_bits() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_rounded_down_exactly() {
        for total in (1 << 24..6 << 24).step_by(9973).chain([1 << 24, 1 << 25, 3 << 24]) {
            let near_whole = |chance: i64| ((chance * i64::from(total)) >> 20) as i32;
            for odds in [0, 1, 1 << 24, total / 8, near_whole(777), near_whole(100_001) + 1] {
                let expected = Chances::from_odds(&[(total - odds) as u32, odds as u32]).of(1);
                assert_eq!(share(odds, total), expected, "{odds} of {total}");
            }
        }
    }

    #[test]
    fn two_sides_get_the_shares_of_the_softmax() {
        for lead in (-40_000..40_000).step_by(7).chain([0, i32::MAX - 5, i32::MIN]) {
            let expected = Chances::from_logits(&[5, 5 + lead]).of(1);
            assert_eq!(second_shares([&[5], &[5 + lead]]), [expected], "{lead}");
        }
    }

    #[test]
    fn one_logit_doubles_the_odds_and_extremes_stay_in_range() {
        let chances = Chances::from_logits(&[0, LOGIT_UNIT, 0]);
        assert_eq!([0, 1, 2].map(|side| chances.fraction(side)), [0.25, 0.5, 0.25]);
        assert_eq!(Chances::from_logits(&[i32::MIN, i32::MAX]).of(1), Chances::CERTAIN);
    }
}
