//! [`Weights::score`] in lanes.

use super::geometry::Geometry;
use super::vector::{Bytes, Mask, Words};
use super::view::{Victim, View};
use crate::game::{ENTRY_PROGRESS, Place};
use crate::strategy::{Feature, REACH, Weights};
use crate::system::backend::Backend;

/// Weights, with what they need worked out once.
#[derive(Clone, Copy)]
pub(super) struct Scorer {
    weights: Weights,
    /// Its score of an entry or a walk fits a byte.
    pub is_greedy: bool,
    needs_only_progress: bool,
    needs_opponents: bool,
}

impl Scorer {
    pub fn new(weights: Weights) -> Self {
        let in_use = || weights.in_use().map(|(feature, _)| feature);
        Self {
            weights,
            is_greedy: weights == Weights::GREEDY,
            needs_only_progress: in_use()
                .all(|feature| matches!(feature, Feature::Progress | Feature::Capture)),
            needs_opponents: in_use().any(|feature| {
                matches!(feature, Feature::Danger | Feature::Exposure | Feature::Chase)
            }),
        }
    }

    /// Whether, of two moves of one marble that capture nothing, the further is always the better.
    #[cfg_attr(optimised, inline(always))]
    pub fn wants_only_distance(&self) -> bool {
        self.needs_only_progress && self.weights.get(Feature::Progress) >= 0
    }

    #[cfg_attr(optimised, inline(always))]
    fn add<B: Backend>(&self, score: Words<B>, feature: Feature, value: Bytes<B>) -> Words<B> {
        score.add_product(self.weights.get(feature) as i16, value)
    }

    /// The score of a move. Where it is not legal, the score is arbitrary.
    #[cfg_attr(optimised, inline(always))]
    pub fn score<B: Backend, const SEATS: usize>(
        &self,
        view: &View<B, SEATS>,
        (from, to): (Bytes<B>, Bytes<B>),
        victim: Victim<B>,
        is_shortcut: bool,
    ) -> Words<B> {
        let is_opponent = victim.is_opponent();
        let is_teammate = victim.is_teammate();
        let [gained, captured] = progress_won(view.geometry, (from, to), victim, is_shortcut);
        let mut score = self.add(Words::splat(to.cpu, 0), Feature::Progress, gained);
        score = self.add(score, Feature::Capture, captured);
        if self.needs_only_progress {
            return score;
        }
        score = self.add(score, Feature::Hit, is_opponent.then(1) - is_teammate.then(1));
        score = self.add(score, Feature::Shortcut, Bytes::splat(to.cpu, u8::from(is_shortcut)));
        let before = standing(view, from);
        let after = standing(view, to);
        for (index, feature) in STANDING.into_iter().enumerate() {
            score = self.add(score, feature, after[index] - before[index]);
        }
        if self.needs_opponents {
            let before = contact(view, from);
            let after = contact(view, to);
            for (index, feature) in CONTACT.into_iter().enumerate() {
                score = self.add(score, feature, after[index] - before[index]);
            }
        }
        score
    }
}

/// [`Feature::Progress`] and [`Feature::Capture`], as signed bytes.
#[cfg_attr(optimised, inline(always))]
pub(super) fn progress_won<B: Backend>(
    geometry: &Geometry<B>,
    (from, to): (Bytes<B>, Bytes<B>),
    victim: Victim<B>,
    is_shortcut: bool,
) -> [Bytes<B>; 2] {
    let mut gained = to - from;
    let mut captured = victim.sees(geometry, to) + ENTRY_PROGRESS;
    // Only shortcuts touch the centre, and only entries the base.
    if is_shortcut {
        gained = geometry.progress(to) - geometry.progress(from);
        captured.set(to.is(Place::CENTRE), geometry.progress(to));
    } else {
        gained.set(from.is(Place::BASE), ENTRY_PROGRESS);
    }
    [gained, captured.only(victim.is_opponent()) - captured.only(victim.is_teammate())]
}

const STANDING: [Feature; 7] = [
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
fn standing<B: Backend, const SEATS: usize>(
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

const CONTACT: [Feature; 3] = [Feature::Danger, Feature::Exposure, Feature::Chase];

/// The measures of [`CONTACT`], which depend on the opponents.
#[cfg_attr(optimised, inline(always))]
fn contact<B: Backend, const SEATS: usize>(
    view: &View<B, SEATS>,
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
        let mut flees = Mask::none(place.cpu);
        for &marble in &opponent.marbles {
            let hops_here = on_star & marble.below(there) & geometry.stars_at(marble).is_on;
            threatens |= is_within_reach(marble, there) | hops_here;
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
