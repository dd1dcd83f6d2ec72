//! Rolls, moves and lists of moves.

use std::fmt;
use std::ops::Deref;

use super::Place;

/// A face of the die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Roll(pub(crate) u8);

impl Roll {
    /// The six faces, from 1 to 6.
    pub const ALL: [Self; 6] = [Self(1), Self(2), Self(3), Self(4), Self(5), Self(6)];

    /// The face with this many pips, if a die has it.
    pub fn new(pips: u8) -> Option<Self> {
        (1..=6).contains(&pips).then_some(Self(pips))
    }

    /// It is from 1 to 6.
    #[inline]
    pub fn pips(self) -> u8 {
        self.0
    }

    /// It is from 0 to 5.
    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 - 1)
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// What a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// The marble goes from base to the start.
    Enter,
    /// Along the track, or into and within home.
    Walk,
    /// The marble goes from star to star, and walks any pips that are left.
    Hop,
    /// Into the centre.
    IntoCentre,
    /// The marble goes from the centre to a star.
    OutOfCentre,
    /// A third six sends the roller's own marble back to base.
    Back,
    /// No marble moves.
    Pass,
    /// A finished player names the teammate who gets the next roll.
    Give,
}

/// One legal choice in a position. Moves come from [`Game::moves`](super::Game::moves) and
/// [`Game::gives`](super::Game::gives).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(8))]
pub struct Move {
    pub(crate) from: Place,
    pub(crate) to: Place,
    pub(crate) kind: Kind,
    /// The arm that is captured, or named by a give; else [`Move::NOBODY`].
    pub(crate) other: u8,
    /// Whether the roller rolls again.
    pub(crate) again: bool,
    /// The turn's count after the move.
    pub(super) count: u8,
    /// With no gap in it, one instruction copies or compares a whole move.
    pub(super) padding: [u8; 2],
}

impl Move {
    pub(crate) const NOBODY: u8 = u8::MAX;

    /// In the bytes of a move, this is added to its kind if the roller rolls again.
    pub(crate) const AGAIN: u8 = 1 << 7;

    /// The bytes are where it goes from and to, its kind, and its other arm. It is no give, and leaves
    /// the count at 0.
    #[inline(always)]
    pub(crate) fn from_bytes([from, to, kind, other]: [u8; 4]) -> Self {
        let again = kind & Self::AGAIN != 0;
        let kind = match kind & !Self::AGAIN {
            kind if kind == Kind::Enter as u8 => Kind::Enter,
            kind if kind == Kind::Walk as u8 => Kind::Walk,
            kind if kind == Kind::Hop as u8 => Kind::Hop,
            kind if kind == Kind::IntoCentre as u8 => Kind::IntoCentre,
            kind if kind == Kind::OutOfCentre as u8 => Kind::OutOfCentre,
            kind if kind == Kind::Back as u8 => Kind::Back,
            _ => Kind::Pass,
        };
        Self { from: Place(from), to: Place(to), kind, other, again, count: 0, padding: [0; 2] }
    }

    pub(crate) const fn pass(again: bool) -> Self {
        Self {
            from: Place::BASE,
            to: Place::BASE,
            kind: Kind::Pass,
            other: Self::NOBODY,
            again,
            count: 0,
            padding: [0; 2],
        }
    }

    pub(crate) fn give(teammate: usize) -> Self {
        Self { kind: Kind::Give, other: teammate as u8, ..Self::pass(true) }
    }

    /// Whether the list has it. The first few are compared with no branch, as nearly all lists are short.
    #[inline]
    pub(crate) fn is_among(self, moves: &[Self]) -> bool {
        let bits = |mv: &Self| {
            let [a, b] = mv.padding;
            u64::from_le_bytes([
                mv.from.0,
                mv.to.0,
                mv.kind as u8,
                mv.other,
                mv.again.into(),
                mv.count,
                a,
                b,
            ])
        };
        let is_at = |index: usize| {
            moves
                .get(index.min(moves.len().wrapping_sub(1)))
                .is_some_and(|mv| bits(mv) == bits(&self))
        };
        (is_at(0) | is_at(1) | is_at(2) | is_at(3)) || moves.contains(&self)
    }

    /// What the move does.
    #[inline]
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// The place that the marble leaves. For a pass or a give, base.
    #[inline]
    pub fn from(self) -> Place {
        self.from
    }

    /// The place where the marble lands. For a pass or a give, base.
    #[inline]
    pub fn to(self) -> Place {
        self.to
    }

    /// The arm whose marble is captured.
    #[inline]
    pub fn victim(self) -> Option<usize> {
        (self.other != Self::NOBODY && self.kind != Kind::Give).then_some(self.other.into())
    }

    /// The arm that a give names.
    #[inline]
    pub fn named(self) -> Option<usize> {
        (self.kind == Kind::Give).then_some(self.other.into())
    }

    /// Whether a marble is played with the roll. A pass, a give and a third six's penalty play none.
    #[inline]
    pub(crate) fn plays_a_marble(self) -> bool {
        self.to != Place::BASE
    }

    /// Whether it is a hop, or a move into or out of the centre.
    #[inline]
    pub fn is_shortcut(self) -> bool {
        matches!(self.kind, Kind::Hop | Kind::IntoCentre | Kind::OutOfCentre)
    }
}

/// Above the 4 × (a walk, five hops and the centre) and a pass that any rules can offer.
pub(crate) const MAX_MOVES: usize = 32;

/// A list of moves on the stack. It reads as a slice.
#[derive(Clone)]
// The count shares a cache line with the first moves.
#[repr(C)]
pub struct Moves {
    count: usize,
    items: [Move; MAX_MOVES],
}

impl Moves {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { items: [Move::pass(false); MAX_MOVES], count: 0 }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    /// Makes it a list of `count` moves. The first few are fetched in any case, which saves a branch.
    #[inline(always)]
    pub(crate) fn fill(&mut self, count: usize, fetch: impl Fn(usize) -> Move) {
        const USUAL: usize = 4;
        self.count = count;
        for index in 0..USUAL {
            self.items[index] = fetch(index);
        }
        for index in USUAL..count {
            self.items[index] = fetch(index);
        }
    }

    /// Writes first and counts after: whether a move is legal is too random for a branch.
    #[inline]
    pub(crate) fn push_if(&mut self, legal: bool, item: Move) {
        self.items[self.count % MAX_MOVES] = item;
        self.count += usize::from(legal);
    }

    /// [`Moves::push_if`] with `victim` as the move's other arm. To set that in place is far quicker
    /// than to put a move together.
    #[inline]
    pub(crate) fn push_capturing_if(&mut self, legal: bool, item: &Move, victim: u8) {
        let slot = &mut self.items[self.count % MAX_MOVES];
        *slot = *item;
        slot.other = victim;
        self.count += usize::from(legal);
    }

    /// It may write past its own moves: a copy of one length, which is nearly always enough, needs no loop.
    #[inline]
    pub(crate) fn copy_to(&self, room: &mut [Move]) {
        const USUAL: usize = 8;
        match self.count {
            ..=USUAL => room[..USUAL].copy_from_slice(&self.items[..USUAL]),
            _ => room[..self.count].copy_from_slice(self),
        }
    }

    /// It takes no branch. Unless it is `forced`, the index is 0.
    #[inline]
    pub(crate) fn keep_only_if(&mut self, forced: bool, index: usize) {
        self.items[0] = self.items[index % MAX_MOVES];
        self.count = std::hint::select_unpredictable(forced, 1, self.count);
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [Move] {
        &mut self.items[..self.count]
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(Move) -> bool) {
        let before = std::mem::take(&mut self.count);
        for index in 0..before {
            self.push_if(keep(self.items[index]), self.items[index]);
        }
    }
}

impl Deref for Moves {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.items[..self.count]
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.deref().fmt(out)
    }
}
