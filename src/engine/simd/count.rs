//! The turn's count in lanes: tries to enter, and a third six.

use super::geometry::Geometry;
use super::legal::Legal;
use super::numbered::Chosen;
use super::turn_order::{SeatMarbles, by_marble};
use super::vector::{Bytes, Mask};
use crate::game::{MAX_COUNT, Place, ThirdSix};
use crate::system::backend::Backend;

/// Each game's count, with what a step must remember of it between the roll and the end of the move.
pub(super) struct Count<B: Backend> {
    /// See [`Position::count`](crate::game::Position::count).
    pub value: Bytes<B>,
    was_waiting: Mask<B>,
    is_six: Mask<B>,
    is_third_six: Mask<B>,
    /// The roll has no move but a pass.
    is_stuck: Mask<B>,
}

impl<B: Backend> Count<B> {
    pub fn new(zero: Bytes<B>) -> Self {
        let none = Mask::none(zero.cpu);
        Self { value: zero, was_waiting: none, is_six: none, is_third_six: none, is_stuck: none }
    }

    /// Looks at the roll, and takes away the moves of a third six. `own` is where the roller moves their
    /// own marbles.
    #[cfg_attr(optimised, inline(always))]
    pub fn begin(
        &mut self,
        geometry: &Geometry<B>,
        mover: &SeatMarbles<B>,
        own: Mask<B>,
        legal: &mut Legal<B>,
    ) {
        let [a, b, c, d] = by_marble!(marble => legal.marbles[marble].bits);
        self.is_stuck = (a | b | c | d).is(0);
        self.was_waiting = own & is_waiting(geometry, mover);
        self.is_six = own & geometry.is_again(legal.roll);
        self.is_third_six = self.is_six & self.value.is(MAX_COUNT) & !self.was_waiting;
        by_marble!(marble => legal.marbles[marble].bits.set(self.is_third_six, 0));
        legal.may_decline &= !self.is_third_six;
    }

    /// Counts the move that has been played, and makes the pass of a third six its penalty. `again` is what
    /// the other rules make of the move. Returns where the roller does roll again.
    #[cfg_attr(optimised, inline(always))]
    pub fn end(
        &mut self,
        geometry: &Geometry<B>,
        mover: &mut SeatMarbles<B>,
        playing: Mask<B>,
        chosen: &mut Chosen<B>,
        again: Mask<B>,
    ) -> Mask<B> {
        let rules = &geometry.rules;
        let raised = self.value + 1;
        let earned = again & !self.is_third_six;
        let tries_again = self.was_waiting & self.is_stuck & !earned & raised.below(rules.tries);
        let mut count = raised.only(tries_again);
        if rules.third_six != ThirdSix::Free {
            let counts = self.is_six & earned & !is_settled(geometry, mover);
            count.set(counts, self.was_waiting.select(1, raised));
        }
        count.set(self.was_waiting & earned & chosen.to.is(Place::BASE), self.value);
        self.value.set(playing, count);
        if rules.third_six == ThirdSix::Back {
            let sent_back = self.is_third_six.select(furthest(geometry, mover), Place::BASE);
            mover.lift(sent_back);
            chosen.from.set(self.is_third_six, sent_back);
        }
        earned | tries_again
    }
}

/// The marble with the most progress on the track or in the centre. With none, it gives base.
#[cfg_attr(optimised, inline(always))]
fn furthest<B: Backend>(geometry: &Geometry<B>, player: &SeatMarbles<B>) -> Bytes<B> {
    let marbles = &player.marbles;
    let mut furthest = Bytes::splat(player.seat.cpu, Place::BASE);
    by_marble!(marble => furthest.set(geometry.is_track(marbles[marble]), marbles[marble]));
    let is_beyond_centre = geometry.is_track(furthest) & !furthest.below(geometry.last_star);
    let centre = Bytes::splat(player.seat.cpu, Place::CENTRE);
    (player.stands_on(centre) & !is_beyond_centre).select(centre, furthest)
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
