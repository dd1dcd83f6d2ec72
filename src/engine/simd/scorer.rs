//! [`Weights::score`] in lanes, where each lane has the weights of its own mover.

use super::features::{CONTACT, FirstStars, STANDING, contact, progress_won, standing, stars_won};
use super::geometry::Lookup;
use super::legal::Legal;
use super::turn_order::by_marble;
use super::vector::{Bytes, Mask, Words};
use super::view::{Victim, View};
use crate::game::{Board, ENTRY_PROGRESS, MAX_MARBLES};
use crate::strategy::{Feature, Weights};
use crate::system::backend::Backend;

/// How many of the features have to be worked out. Each kind includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Needs {
    Progress,
    StarsAndShortcuts,
    OwnPlaces,
    Opponents,
}

impl Needs {
    fn of(feature: Feature) -> Self {
        match feature {
            Feature::Progress | Feature::Capture => Self::Progress,
            Feature::Star | Feature::Shortcut => Self::StarsAndShortcuts,
            _ if CONTACT.contains(&feature) => Self::Opponents,
            _ => Self::OwnPlaces,
        }
    }
}

/// The weights of all players, as tables by [chooser](super::choosers).
pub(super) struct Scorers {
    /// For each feature, this has the low and the high bytes of its weights.
    weights: [[Lookup; 2]; Feature::ALL.len()],
    /// It is 1 where, of two moves of one marble that capture nothing, the further is always the better.
    wants_only_distance: Lookup,
    needs: Needs,
    /// Whether all are `greedy`, but perhaps for a small weight of stars and any of shortcuts. The score
    /// of an entry or a walk then fits a byte.
    pub are_nearly_greedy: bool,
}

impl Scorers {
    pub fn new() -> Self {
        Self {
            weights: [[[0; _]; _]; _],
            wants_only_distance: [0; _],
            needs: Needs::Progress,
            are_nearly_greedy: true,
        }
    }

    pub fn add(&mut self, chooser: u8, weights: &Weights, board: &Board) {
        let chooser = usize::from(chooser);
        let mut needs = Needs::Progress;
        for (feature, _) in weights.in_use() {
            let [low, high] = &mut self.weights[feature as usize];
            [low[chooser], high[chooser]] = (weights.get(feature) as i16).to_le_bytes();
            needs = needs.max(Needs::of(feature));
        }
        let wants_only_distance = needs == Needs::Progress && weights.get(Feature::Progress) >= 0;
        self.wants_only_distance[chooser] = wants_only_distance.into();
        self.needs = self.needs.max(needs);

        let without_stars = weights.with(Feature::Star, 0).with(Feature::Shortcut, 0);
        let most_won = 2 * i64::from(ENTRY_PROGRESS) + i64::from(board.last_hole.0);
        let fits_a_byte = most_won + weights.get(Feature::Star).abs() < i8::MAX.into();
        self.are_nearly_greedy &= without_stars == Weights::GREEDY && fits_a_byte;
    }
}

/// The scorers at work on one roll.
#[derive(Clone, Copy)]
pub(super) struct Scorer<'a, B: Backend> {
    pub all: &'a Scorers,
    pub chooser: Bytes<B>,
}

impl<B: Backend> Scorer<'_, B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn wants_only_distance(self) -> Mask<B> {
        self.chooser.lookup(&self.all.wants_only_distance).is(1)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn first_stars<const SEATS: usize>(self, view: &View<B, SEATS>) -> FirstStars<B, SEATS> {
        FirstStars::new(view, self.all.needs == Needs::Opponents)
    }

    #[cfg_attr(optimised, inline(always))]
    fn add(self, score: Words<B>, feature: Feature, value: Bytes<B>) -> Words<B> {
        let [low, high] = &self.all.weights[feature as usize];
        let weights = Words::from_bytes(self.chooser.lookup(low), self.chooser.lookup(high));
        score.plus(Words::from_signed(value).times(weights))
    }

    /// The score of each marble's entry or walk as a signed byte, if all
    /// [are nearly greedy](Scorers::are_nearly_greedy).
    #[cfg_attr(optimised, inline(always))]
    pub fn plain_scores<const SEATS: usize>(
        self,
        view: &View<B, SEATS>,
        legal: &Legal<B>,
    ) -> [Bytes<B>; MAX_MARBLES] {
        let moves = by_marble!(marble => (legal.marbles[marble].from, legal.targets[marble]));
        let scores = by_marble!(marble => {
            let [gained, captured] = progress_won(view, moves[marble], legal.victims[marble], false);
            gained + captured
        });
        if self.all.needs == Needs::Progress {
            return scores;
        }
        let [low, _] = &self.all.weights[Feature::Star as usize];
        let weight = self.chooser.lookup(low);
        by_marble!(marble => scores[marble] + stars_won(view.geometry, moves[marble], weight))
    }

    /// The score of a move. Where it is not legal, the score is arbitrary.
    #[cfg_attr(optimised, inline(always))]
    pub fn score<const SEATS: usize>(
        self,
        (view, first_stars): (&View<B, SEATS>, &FirstStars<B, SEATS>),
        (from, to): (Bytes<B>, Bytes<B>),
        victim: Victim<B>,
        is_shortcut: bool,
    ) -> Words<B> {
        let needs = self.all.needs;
        let one = Bytes::splat(to.cpu, 1);
        let [gained, captured] = progress_won(view, (from, to), victim, is_shortcut);
        let mut score = if self.all.are_nearly_greedy {
            Words::from_signed(gained).plus(Words::from_signed(captured))
        } else {
            let score = self.add(Words::splat(to.cpu, 0), Feature::Progress, gained);
            self.add(score, Feature::Capture, captured)
        };
        if needs == Needs::Progress {
            return score;
        }
        if is_shortcut {
            score = self.add(score, Feature::Shortcut, one);
        }
        if needs == Needs::StarsAndShortcuts {
            return self.add(score, Feature::Star, stars_won(view.geometry, (from, to), one));
        }
        score = self.add(
            score,
            Feature::Hit,
            one.only(victim.is_opponent()) - one.only(view.is_teammate(victim)),
        );
        let before = standing(view, from);
        let after = standing(view, to);
        for (index, feature) in STANDING.into_iter().enumerate() {
            score = self.add(score, feature, after[index] - before[index]);
        }
        if needs == Needs::Opponents {
            let before = contact(view, first_stars, from);
            let after = contact(view, first_stars, to);
            for (index, feature) in CONTACT.into_iter().enumerate() {
                score = self.add(score, feature, after[index] - before[index]);
            }
        }
        score
    }
}
