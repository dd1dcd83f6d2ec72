//! Where every marble stands, and whose turn it is.

use bytemuck::cast;
use wide::{i8x16, u8x16, u32x4};

use super::{MAX_ARMS, MAX_MARBLES, Place};

/// What a position waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A roll of the die.
    Roll,
    /// The roller, who has finished, to name one of two teammates.
    Give,
    /// Nothing: a side has won.
    Over,
}

/// A state of the game. It is small, always valid, and read with the [`Game`](super::Game) that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// Copies of whole registers never overlap, which would stall the CPU when it reads them again.
#[repr(align(16))]
pub struct Position {
    /// Each arm's marbles are sorted. Empty arms and marbles that the rules leave out stay in base.
    pub(crate) marbles: [Marbles; MAX_ARMS],
    pub(crate) roller: u8,
    pub(crate) mover: u8,
    pub(crate) stage: Stage,
    pub(crate) count: u8,
}

impl Position {
    /// The arm whose turn it is. Once the game is over, the winners' lowest arm.
    #[inline]
    pub fn roller(&self) -> usize {
        self.roller.into()
    }

    /// The arm that makes the next choice: the roller, or the teammate who is given the roll.
    #[inline]
    pub fn mover(&self) -> usize {
        self.mover.into()
    }

    /// The tries that a waiting roller has used in this turn, or the sixes that any other roller has had
    /// in a row: 0, 1 or 2. It is always 0 unless the rules [have a count](super::Rules::has_count).
    #[inline]
    pub fn count(&self) -> u8 {
        self.count
    }

    /// What comes next.
    #[inline]
    pub fn stage(&self) -> Stage {
        self.stage
    }
}

/// One player's marbles, sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub(crate) struct Marbles(pub [Place; MAX_MARBLES]);

impl Marbles {
    pub const IN_BASE: Self = Self([Place::BASE; MAX_MARBLES]);

    /// One bit for each place that holds a marble.
    #[inline]
    pub fn bitboard(self) -> u128 {
        self.0.iter().fold(0, |bits, place| bits | place.bit())
    }

    #[inline]
    pub fn contains(self, place: Place) -> bool {
        // Places are below 128, so only a byte that is zero borrows.
        (self.packed() ^ u32::from_le_bytes([place.0; _])).wrapping_sub(0x0101_0101) & 0x8080_8080
            != 0
    }

    /// One place in each byte, the first lowest.
    #[inline(always)]
    pub fn packed(self) -> u32 {
        u32::from_le_bytes(self.0.map(|place| place.0))
    }

    /// Moves the marble on `from` to `to`, and sorts again with no branch. From base to base, nothing changes.
    #[inline]
    pub fn moved(self, from: Place, to: Place) -> Self {
        let places = vector(self.packed());
        let next = vector(self.packed() >> 8 | u32::from(Place::NOWHERE.0) << 24);
        let stays: u8x16 = cast(i8x16::splat(from.0 as i8).simd_gt(cast::<_, i8x16>(places)));
        let rest = next ^ (stays & (places ^ next));
        let previous: u8x16 = cast(cast::<_, u32x4>(rest) << 8);
        let sorted = rest.min(previous.max(u8x16::splat(to.0)));
        Self(cast::<_, [u32; 4]>(sorted)[0].to_le_bytes().map(Place))
    }
}

/// These four bytes come first in it.
#[inline(always)]
fn vector(packed: u32) -> u8x16 {
    cast([packed, 0, 0, 0])
}
