//! Goes through the legal shortcuts of all lanes together.
//!
//! Few lanes have any, and those few. So each lane takes its next one, until none has any left.

use super::geometry::{Geometry, Lookup, Stretch};
use super::legal::{Candidates, INTO_CENTRE, Legal, PLAIN};
use super::turn_order::by_marble;
use super::vector::{Bytes, Mask};
use super::view::View;
use crate::game::{Hop, MAX_MARBLES, Place};
use crate::system::backend::Backend;

/// The number of a lone bit, by the low and the high nibble.
const BIT_NUMBER: [Lookup; 2] = [
    [0, 0, 1, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0],
    [0, 4, 5, 0, 6, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0],
];

/// The highest set bit of the low and the high nibble.
const HIGHEST_BIT: [Lookup; 2] = [
    [0, 1, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8, 8, 8],
    [0, 16, 32, 32, 64, 64, 64, 64, 128, 128, 128, 128, 128, 128, 128, 128],
];

pub(super) struct Shortcut<B: Backend> {
    /// Zero in a lane that has none left.
    pub bit: Bytes<B>,
    pub from: Bytes<B>,
    pub to: Bytes<B>,
}

pub(super) struct Shortcuts<'a, B: Backend> {
    legal: &'a Legal<B>,
    left: [Bytes<B>; MAX_MARBLES],
}

impl<'a, B: Backend> Shortcuts<'a, B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(legal: &'a Legal<B>, wanted: Mask<B>) -> Self {
        Self {
            legal,
            left: by_marble!(marble => (legal.marbles[marble].bits & !PLAIN).only(wanted)),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn next(&mut self, geometry: &Geometry<B>) -> Option<Shortcut<B>> {
        let left = self.left;
        let marbles = &self.legal.marbles;
        if !(!(left[0] | left[1] | left[2] | left[3]).is(0)).any() {
            return None;
        }
        let mut next = Candidates { bits: left[3], ..marbles[3] };
        by_marble!(marble in [2, 1, 0] => next.set(!left[marble].is(0), &Candidates { bits: left[marble], ..marbles[marble] }));
        let bit = next.bits.lowest_bit();
        self.left =
            by_marble!(marble => left[marble] - bit.only(marbles[marble].from.is(next.from)));
        let number =
            bit.low_nibble().lookup(&BIT_NUMBER[0]) | bit.high_nibble().lookup(&BIT_NUMBER[1]);
        Some(Shortcut { bit, from: next.from, to: next.shortcut_target(geometry, number) })
    }

    /// Of a marble's moves by way of a star, these lanes keep those that may capture and the furthest other.
    /// That halves the rounds, as one lane with six exits from the centre holds up all the others.
    #[cfg_attr(optimised, inline(always))]
    pub fn drop_outdone<const SEATS: usize>(&mut self, view: &View<B, SEATS>, lanes: Mask<B>) {
        let geometry = view.geometry;
        let marbles = &self.legal.marbles;
        let zero = Bytes::splat(self.legal.roll.cpu, 0);

        let has_exits = (lanes & self.legal.may_leave_centre).any();
        let has_many_hops = geometry.rules.hop == Hop::AnyStar;
        let has_rival_routes = has_exits || (has_many_hops && lanes.any());
        if !has_rival_routes {
            return;
        }
        let mut taken_stars = zero;
        let mut capturing_hops = [zero, zero, zero, zero];
        for slot in 1..view.turn_order.count() {
            for &theirs in &view.turn_order.players[slot].marbles {
                let Stretch { bit, reach, is_on_star } =
                    geometry.stretch(view.seen_from(slot, theirs));
                let bit = bit.only(geometry.is_track(theirs));
                taken_stars = taken_stars | bit.only(is_on_star);
                if has_many_hops {
                    capturing_hops = by_marble!(marble => capturing_hops[marble] | bit.only(marbles[marble].reach.is(reach)));
                }
            }
        }
        self.left = by_marble!(marble => {
            let capturing = marbles[marble].from.is(Place::CENTRE).select(taken_stars, capturing_hops[marble]);
            let kept = self.left[marble] & (capturing | INTO_CENTRE);
            let rest = self.left[marble] ^ kept;
            let furthest = rest.low_nibble().lookup(&HIGHEST_BIT[0]).max(rest.high_nibble().lookup(&HIGHEST_BIT[1]));
            kept | lanes.select(furthest, rest)
        });
    }
}
