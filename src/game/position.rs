//! Where every marble stands, and whose turn it is.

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
pub struct Position {
    /// By arm, sorted. Empty arms and marbles that the rules leave out stay in base.
    pub(crate) marbles: [Marbles; MAX_ARMS],
    pub(crate) roller: u8,
    pub(crate) mover: u8,
    pub(crate) stage: Stage,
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
        self.0.iter().fold(false, |found, &marble| found | (marble == place))
    }

    /// With the marble on `from` standing on `to`. Sorted by minima and maxima, which need no branch.
    #[inline]
    pub fn moved(self, from: Place, to: Place) -> Self {
        let [a, b, c, d] = self.0.map(|place| place.0);
        let rest = |marble, next| if marble < from.0 { marble } else { next };
        let (a, b, c, to) = (rest(a, b), rest(b, c), rest(c, d), to.0);
        Self([a.min(to), b.min(a.max(to)), c.min(b.max(to)), c.max(to)].map(Place))
    }
}
