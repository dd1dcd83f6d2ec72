//! The rules that bar, force or excuse a move that is open, in lanes.

use super::legal::{Candidates, Legal, PLAIN};
use super::shortcuts::Shortcuts;
use super::turn_order::by_marble;
use super::vector::{Bytes, Mask};
use super::view::{Victim, View};
use crate::game::{Duty, MAX_MARBLES, Place, Safe, Six};
use crate::system::backend::Backend;

/// Whom a move may land on.
#[derive(Clone, Copy)]
enum Target {
    Teammate,
    Opponent,
    Safe,
}

impl Target {
    #[cfg_attr(optimised, inline(always))]
    fn is<B: Backend, const SEATS: usize>(
        self,
        view: &View<B, SEATS>,
        victim: Victim<B>,
        place: Bytes<B>,
    ) -> Mask<B> {
        let geometry = view.geometry;
        let is_anybody = victim.is_teammate() | victim.is_opponent();
        match self {
            Self::Teammate => victim.is_teammate(),
            Self::Opponent => victim.is_opponent(),
            Self::Safe if geometry.rules.safe == Safe::Stars => {
                is_anybody & geometry.stars_at(place).is_on
            }
            Self::Safe => {
                is_anybody & geometry.is_track(place) & view.hole_of(victim, place).is(Place::START)
            }
        }
    }
}

impl<B: Backend> Legal<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn apply_duties<const SEATS: usize>(&mut self, view: &View<B, SEATS>) {
        let rules = &view.geometry.rules;
        let mut forced = Mask::none(self.roll.cpu);
        if rules.safe != Safe::None {
            let barred = self.shortcuts_onto(
                view,
                Target::Safe,
                !forced,
                self.plain_onto(view, Target::Safe),
            );
            by_marble!(marble => self.marbles[marble].bits = self.marbles[marble].bits ^ barred[marble]);
        }
        if rules.entry_first {
            self.put_entry_first(view);
        }
        if view.turn_order.has_teams() && view.geometry.must_hit_teammate {
            forced = self.force_capture(view, Target::Teammate);
        }
        if rules.capture == Duty::Compulsory {
            forced |= self.force_capture(view, Target::Opponent);
        }
        if rules.may_decline {
            self.may_decline = self.is_declinable(view) & !forced;
        }
    }

    /// For each marble, this gives the bit of its entry or walk, if that lands on such a marble.
    #[cfg_attr(optimised, inline(always))]
    fn plain_onto<const SEATS: usize>(
        &self,
        view: &View<B, SEATS>,
        target: Target,
    ) -> [Bytes<B>; MAX_MARBLES] {
        by_marble!(marble => {
            (self.marbles[marble].bits & PLAIN).only(target.is(view, self.victims[marble], self.targets[marble]))
        })
    }

    /// Adds to `bits` those of the shortcuts that do, in the `wanted` lanes.
    #[cfg_attr(optimised, inline(always))]
    fn shortcuts_onto<const SEATS: usize>(
        &self,
        view: &View<B, SEATS>,
        target: Target,
        wanted: Mask<B>,
        mut bits: [Bytes<B>; MAX_MARBLES],
    ) -> [Bytes<B>; MAX_MARBLES] {
        let mut shortcuts = Shortcuts::new(self, wanted);
        while let Some(shortcut) = shortcuts.next(view.geometry) {
            let bit = shortcut.bit.only(target.is(view, view.victim(shortcut.to), shortcut.to));
            bits = by_marble!(marble => bits[marble] | bit.only(self.marbles[marble].from.is(shortcut.from)));
        }
        bits
    }

    /// Returns where such a marble must be captured.
    #[cfg_attr(optimised, inline(always))]
    fn force_capture<const SEATS: usize>(
        &mut self,
        view: &View<B, SEATS>,
        target: Target,
    ) -> Mask<B> {
        let plain = self.plain_onto(view, target);
        let forced = (plain[0] | plain[1] | plain[2] | plain[3]).is(PLAIN);
        let kept = self.shortcuts_onto(view, target, forced, plain);
        by_marble!(marble => self.marbles[marble].bits.set(forced, kept[marble]));
        forced
    }

    #[cfg_attr(optimised, inline(always))]
    fn put_entry_first<const SEATS: usize>(&mut self, view: &View<B, SEATS>) {
        let waiting = view.mover().last(view.geometry).is(Place::BASE);
        let first = by_marble!(marble => {
            let Candidates { from, bits, .. } = self.marbles[marble];
            (bits & PLAIN).only(from.is(Place::START) | from.is(Place::BASE))
        });
        let applies = waiting & (first[0] | first[1] | first[2] | first[3]).is(PLAIN);
        for (options, bits) in self.marbles.iter_mut().zip(first) {
            options.bits.set(applies, bits);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn is_declinable<const SEATS: usize>(&self, view: &View<B, SEATS>) -> Mask<B> {
        let mut binding = Mask::none(self.roll.cpu);
        for (options, victim) in self.marbles.iter().zip(self.victims) {
            let mut excused = victim.is_opponent();
            if view.geometry.rules.six == Six::EnterOrAgain {
                excused |= options.from.is(Place::BASE) & view.geometry.is_again(self.roll);
            }
            binding |= options.has_plain() & !excused;
        }
        !binding
    }
}
