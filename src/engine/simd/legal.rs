//! The legal moves of every lane, as one byte of bits for each marble.
//!
//! Bit 0 is the entry or walk. Bit 1 + k is a hop that leaves at star k, or the way out of the
//! centre to it. Bit 7 is the way in. Marble by marble and bit by bit, that is the engine's order.

use super::geometry::{Geometry, Lookup, STAR_BIT};

use super::turn_order::by_marble;
use super::vector::{Bytes, Mask};
use super::view::{Victim, View};
use crate::game::{Centre, Hop, MAX_MARBLES, Place};
use crate::system::backend::Backend;

pub(super) const PLAIN: u8 = 1;
pub(super) const INTO_CENTRE: u8 = 1 << 7;

/// The bits of the stars after star k.
const LATER_STARS: Lookup = [124, 120, 112, 96, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// One marble's moves.
#[derive(Clone, Copy)]
pub(super) struct Candidates<B: Backend> {
    pub from: Bytes<B>,
    pub bits: Bytes<B>,
    /// The star that a hop of every pip would reach, if there were enough stars.
    pub reach: Bytes<B>,
}

impl<B: Backend> Candidates<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, mask: Mask<B>, other: &Self) {
        self.from.set(mask, other.from);
        self.bits.set(mask, other.bits);
        self.reach.set(mask, other.reach);
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn has_plain(&self) -> Mask<B> {
        (self.bits & PLAIN).is(PLAIN)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn plain_target(&self, roll: Bytes<B>) -> Bytes<B> {
        (self.from + roll).only(self.from.below(Place::BASE))
    }

    /// Where the shortcut of bit number 1 to 7 ends.
    #[cfg_attr(optimised, inline(always))]
    pub fn shortcut_target(&self, geometry: &Geometry<B>, bit_number: Bytes<B>) -> Bytes<B> {
        let star = bit_number - 1;
        let walked = (self.reach - star).only(self.from.below(Place::CENTRE));
        bit_number.is(7).select(Place::CENTRE, star.lookup(&geometry.star) + walked)
    }
}

pub(super) struct Legal<B: Backend> {
    pub roll: Bytes<B>,
    pub marbles: [Candidates<B>; MAX_MARBLES],
    /// For each marble, this says where its entry or walk ends.
    pub targets: [Bytes<B>; MAX_MARBLES],
    /// For each marble, this says whom its entry or walk captures, if the rules or the caller need that.
    pub victims: [Victim<B>; MAX_MARBLES],
    /// Where a pass is legal beside other moves.
    pub may_decline: Mask<B>,
    /// Where a marble is in the centre, and the roll is one that leads out.
    pub may_leave_centre: Mask<B>,
}

impl<B: Backend> Legal<B> {
    /// The moves that are open. The [duties](Legal::apply_duties) are still to be applied.
    #[cfg_attr(optimised, inline(always))]
    pub fn new<const SEATS: usize>(
        view: &View<B, SEATS>,
        roll: Bytes<B>,
        wants_victims: bool,
    ) -> Self {
        let geometry = view.geometry;
        let marbles = by_marble!(marble => Self::plain(view, marble, roll));
        let targets = by_marble!(marble => marbles[marble].plain_target(roll));
        let victims = match wants_victims || geometry.heeds_victims {
            true => view.victims(targets),
            false => [Victim::nobody(roll.cpu); MAX_MARBLES],
        };
        let none = Mask::none(roll.cpu);
        let mut legal =
            Self { roll, marbles, targets, victims, may_decline: none, may_leave_centre: none };
        if geometry.stars > 0 {
            legal.add_shortcuts(view);
        }
        legal
    }

    /// No lane has a move.
    pub fn none(zero: Bytes<B>) -> Self {
        Self {
            roll: zero,
            marbles: [Candidates { from: zero, bits: zero, reach: zero }; _],
            targets: [zero; _],
            victims: [Victim::nobody(zero.cpu); _],
            may_decline: Mask::none(zero.cpu),
            may_leave_centre: Mask::none(zero.cpu),
        }
    }

    /// Copies all that [`Numbered`](super::numbered::Numbered) needs.
    #[cfg_attr(optimised, inline(always))]
    pub fn keep(&mut self, other: &Self) {
        self.roll = other.roll;
        by_marble!(marble => self.marbles[marble] = other.marbles[marble]);
        self.may_decline = other.may_decline;
    }

    /// Whether a marble may walk to this place and stop there.
    #[cfg_attr(optimised, inline(always))]
    fn is_open<const SEATS: usize>(view: &View<B, SEATS>, marble: usize, to: Bytes<B>) -> Mask<B> {
        let later = &view.mover().marbles[marble + 1..];
        let mut open = !to.above(view.geometry.home_end);
        if view.geometry.rules.pass_own {
            for &other in later {
                open &= !other.is(to);
            }
            if !view.geometry.rules.pass_own_in_home {
                for &other in later {
                    open &= view.geometry.is_track(other) | to.below(other);
                }
            }
        } else if let Some(&next) = later.first() {
            open &= to.below(next);
        }
        open
    }

    #[cfg_attr(optimised, inline(always))]
    fn plain<const SEATS: usize>(
        view: &View<B, SEATS>,
        marble: usize,
        roll: Bytes<B>,
    ) -> Candidates<B> {
        let geometry = view.geometry;
        let own = &view.mover().marbles;
        let from = own[marble];
        let mut bits = Self::is_open(view, marble, from + roll).then(PLAIN);
        if marble == geometry.last_marble {
            bits.set(
                from.is(Place::BASE),
                roll.lookup(&geometry.enters).only(own[0].above(Place::START)),
            );
        }
        Candidates { from, bits, reach: geometry.stars_at(from).number + roll }
    }

    #[cfg_attr(optimised, inline(always))]
    fn add_shortcuts<const SEATS: usize>(&mut self, view: &View<B, SEATS>) {
        let geometry = view.geometry;
        let roll = self.roll;
        let centre = Bytes::splat(roll.cpu, Place::CENTRE);
        let is_in_centre = view.mover().stands_on(centre);
        let into_centre = (!is_in_centre).then(INTO_CENTRE);
        let hops = self.hops(geometry);
        // From the last marble back, so that this holds the stars in each one's way.
        let mut taken_stars = Bytes::splat(roll.cpu, 0);
        by_marble!(marble in [3, 2, 1, 0] => {
            let options = &mut self.marbles[marble];
            let stars = geometry.stars_at(options.from);
            let mut unblocked = stars.number.lookup(&LATER_STARS).only(stars.is_on);
            if !geometry.rules.pass_own {
                unblocked = unblocked & (taken_stars.lowest_bit() - 1);
            }
            options.bits = options.bits | (hops[marble] & unblocked) | into_centre.only(Self::reaches_centre(view, marble, roll));
            taken_stars = taken_stars | stars.number.lookup(&STAR_BIT).only(stars.is_on);
        });
        let exits = roll.lookup(&geometry.exits);
        self.may_leave_centre = is_in_centre & exits.above(0);
        let exits = (taken_stars ^ u8::MAX) & exits;
        for options in &mut self.marbles {
            options.bits.set(options.from.is(centre), exits);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn reaches_centre<const SEATS: usize>(
        view: &View<B, SEATS>,
        marble: usize,
        roll: Bytes<B>,
    ) -> Mask<B> {
        let geometry = view.geometry;
        let from = view.mover().marbles[marble];
        let last_step = from + roll - 1;
        match geometry.rules.centre {
            Centre::FromStar => geometry.leads_into_centre(from) & roll.is(1),
            Centre::Exact if geometry.rules.pass_own => geometry.leads_into_centre(last_step),
            Centre::Exact => {
                geometry.leads_into_centre(last_step) & Self::is_open(view, marble, last_step)
            }
            Centre::Off => Mask::none(roll.cpu),
        }
    }

    /// For each marble, this gives the stars at which a hop may end or leave, as far as the roll and the walk
    /// after it go.
    #[cfg_attr(optimised, inline(always))]
    fn hops(&self, geometry: &Geometry<B>) -> [Bytes<B>; MAX_MARBLES] {
        let marbles = &self.marbles;
        let rules = &geometry.rules;
        let leaving = by_marble!(marble => marbles[marble].reach.lookup(&geometry.leaving_stars));
        if rules.hop == Hop::LastStar && !rules.pass_own {
            // Such a hop walks only from the last star, so one wall stands for all that is in its way.
            let mut wall = geometry.overshoot - (geometry.stars - 1);
            by_marble!(marble => wall = wall.min(marbles[marble].from - geometry.last_star));
            let too_far = wall + (geometry.stars - 1);
            return by_marble!(marble => leaving[marble].only(marbles[marble].reach.below(too_far)));
        }
        let stretches = by_marble!(marble => geometry.stretch(marbles[marble].from));
        by_marble!(marble => {
            let reach = marbles[marble].reach;
            let mut blocked = geometry.last_star_bit.only(!reach.below(geometry.overshoot));
            for other in marble + 1..MAX_MARBLES {
                let later = &stretches[other];
                let mut is_in_way = if rules.pass_own { reach.is(later.reach) } else { !reach.below(later.reach) };
                if !rules.pass_own_in_home {
                    is_in_way |= !geometry.is_track(marbles[other].from) & reach.above(later.reach);
                }
                blocked = blocked | later.bit.only(is_in_way);
            }
            leaving[marble] & (blocked ^ u8::MAX)
        })
    }
}
