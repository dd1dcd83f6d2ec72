//! The [features](Feature) of moves in lanes.

use super::geometry::Geometry;
use super::turn_order::by_marble;
use super::vector::{Bytes, Mask};
use super::view::{Victim, View};
use crate::game::{ENTRY_PROGRESS, Place};
use crate::strategy::{Feature, REACH};
use crate::system::backend::Backend;

/// [`Feature::Progress`] and [`Feature::Capture`], as signed bytes.
#[cfg_attr(optimised, inline(always))]
pub(super) fn progress_won<B: Backend, const SEATS: usize>(
    view: &View<B, SEATS>,
    (from, to): (Bytes<B>, Bytes<B>),
    victim: Victim<B>,
    is_shortcut: bool,
) -> [Bytes<B>; 2] {
    let geometry = view.geometry;
    let mut gained = to - from;
    let mut captured = view.hole_of(victim, to) + ENTRY_PROGRESS;
    // Only shortcuts touch the centre, and only entries the base.
    if is_shortcut {
        gained = geometry.progress(to) - geometry.progress(from);
        captured.set(to.is(Place::CENTRE), geometry.progress(to));
    } else {
        gained.set(from.is(Place::BASE), ENTRY_PROGRESS);
    }
    let lost = captured.only(view.is_teammate(victim));
    [gained, captured.only(victim.is_opponent()) - lost]
}

/// [`Feature::Star`] times a weight, as a signed byte.
#[cfg_attr(optimised, inline(always))]
pub(super) fn stars_won<B: Backend>(
    geometry: &Geometry<B>,
    (from, to): (Bytes<B>, Bytes<B>),
    weight: Bytes<B>,
) -> Bytes<B> {
    let leaves = geometry.stars_at(from).is_on & from.below(geometry.last_star);
    let reaches = geometry.stars_at(to).is_on & to.below(geometry.last_star);
    weight.only(reaches) - weight.only(leaves)
}

pub(super) const STANDING: [Feature; 7] = [
    Feature::Enter,
    Feature::Star,
    Feature::Hops,
    Feature::Approach,
    Feature::Centre,
    Feature::Home,
    Feature::Depth,
];

/// The measures of [`STANDING`], which depend on the place alone.
#[cfg_attr(optimised, inline(always))]
pub(super) fn standing<B: Backend, const SEATS: usize>(
    view: &View<B, SEATS>,
    place: Bytes<B>,
) -> [Bytes<B>; 7] {
    let geometry = view.geometry;
    let stars = geometry.stars_at(place);
    let next_star = stars.next.lookup(&geometry.star);
    let is_early = next_star.below(geometry.last_star);
    let on_early_star = is_early & stars.is_on;
    let is_home = place.above(geometry.last_hole) & !place.above(geometry.home_end);
    [
        place.below(Place::BASE).then(1),
        on_early_star.then(1),
        (Bytes::splat(place.cpu, geometry.stars) - 1 - stars.number).only(on_early_star),
        (is_early & is_within_reach(place, next_star)).then(1),
        place.is(Place::CENTRE).then(1),
        is_home.then(1),
        (place - geometry.last_hole).only(is_home),
    ]
}

pub(super) const CONTACT: [Feature; 3] = [Feature::Danger, Feature::Exposure, Feature::Chase];

/// For each slot of an opponent, this has the first star that it stands on, or nowhere.
pub(super) struct FirstStars<B: Backend, const SEATS: usize>([Bytes<B>; SEATS]);

impl<B: Backend, const SEATS: usize> FirstStars<B, SEATS> {
    /// They are only found if that `is_wanted`.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(view: &View<B, SEATS>, is_wanted: bool) -> Self {
        let mut first = [Bytes::splat(view.mover().seat.cpu, Place::NOWHERE); SEATS];
        for slot in 1..if is_wanted { view.turn_order.count() } else { 0 } {
            let marbles = &view.turn_order.players[slot].marbles;
            by_marble!(marble in [3, 2, 1, 0] => {
                first[slot].set(view.geometry.stars_at(marbles[marble]).is_on, marbles[marble])
            });
        }
        Self(first)
    }
}

/// The measures of [`CONTACT`], which depend on the opponents.
#[cfg_attr(optimised, inline(always))]
pub(super) fn contact<B: Backend, const SEATS: usize>(
    view: &View<B, SEATS>,
    first_stars: &FirstStars<B, SEATS>,
    place: Bytes<B>,
) -> [Bytes<B>; 3] {
    let geometry = view.geometry;
    let on_star = geometry.stars_at(place).is_on;
    let mut exposed = Mask::none(place.cpu);
    let mut chasing = Mask::none(place.cpu);
    for slot in 1..view.turn_order.count() {
        if view.turn_order.is_teammate(slot) {
            continue;
        }
        let opponent = &view.turn_order.players[slot];
        let there = view.seen_by(slot, place);
        let mut threatens = there.is(Place::START) & opponent.last(geometry).is(Place::BASE);
        threatens |= on_star & first_stars.0[slot].below(there);
        let mut flees = Mask::none(place.cpu);
        for &marble in &opponent.marbles {
            threatens |= is_within_reach(marble, there);
            flees |= is_within_reach(there, marble) & geometry.is_track(marble);
        }
        exposed |= threatens & geometry.is_track(there);
        chasing |= flees;
    }
    [(place + ENTRY_PROGRESS).only(exposed), exposed.then(1), chasing.then(1)]
}

#[cfg_attr(optimised, inline(always))]
fn is_within_reach<B: Backend>(from: Bytes<B>, to: Bytes<B>) -> Mask<B> {
    (to - from - 1).at_most(REACH - 1)
}
