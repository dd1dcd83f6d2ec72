//! [`Policy::Weighted`](crate::strategy::Policy) in lanes.

use super::features::FirstStars;
use super::legal::Legal;
use super::numbered::Chosen;
use super::scorer::Scorer;
use super::shortcuts::{Shortcut, Shortcuts};
use super::turn_order::by_marble;
use super::vector::{Bytes, Mask, Words};
use super::view::View;
use crate::game::{MAX_MARBLES, Place};
use crate::system::backend::Backend;

/// The best move by the scorer, in the lanes that are `wanted`.
#[cfg_attr(optimised, inline(always))]
pub(super) fn best<B: Backend, const SEATS: usize>(
    scorer: Scorer<B>,
    view: &View<B, SEATS>,
    legal: &Legal<B>,
    wanted: Mask<B>,
) -> Chosen<B> {
    let cpu = legal.roll.cpu;
    let geometry = view.geometry;
    let first_stars = &scorer.first_stars(view);
    let (mut chosen, mut highest) = match scorer.all.are_nearly_greedy {
        true => best_plain_in_bytes(scorer, view, legal),
        false => best_plain(scorer, (view, first_stars), legal),
    };
    let mut shortcuts = Shortcuts::new(legal, wanted);
    shortcuts.drop_outdone(view, wanted & scorer.wants_only_distance());
    while let Some(Shortcut { bit, from, to }) = shortcuts.next(geometry) {
        let is_legal = !bit.is(0);
        let score = scorer
            .score((view, first_stars), (from, to), view.victim(to), true)
            .or_lowest(is_legal);
        let (mut is_better, is_tied) = score.compare(highest);
        if (is_tied & is_legal).any() {
            let is_further = geometry.rank(from).above(geometry.rank(chosen.from))
                | (from.is(chosen.from) & geometry.rank(to).above(geometry.rank(chosen.to)));
            is_better |= is_tied & is_legal & is_further;
        }
        chosen.set(is_better, Chosen { from, to, shortcuts: Bytes::splat(cpu, 1) });
        highest = highest.max(score);
    }
    chosen
}

/// The best entry or walk, and its score.
#[cfg_attr(optimised, inline(always))]
fn best_plain<B: Backend, const SEATS: usize>(
    scorer: Scorer<B>,
    scene: (&View<B, SEATS>, &FirstStars<B, SEATS>),
    legal: &Legal<B>,
) -> (Chosen<B>, Words<B>) {
    let cpu = legal.roll.cpu;
    let mut chosen = Chosen::pass(cpu);
    let mut highest = Words::splat(cpu, i16::MIN);
    for marble in 0..MAX_MARBLES {
        let from = legal.marbles[marble].from;
        let to = legal.targets[marble];
        let is_legal = legal.marbles[marble].has_plain();
        let score =
            scorer.score(scene, (from, to), legal.victims[marble], false).or_lowest(is_legal);
        let (is_higher, is_tied) = score.compare(highest);
        chosen.set(
            is_legal & (is_higher | (is_tied & wins_ties(from))),
            Chosen { from, to, ..Chosen::pass(cpu) },
        );
        highest = highest.max(score);
    }
    (chosen, highest)
}

/// [`best_plain`] in bytes, at a third of the cost, for the baselines that most runs have.
#[cfg_attr(optimised, inline(always))]
fn best_plain_in_bytes<B: Backend, const SEATS: usize>(
    scorer: Scorer<B>,
    view: &View<B, SEATS>,
    legal: &Legal<B>,
) -> (Chosen<B>, Words<B>) {
    let cpu = legal.roll.cpu;
    let mut chosen = Chosen::pass(cpu);
    let mut highest = Bytes::splat(cpu, i8::MIN as u8);
    let scores = scorer.plain_scores(view, legal);
    by_marble!(marble => {
        let from = legal.marbles[marble].from;
        let to = legal.targets[marble];
        let score = scores[marble];
        let is_better = legal.marbles[marble].has_plain() & (score + wins_ties(from).then(1)).above(highest);
        chosen.set(is_better, Chosen { from, to, ..Chosen::pass(cpu) });
        highest.set(is_better, score);
    });
    (chosen, Words::from_signed(highest).or_lowest(chosen.to.below(Place::BASE)))
}

/// Each marble is further than the one before, but for the one in base.
#[cfg_attr(optimised, inline(always))]
fn wins_ties<B: Backend>(from: Bytes<B>) -> Mask<B> {
    from.below(Place::BASE)
}
