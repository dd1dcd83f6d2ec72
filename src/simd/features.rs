//! [`Weights::score`] in lanes.

use super::backend::Backend;
use super::circle::View;
use super::vector::{Bytes, Mask, Words};
use crate::game::{ENTRY_PROGRESS, MAX_MARBLES, Place};
use crate::strategy::{Feature, REACH, Weights};

/// Weights, with what they need worked out once.
#[derive(Clone, Copy)]
pub(super) struct Scorer {
    weights: Weights,
    needs_only_progress: bool,
    needs_opponents: bool,
}

impl Scorer {
    pub fn new(weights: Weights) -> Self {
        let in_use = || weights.in_use().map(|(feature, _)| feature);
        Self {
            weights,
            needs_only_progress: in_use()
                .all(|feature| matches!(feature, Feature::Progress | Feature::Capture)),
            needs_opponents: in_use().any(|feature| {
                matches!(feature, Feature::Danger | Feature::Exposure | Feature::Chase)
            }),
        }
    }

    #[inline(always)]
    fn add<B: Backend>(&self, score: Words<B>, feature: Feature, value: Bytes<B>) -> Words<B> {
        score.add_product(self.weights.get(feature) as i16, value)
    }

    /// The score where `legal`, and elsewhere a number below every score.
    #[inline(always)]
    pub fn score<B: Backend, const SEATS: usize>(
        &self,
        view: &View<B, SEATS>,
        legal: Mask<B>,
        (from, to): (Bytes<B>, Bytes<B>),
        is_shortcut: bool,
    ) -> Words<B> {
        let geometry = view.geometry;
        // A move from base to base has no features, which keeps the floor where it is.
        let (from, to) = (legal.select(from, Place::BASE), legal.select(to, Place::BASE));
        let victim = view.victim(to);
        let mut captured = geometry.progress(victim.place);
        if view.circle.has_teams() {
            captured.set(victim.is_teammate, Bytes::splat(to.cpu, 0) - captured);
        }
        let mut score = Words::floor_unless(legal);
        score = self.add(score, Feature::Progress, geometry.progress(to) - geometry.progress(from));
        score = self.add(score, Feature::Capture, captured);
        if self.needs_only_progress {
            return score;
        }
        score =
            self.add(score, Feature::Hit, victim.is_opponent.then(1) - victim.is_teammate.then(1));
        score = self.add(score, Feature::Shortcut, legal.then(is_shortcut.into()));
        let (before, after) = (standing(view, from), standing(view, to));
        for (index, feature) in STANDING.into_iter().enumerate() {
            score = self.add(score, feature, after[index] - before[index]);
        }
        if self.needs_opponents {
            let (before, after) = (contact(view, from), contact(view, to));
            for (index, feature) in CONTACT.into_iter().enumerate() {
                score = self.add(score, feature, after[index] - before[index]);
            }
        }
        score
    }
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
#[inline(always)]
fn standing<B: Backend, const SEATS: usize>(
    view: &View<B, SEATS>,
    place: Bytes<B>,
) -> [Bytes<B>; 7] {
    let geometry = view.geometry;
    let next = geometry.next_star(place);
    let is_early = next.place.below(geometry.last_star);
    let on_early_star = is_early & place.is(next.place);
    let is_home = place.above(geometry.last_hole) & !place.above(geometry.home_end);
    [
        place.below(Place::BASE).then(1),
        on_early_star.then(1),
        (Bytes::splat(place.cpu, geometry.stars) - 1 - next.number).only(on_early_star),
        (is_early & is_within_reach(place, next.place)).then(1),
        place.is(Place::CENTRE).then(1),
        is_home.then(1),
        (place - geometry.last_hole).only(is_home),
    ]
}

const CONTACT: [Feature; 3] = [Feature::Danger, Feature::Exposure, Feature::Chase];

/// The measures of [`CONTACT`], which depend on the opponents.
#[inline(always)]
fn contact<B: Backend, const SEATS: usize>(
    view: &View<B, SEATS>,
    place: Bytes<B>,
) -> [Bytes<B>; 3] {
    let geometry = view.geometry;
    let on_star = place.is(geometry.next_star(place).place);
    let (mut exposed, mut chasing) = (Mask::none(place.cpu), Mask::none(place.cpu));
    for slot in 1..view.circle.count() {
        if view.circle.is_teammate(slot) {
            continue;
        }
        let (opponent, there) = (&view.circle.players[slot], view.seen_by(slot, place));
        let mut threatens = there.is(Place::START) & opponent.last(geometry).is(Place::BASE);
        let mut flees = Mask::none(place.cpu);
        for marble in 0..MAX_MARBLES {
            let marble = opponent.marbles[marble];
            let hops_here =
                on_star & marble.below(there) & marble.is(geometry.next_star(marble).place);
            threatens |= is_within_reach(marble, there) | hops_here;
            flees |= is_within_reach(there, marble) & geometry.is_track(marble);
        }
        exposed |= threatens & geometry.is_track(there);
        chasing |= flees;
    }
    [(place + ENTRY_PROGRESS).only(exposed), exposed.then(1), chasing.then(1)]
}

#[inline(always)]
fn is_within_reach<B: Backend>(from: Bytes<B>, to: Bytes<B>) -> Mask<B> {
    (to - from - 1).at_most(REACH - 1)
}
