//! The turn's count in lanes: tries to enter, and a third six.

use super::geometry::Geometry;
use super::legal::Legal;
use super::numbered::Chosen;
use super::turn_order::{SeatMarbles, by_marble};
use super::vector::{Bytes, Mask};
use crate::game::{MAX_COUNT, Place, ThirdSix};
use crate::system::backend::Backend;

/// What is known of the count once the die is rolled.
#[derive(Clone, Copy)]
pub(super) struct Counting<B: Backend> {
    count: Bytes<B>,
    was_waiting: Mask<B>,
    is_six: Mask<B>,
    is_third_six: Mask<B>,
    /// The roll has no move but a pass.
    is_stuck: Mask<B>,
}

impl<B: Backend> Counting<B> {
    /// It also takes away the moves of a third six. `own` is where the roller moves their own marbles.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(
        geometry: &Geometry<B>,
        mover: &SeatMarbles<B>,
        count: Bytes<B>,
        own: Mask<B>,
        legal: &mut Legal<B>,
    ) -> Self {
        let was_waiting = own & is_waiting(geometry, mover);
        let is_six = own & geometry.is_again(legal.roll);
        let is_third_six = is_six & count.is(MAX_COUNT) & !was_waiting;
        let [a, b, c, d] = by_marble!(marble => legal.marbles[marble].bits);
        by_marble!(marble => legal.marbles[marble].bits.set(is_third_six, 0));
        legal.may_decline &= !is_third_six;
        Self { count, was_waiting, is_six, is_third_six, is_stuck: (a | b | c | d).is(0) }
    }

    /// Turns the pass of a third six into its penalty, if the rules have one.
    #[cfg_attr(optimised, inline(always))]
    pub fn penalise(&self, geometry: &Geometry<B>, mover: &SeatMarbles<B>, chosen: &mut Chosen<B>) {
        if geometry.rules.third_six != ThirdSix::Back {
            return;
        }
        let mut furthest = Bytes::splat(self.count.cpu, Place::BASE);
        by_marble!(marble => furthest.set(geometry.is_track(mover.marbles[marble]), mover.marbles[marble]));
        let is_beyond_centre = geometry.is_track(furthest) & !furthest.below(geometry.last_star);
        let centre = Bytes::splat(self.count.cpu, Place::CENTRE);
        furthest.set(mover.stands_on(centre) & !is_beyond_centre, centre);
        chosen.from.set(self.is_third_six, furthest);
    }

    /// Returns where the roller rolls again, and the new count. The move has been played, and `again` is
    /// what the other rules make of it.
    #[cfg_attr(optimised, inline(always))]
    pub fn after(
        &self,
        geometry: &Geometry<B>,
        mover: &SeatMarbles<B>,
        chosen: Chosen<B>,
        again: Mask<B>,
    ) -> (Mask<B>, Bytes<B>) {
        let rules = &geometry.rules;
        let raised = self.count + 1;
        let earned = again & !self.is_third_six;
        let tries_again = self.was_waiting & self.is_stuck & !earned & raised.below(rules.tries);
        let mut count = raised.only(tries_again);
        if rules.third_six != ThirdSix::Free {
            let counts = self.is_six & earned & !is_settled(geometry, mover);
            count.set(counts, self.was_waiting.select(1, raised));
        }
        count.set(self.was_waiting & earned & chosen.to.is(Place::BASE), self.count);
        (earned | tries_again, count)
    }
}

#[cfg_attr(optimised, inline(always))]
fn is_waiting<B: Backend>(geometry: &Geometry<B>, player: &SeatMarbles<B>) -> Mask<B> {
    is_settled(geometry, player) & player.last(geometry).is(Place::BASE)
}

/// Whether all marbles that are out of base fill the end of home. The player then waits, or has finished.
#[cfg_attr(optimised, inline(always))]
fn is_settled<B: Backend>(geometry: &Geometry<B>, player: &SeatMarbles<B>) -> Mask<B> {
    let marbles = &player.marbles;
    let [a, b, c, d] = by_marble!(marble => {
        let place = marbles[marble];
        let is_final = place.is(Place::BASE) | place.is(geometry.home_end);
        match marbles.get(marble + 1) {
            Some(&next) => is_final | (place.below(geometry.home_end) & next.is(place + 1)),
            None => is_final,
        }
    });
    (a & b) & (c & d)
}
