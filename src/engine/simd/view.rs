//! The table as the first player in the turn order sees it: who stands where a move would end.

use super::geometry::{Geometry, TEAMMATE};
use super::turn_order::{SeatMarbles, TurnOrder, by_marble};
use super::vector::{Bytes, Mask};
use crate::game::{MAX_MARBLES, Move, Place};
use crate::system::backend::Backend;

pub(super) struct View<'a, B: Backend, const SEATS: usize> {
    pub geometry: &'a Geometry<B>,
    pub turn_order: &'a TurnOrder<B, SEATS>,
    /// For each slot, this has the hole of that player's start, in the mover's numbers.
    starts: [Bytes<B>; SEATS],
}

/// Whose marble a move would capture: the hole of that player's start, or zero for nobody.
/// [`TEAMMATE`] is added for one of the mover's side.
#[derive(Clone, Copy)]
pub(super) struct Victim<B: Backend>(Bytes<B>);

impl<B: Backend> Victim<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn nobody(cpu: B) -> Self {
        Self(Bytes::splat(cpu, 0))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_opponent(self) -> Mask<B> {
        self.0.above(0)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_teammate(self) -> Mask<B> {
        self.0.below(0)
    }
}

/// Where a marble lands, with what is the same for every player who may stand there.
#[derive(Clone, Copy)]
pub(super) struct Target<B: Backend> {
    place: Bytes<B>,
    is_off_track: Mask<B>,
    /// The centre, or nowhere.
    off_track: Bytes<B>,
}

impl<'a, B: Backend, const SEATS: usize> View<'a, B, SEATS> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(geometry: &'a Geometry<B>, turn_order: &'a TurnOrder<B, SEATS>) -> Self {
        let own = turn_order.players[0].seat.lookup(&geometry.origin);
        let mut starts = [own; SEATS];
        for slot in 1..SEATS {
            starts[slot] =
                geometry.wrapped(turn_order.players[slot].seat.lookup(&geometry.origin) - own);
        }
        Self { geometry, turn_order, starts }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn mover(&self) -> &SeatMarbles<B> {
        &self.turn_order.players[0]
    }

    /// See [`Board::translate`](crate::game::Board::translate). Nowhere stands for `None`.
    #[cfg_attr(optimised, inline(always))]
    pub fn seen_by(&self, slot: usize, place: Bytes<B>) -> Bytes<B> {
        let theirs = self.geometry.wrapped(place - self.starts[slot]);
        let off_track = place.is(Place::CENTRE).select(place, Place::NOWHERE);
        self.geometry.is_track(place.max(theirs)).select(theirs, off_track)
    }

    /// A hole of the track in the numbers of `slot`, in the mover's.
    #[cfg_attr(optimised, inline(always))]
    pub fn seen_from(&self, slot: usize, place: Bytes<B>) -> Bytes<B> {
        self.geometry.wrapped(place + (self.starts[slot] - self.geometry.ring))
    }

    /// A hole of the track in the numbers of `slot`. That player's gap becomes 255, not home.
    #[cfg_attr(optimised, inline(always))]
    fn hole_for(&self, slot: usize, hole: Bytes<B>) -> Bytes<B> {
        let gap = self.geometry.gap;
        self.geometry.wrapped(hole - (self.starts[slot] - gap)) - gap
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn target(&self, place: Bytes<B>) -> Target<B> {
        let off_track = place.is(Place::CENTRE).select(place, Place::NOWHERE);
        Target { place, is_off_track: place.above(self.geometry.last_hole), off_track }
    }

    /// The place on which a marble of `slot` would be captured.
    #[cfg_attr(optimised, inline(always))]
    pub fn target_for(&self, slot: usize, target: Target<B>) -> Bytes<B> {
        target.is_off_track.select(target.off_track, self.hole_for(slot, target.place))
    }

    #[cfg_attr(optimised, inline(always))]
    fn as_victim(&self, slot: usize) -> Bytes<B> {
        self.starts[slot] | self.geometry.side_bits[slot]
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn victim(&self, place: Bytes<B>) -> Victim<B> {
        let target = self.target(place);
        let mut victim = Victim::nobody(place.cpu);
        for slot in 1..self.turn_order.count() {
            let hit = self.turn_order.players[slot].stands_on(self.target_for(slot, target));
            victim.0 = victim.0 | self.as_victim(slot).only(hit);
        }
        victim
    }

    /// This is [`Victim::is_teammate`], which a duel need not work out.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_teammate(&self, victim: Victim<B>) -> Mask<B> {
        if SEATS == 2 { Mask::none(victim.0.cpu) } else { victim.is_teammate() }
    }

    /// A hole of the track in the victim's numbers. It is arbitrary where there is no victim.
    #[cfg_attr(optimised, inline(always))]
    pub fn hole_of(&self, victim: Victim<B>, hole: Bytes<B>) -> Bytes<B> {
        let start = if SEATS == 2 { self.starts[1] } else { victim.0 & !TEAMMATE };
        self.geometry.wrapped(hole - start)
    }

    /// The arm of [`View::victim`], or [`Move::NOBODY`].
    #[cfg_attr(optimised, inline(always))]
    pub fn victim_arm(&self, place: Bytes<B>) -> Bytes<B> {
        let target = self.target(place);
        let mut arm = Bytes::splat(place.cpu, Move::NOBODY);
        for slot in 1..self.turn_order.count() {
            let player = &self.turn_order.players[slot];
            arm.set(
                player.stands_on(self.target_for(slot, target)),
                player.seat.lookup(&self.geometry.arm),
            );
        }
        arm
    }

    /// [`View::victim`] for places that are not the centre, with one look at each player for all.
    #[cfg_attr(optimised, inline(always))]
    pub fn victims(&self, places: [Bytes<B>; MAX_MARBLES]) -> [Victim<B>; MAX_MARBLES] {
        let mut victims = [Bytes::splat(places[0].cpu, 0); MAX_MARBLES];
        for slot in 1..self.turn_order.count() {
            let player = &self.turn_order.players[slot];
            let victim = self.as_victim(slot);
            victims = by_marble!(marble => {
                victims[marble] | victim.only(player.stands_on(self.hole_for(slot, places[marble])))
            });
        }
        by_marble!(marble => Victim(victims[marble].only(self.geometry.is_track(places[marble]))))
    }
}
