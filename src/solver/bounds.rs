//! An interval that holds a chance. Whole numbers, rounded outwards, keep it true on any machine.

/// The chance 1.
pub(super) const CERTAIN: u32 = 1 << 31;

pub(super) fn as_chance(units: u32) -> f64 {
    f64::from(units) / f64::from(CERTAIN)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    low: u32,
    high: u32,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { low: 0, high: CERTAIN };
    pub const LOST: Self = Self::exactly(0);
    pub const EVEN: Self = Self::exactly(CERTAIN / 2);
    pub const WON: Self = Self::exactly(CERTAIN);

    pub const fn exactly(units: u32) -> Self {
        Self { low: units, high: units }
    }

    /// The other player's chance.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { low: CERTAIN - self.high, high: CERTAIN - self.low }
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    /// Over the faces of the die.
    #[inline]
    pub fn mean(faces: &[Self; 6]) -> Self {
        let low: u64 = faces.iter().map(|face| u64::from(face.low)).sum();
        let high: u64 = faces.iter().map(|face| u64::from(face.high)).sum();
        Self { low: (low / 6) as u32, high: high.div_ceil(6) as u32 }
    }

    pub fn width(self) -> u32 {
        self.high - self.low
    }

    pub fn middle(self) -> u32 {
        self.low + self.width() / 2
    }
}
