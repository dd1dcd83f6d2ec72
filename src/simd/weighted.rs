//! [`Policy::Weighted`](crate::strategy::Policy) in lanes.

use super::backend::Backend;
use super::circle::View;
use super::features::Scorer;
use super::legal::Legal;
use super::numbered::Chosen;
use super::shortcuts::{Shortcut, Shortcuts};
use super::vector::{Bytes, Mask, Words};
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
    for options in &legal.marbles {
        let (from, to, is_legal) =
            (options.from, options.plain_target(legal.roll), options.has_plain());
        let score = scorer.score(view, (from, to), false).or_lowest(is_legal);
        // Each marble is further than the one before, but for the one in base.
        let (is_higher, is_tied) = score.compare(highest);
        chosen.set(
            is_higher | (is_tied & is_legal & from.below(Place::BASE)),
            Chosen { from, to, ..chosen },
        );
        highest = highest.max(score);
    }

    let mut shortcuts = Shortcuts::new(legal, wanted);
    if scorer.wants_only_distance() {
        shortcuts.drop_outdone(view);
    }
    let mut chosen_ranks = [geometry.rank(chosen.from), geometry.rank(chosen.to)];
    while let Some(Shortcut { bit, from, to }) = shortcuts.next(geometry) {
        let is_legal = !bit.is(0);
        let score = scorer.score(view, (from, to), true).or_lowest(is_legal);
        let ((is_higher, is_tied), ranks) =
            (score.compare(highest), [geometry.rank(from), geometry.rank(to)]);
        let is_further = ranks[0].above(chosen_ranks[0])
            | (from.is(chosen.from) & ranks[1].above(chosen_ranks[1]));
        let is_better = is_higher | (is_tied & is_legal & is_further);
        chosen_ranks = [
            is_better.select(ranks[0], chosen_ranks[0]),
            is_better.select(ranks[1], chosen_ranks[1]),
        ];
        chosen.set(is_better, Chosen { from, to, shortcuts: Bytes::splat(cpu, 1) });
        highest = highest.max(score);
    }
    chosen
}
