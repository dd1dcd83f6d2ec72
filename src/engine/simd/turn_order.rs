//! The players' marbles, turned so that the one who moves is first in every lane.

use super::geometry::Geometry;
use super::vector::{Bytes, Mask, Words};
use crate::game::{MAX_MARBLES, Place};
use crate::system::backend::Backend;

/// An array with the expression's value for each marble. The compiler leaves long loops rolled,
/// and their vectors in memory.
macro_rules! by_marble {
    ($marble:ident => $value:expr) => {
        by_marble!($marble in [0, 1, 2, 3] => $value)
    };
    ($marble:ident in [$($number:literal),*] => $value:expr) => {
        [$({
            let $marble: usize = $number;
            $value
        }),*]
    };
}

pub(super) use by_marble;

#[derive(Clone, Copy)]
pub(super) struct SeatMarbles<B: Backend> {
    /// Sorted, so only the later ones can be in a marble's way.
    pub marbles: [Bytes<B>; MAX_MARBLES],
    /// The player's place among the arms in use.
    pub seat: Bytes<B>,
}

impl<B: Backend> SeatMarbles<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, mask: Mask<B>, other: &Self) {
        for marble in 0..MAX_MARBLES {
            self.marbles[marble].set(mask, other.marbles[marble]);
        }
        self.seat.set(mask, other.seat);
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn stands_on(&self, place: Bytes<B>) -> Mask<B> {
        let [a, b, c, d] = self.marbles;
        (a.is(place) | b.is(place)) | (c.is(place) | d.is(place))
    }

    /// Sends the marble on `place` to base. With base or nowhere, nothing changes.
    #[cfg_attr(optimised, inline(always))]
    pub fn lift(&mut self, place: Bytes<B>) {
        let [a, b, c, d] = self.marbles;
        let base = Bytes::splat(place.cpu, Place::BASE);
        self.marbles = [
            a.below(place).select(a, b),
            b.below(place).select(b, c),
            c.below(place).select(c, d),
            d.below(place).select(d, base),
        ];
    }

    /// Takes a marble from base to `place`. With base, nothing changes.
    #[cfg_attr(optimised, inline(always))]
    pub fn put(&mut self, place: Bytes<B>) {
        let [a, b, c, d] = self.marbles;
        self.marbles =
            [a.min(place), b.min(a.max(place)), c.min(b.max(place)), d.min(c.max(place))];
    }

    /// The last marble in play, which is in base if any is.
    #[cfg_attr(optimised, inline(always))]
    pub fn last(&self, geometry: &Geometry<B>) -> Bytes<B> {
        self.marbles[geometry.last_marble % MAX_MARBLES]
    }

    /// See [`Game::progress`](crate::game::Game::progress). That of two marbles still fits a byte.
    #[cfg_attr(optimised, inline(always))]
    pub fn progress(&self, geometry: &Geometry<B>) -> Words<B> {
        let [a, b, c, d] = by_marble!(marble => geometry.progress(self.marbles[marble]));
        let zero = Bytes::splat(self.seat.cpu, 0);
        Words::from_bytes(a + b, zero).plus(Words::from_bytes(c + d, zero))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_finished(&self, geometry: &Geometry<B>) -> Mask<B> {
        self.marbles[0].above(geometry.last_hole) & !self.last(geometry).above(geometry.home_end)
    }
}

/// Up to `SEATS` players in the order of play. `SEATS` is 2 for a duel, whose loops then unroll.
#[derive(Clone, Copy)]
pub(super) struct TurnOrder<B: Backend, const SEATS: usize> {
    pub players: [SeatMarbles<B>; SEATS],
    count: usize,
    /// Every this many slots sits a teammate of the first player.
    sides: usize,
}

impl<B: Backend, const SEATS: usize> TurnOrder<B, SEATS> {
    pub fn new(cpu: B, count: usize, sides: usize) -> Self {
        let player = SeatMarbles {
            marbles: [Bytes::splat(cpu, Place::BASE); MAX_MARBLES],
            seat: Bytes::splat(cpu, 0),
        };
        Self { players: [player; SEATS], count, sides }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn count(&self) -> usize {
        if SEATS == 2 { 2 } else { self.count.min(SEATS) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn sides(&self) -> usize {
        if SEATS == 2 { 2 } else { self.sides }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn has_teams(&self) -> bool {
        self.sides() < self.count()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_teammate(&self, slot: usize) -> bool {
        slot == self.sides() || slot == 2 * self.sides() && self.count() == 6
    }

    /// Passes the turn to the left.
    #[cfg_attr(optimised, inline(always))]
    pub fn turn(&mut self, mask: Mask<B>) {
        let first = self.players[0];
        for slot in 1..self.count() {
            let next = self.players[slot];
            self.players[slot - 1].set(mask, &next);
        }
        self.players[self.count() - 1].set(mask, &first);
    }

    /// Lets a teammate move in place of the first player. A second call undoes it.
    #[cfg_attr(optimised, inline(always))]
    pub fn swap_first(&mut self, mask: Mask<B>, slot: usize) {
        let first = self.players[0];
        let other = self.players[slot];
        self.players[0].set(mask, &other);
        self.players[slot].set(mask, &first);
    }
}
