//! [`Policy::Weighted`](crate::strategy::Policy) in lanes.

use super::backend::Backend;
use super::features::Scorer;
use super::legal::Legal;
use super::numbered::Chosen;
use super::shortcuts::{Shortcut, Shortcuts};
use super::vector::{Bytes, Mask, Words};
use super::view::View;
use crate::game::Place;

/// The best move by the scorer, in the lanes that are `wanted`.
#[inline(always)]
pub(super) fn best<B: Backend, const SEATS: usize>(
    scorer: &Scorer,
    view: &View<B, SEATS>,
    legal: &Legal<B>,
    wanted: Mask<B>,
) -> Chosen<B> {
    let (cpu, geometry) = (legal.roll.cpu, view.geometry);
    let (mut chosen, mut highest) = (Chosen::pass(cpu), Words::splat(cpu, i16::MIN));
    for (options, &victim) in legal.marbles.iter().zip(&legal.victims) {
        let (from, to, is_legal) =
            (options.from, options.plain_target(legal.roll), options.has_plain());
        let score = scorer.score(view, (from, to), victim, false).or_lowest(is_legal);
        // Each marble is further than the one before, but for the one in base.
        let (is_higher, is_tied) = score.compare(highest);
        chosen.set(
            is_higher | (is_tied & is_legal & from.below(Place::BASE)),
            Chosen { from, to, shortcuts: Bytes::splat(cpu, 0) },
        );
        highest = highest.max(score);
    }

    let mut shortcuts = Shortcuts::new(legal, wanted);
    if scorer.wants_only_distance() {
        shortcuts.drop_outdone(view);
    }
    while let Some(Shortcut { bit, from, to }) = shortcuts.next(geometry) {
        let is_legal = !bit.is(0);
        let score = scorer.score(view, (from, to), view.victim(to), true).or_lowest(is_legal);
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
