//! The legal moves of every lane, as one byte of bits for each marble.
//!
//! Bit 0 is the entry or walk. Bit 1 + k is a hop that leaves at star k, or the way out of the
//! centre to it. Bit 7 is the way in. Marble by marble and bit by bit, that is the engine's order.

use super::backend::Backend;
use super::circle::View;
use super::geometry::{Geometry, Table};
use super::vector::{Bytes, Mask};
use crate::game::{Centre, Hop, MAX_MARBLES, Place, Six, TeammateCapture};

pub(super) const PLAIN: u8 = 1;
const INTO_CENTRE: u8 = 1 << 7;

const STAR_BIT: Table = [2, 4, 8, 16, 32, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
/// The bits of the stars after star k.
const LATER_STARS: Table = [124, 120, 112, 96, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
/// The number of a lone bit, by the low and the high nibble.
const BIT_NUMBER: [Table; 2] = [
    [0, 0, 1, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0],
    [0, 4, 5, 0, 6, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0],
];

/// One marble's moves.
#[derive(Clone, Copy)]
pub(super) struct Options<B: Backend> {
    pub from: Bytes<B>,
    pub bits: Bytes<B>,
    /// The star that a hop of every pip would reach, if there were enough stars.
    reach: Bytes<B>,
}

impl<B: Backend> Options<B> {
    #[inline(always)]
    pub fn set(&mut self, mask: Mask<B>, other: &Self) {
        self.from.set(mask, other.from);
        self.bits.set(mask, other.bits);
        self.reach.set(mask, other.reach);
    }

    #[inline(always)]
    pub fn has_plain(&self) -> Mask<B> {
        (self.bits & PLAIN).is(PLAIN)
    }

    #[inline(always)]
    pub fn plain_target(&self, roll: Bytes<B>) -> Bytes<B> {
        (self.from + roll).only(self.from.below(Place::BASE))
    }

    /// Where the shortcut of bit number 1 to 7 ends.
    #[inline(always)]
    pub fn shortcut_target(&self, geometry: &Geometry<B>, bit_number: Bytes<B>) -> Bytes<B> {
        let star = bit_number - 1;
        let walked = (self.reach - star).only(self.from.below(Place::CENTRE));
        bit_number.is(7).select(Place::CENTRE, star.lookup(&geometry.star) + walked)
    }
}

#[inline(always)]
pub(super) fn bit_number<B: Backend>(bit: Bytes<B>) -> Bytes<B> {
    bit.low_nibble().lookup(&BIT_NUMBER[0]) | bit.high_nibble().lookup(&BIT_NUMBER[1])
}

pub(super) struct Legal<B: Backend> {
    pub roll: Bytes<B>,
    pub marbles: [Options<B>; MAX_MARBLES],
    /// Where a pass is legal beside other moves.
    pub may_decline: Mask<B>,
}

impl<B: Backend> Legal<B> {
    #[inline(always)]
    pub fn new<const SEATS: usize>(view: &View<B, SEATS>, roll: Bytes<B>) -> Self {
        let (geometry, rules) = (view.geometry, &view.geometry.rules);
        let zero = Bytes::splat(roll.cpu, 0);
        let marbles = [Options { from: zero, bits: zero, reach: zero }; MAX_MARBLES];
        let mut legal = Self { roll, marbles, may_decline: Mask::none(roll.cpu) };
        legal.add_plain(view);
        if geometry.stars > 0 {
            legal.add_shortcuts(view);
        }
        if rules.entry_first {
            legal.put_entry_first(view);
        }
        let mut forced = Mask::none(roll.cpu);
        if view.circle.has_teams() && rules.teammate_capture == TeammateCapture::Compulsory {
            forced = legal.force_teammate_capture(view);
        }
        if rules.may_decline {
            legal.may_decline = legal.is_declinable(view) & !forced;
        }
        legal
    }

    /// Whether a marble may touch the holes from `first` to `to`, and stop there.
    #[inline(always)]
    fn is_open<const SEATS: usize>(
        view: &View<B, SEATS>,
        marble: usize,
        first: Bytes<B>,
        to: Bytes<B>,
    ) -> Mask<B> {
        let first = if view.geometry.rules.pass_own { to } else { first };
        let mut open = !to.above(view.geometry.home_end);
        for later in marble + 1..MAX_MARBLES {
            open &= !(view.mover().marbles[later] - first).at_most(to - first);
        }
        open
    }

    #[inline(always)]
    fn add_plain<const SEATS: usize>(&mut self, view: &View<B, SEATS>) {
        let (geometry, own) = (view.geometry, view.mover().marbles);
        let enters = self.roll.lookup(&geometry.enters).only(own[0].above(Place::START));
        for marble in 0..MAX_MARBLES {
            let from = own[marble];
            let mut bits = Self::is_open(view, marble, from, from + self.roll).then(PLAIN);
            if marble + 1 == usize::from(geometry.rules.marbles) {
                bits.set(from.is(Place::BASE), enters);
            }
            (self.marbles[marble].from, self.marbles[marble].bits) = (from, bits);
        }
    }

    #[inline(always)]
    fn add_shortcuts<const SEATS: usize>(&mut self, view: &View<B, SEATS>) {
        let (geometry, rules, own) = (view.geometry, &view.geometry.rules, view.mover().marbles);
        let (is_one, centre) = (self.roll.is(1), Bytes::splat(self.roll.cpu, Place::CENTRE));
        let centre_is_free = !view.mover().stands_on(centre);
        // From the last marble back, so that this holds the stars in each one's way.
        let mut taken_stars = Bytes::splat(self.roll.cpu, 0);
        for marble in (0..MAX_MARBLES).rev() {
            let (from, next) = (own[marble], geometry.next_star(own[marble]));
            let (on_star, reach) = (from.is(next.place), next.number + self.roll);
            let mut unblocked = next.number.lookup(&LATER_STARS).only(on_star);
            if !rules.pass_own {
                unblocked = unblocked & (taken_stars.lowest_bit() - 1);
            }
            let hops = Self::hops(view, marble, reach) & unblocked;
            let reaches_centre = match rules.centre {
                Centre::FromStar => on_star & is_one,
                Centre::Exact if rules.pass_own => (from + self.roll - 1).is(next.place),
                Centre::Exact => {
                    (from + self.roll - 1).is(next.place)
                        & Self::is_open(view, marble, from, next.place)
                }
                Centre::Off => Mask::none(from.cpu),
            };
            let options = &mut self.marbles[marble];
            (options.bits, options.reach) =
                (options.bits | hops | (reaches_centre & centre_is_free).then(INTO_CENTRE), reach);
            taken_stars = taken_stars | next.number.lookup(&STAR_BIT).only(on_star);
        }
        let exits = (taken_stars ^ ((2 << geometry.stars) - 2)).only(is_one);
        for options in &mut self.marbles {
            options.bits.set(options.from.is(centre), exits);
        }
    }

    /// The stars at which a hop may end or leave, as far as the roll and the walk after it go.
    #[inline(always)]
    fn hops<const SEATS: usize>(view: &View<B, SEATS>, marble: usize, reach: Bytes<B>) -> Bytes<B> {
        let geometry = view.geometry;
        let mut bits = Bytes::splat(reach.cpu, 0);
        match geometry.rules.hop {
            Hop::LastStar => {
                let star = reach.min(geometry.stars - 1);
                let place = star.lookup(&geometry.star);
                bits = star.lookup(&STAR_BIT).only(Self::is_open(
                    view,
                    marble,
                    place,
                    place + (reach - star),
                ));
            }
            Hop::AnyStar => {
                for star in 1..geometry.stars {
                    let place = Bytes::splat(reach.cpu, geometry.star[usize::from(star) % 16]);
                    let open = reach.above(star - 1)
                        & Self::is_open(view, marble, place, place + (reach - star));
                    bits = bits | open.then(2 << star);
                }
            }
            Hop::Off => {}
        }
        bits
    }

    #[inline(always)]
    fn put_entry_first<const SEATS: usize>(&mut self, view: &View<B, SEATS>) {
        let waiting = view.mover().last(view.geometry).is(Place::BASE);
        let mut first = [self.roll; MAX_MARBLES];
        for (bits, options) in first.iter_mut().zip(&self.marbles) {
            *bits = (options.bits & PLAIN)
                .only(options.from.is(Place::START) | options.from.is(Place::BASE));
        }
        let applies = waiting & (first[0] | first[1] | first[2] | first[3]).is(PLAIN);
        for (options, bits) in self.marbles.iter_mut().zip(first) {
            options.bits.set(applies, bits);
        }
    }

    /// Returns where a teammate must be captured.
    #[inline(always)]
    fn force_teammate_capture<const SEATS: usize>(&mut self, view: &View<B, SEATS>) -> Mask<B> {
        let mut captures = [self.roll; MAX_MARBLES];
        for (bits, options) in captures.iter_mut().zip(&self.marbles) {
            *bits =
                (options.bits & PLAIN).only(view.hits_teammate(options.plain_target(self.roll)));
        }
        let forced = (captures[0] | captures[1] | captures[2] | captures[3]).is(PLAIN);
        for (options, mut captures) in self.marbles.iter_mut().zip(captures) {
            let mut shortcuts = (options.bits & !PLAIN).only(forced);
            while (!shortcuts.is(0)).any() {
                let bit = shortcuts.lowest_bit();
                captures = captures
                    | bit.only(
                        view.hits_teammate(options.shortcut_target(view.geometry, bit_number(bit))),
                    );
                shortcuts = shortcuts ^ bit;
            }
            options.bits.set(forced, captures);
        }
        forced
    }

    #[inline(always)]
    fn is_declinable<const SEATS: usize>(&self, view: &View<B, SEATS>) -> Mask<B> {
        let mut binding = Mask::none(self.roll.cpu);
        for options in &self.marbles {
            let mut excused = view.victim(options.plain_target(self.roll)).is_opponent;
            if view.geometry.rules.six == Six::EnterOrAgain {
                excused |= options.from.is(Place::BASE) & self.roll.is(6);
            }
            binding |= options.has_plain() & !excused;
        }
        !binding
    }
}
