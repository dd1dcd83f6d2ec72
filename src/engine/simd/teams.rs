//! A finished player's roll in lanes: naming the teammate who gets it, and letting that one move.

use super::choosers::{Choosers, FIRST_SCORER, OUTSIDE, UNIFORM};
use super::geometry::Geometry;
use super::step::{Lanes, UNNAMED, status};
use super::vector::{Bytes, Mask};
use crate::strategy::Stream;
use crate::system::backend::Backend;

impl<B: Backend, const SEATS: usize> Lanes<B, SEATS> {
    /// Fills in `named` where the roller `gives`. Returns the lanes that must ask whom to name.
    #[cfg_attr(optimised, inline(always))]
    pub fn name_teammate(
        &mut self,
        geometry: &Geometry<B>,
        choosers: &Choosers,
        gives: Mask<B>,
    ) -> Mask<B> {
        let unnamed = gives & self.named.is(UNNAMED);
        let mut asks = Mask::none(self.named.cpu);
        let near = &self.turn_order.players[self.turn_order.sides()];
        let mut named = near.seat;
        if geometry.team_size == 3 {
            let far = &self.turn_order.players[2 * self.turn_order.sides()];
            let mut takes_far = near.is_finished(geometry);
            let is_open = unnamed & !(takes_far | far.is_finished(geometry));
            if is_open.any() {
                let chooser = self.chooser();
                let far_is_lower = far.seat.below(near.seat);
                let (near_leads, is_level) =
                    near.progress(geometry).compare(far.progress(geometry));
                let prefers_far = near_leads | (is_level & far_is_lower);
                takes_far |= is_open & !chooser.below(FIRST_SCORER) & prefers_far;
                if choosers.has_uniform {
                    let channel = self.turn_order.players[0].seat.lookup(&geometry.arm)
                        + Stream::GIVE_CHANNEL;
                    let drawn = self.bots.draw(channel, self.rolls, Bytes::splat(channel.cpu, 2));
                    takes_far |= is_open & chooser.is(UNIFORM) & drawn.is((!far_is_lower).then(1));
                }
                asks = is_open & chooser.is(OUTSIDE);
            }
            named.set(takes_far, far.seat);
        }
        self.named.set(unnamed & !asks, named);
        self.status.set(asks, status::ASKING);
        asks
    }

    /// Swaps the first player with the teammate who has this seat.
    #[cfg_attr(optimised, inline(always))]
    pub fn bring_to_front(&mut self, geometry: &Geometry<B>, mask: Mask<B>, seat: Bytes<B>) {
        for teammate in 1..geometry.team_size {
            let slot = teammate * self.turn_order.sides();
            self.turn_order.swap_first(mask & self.turn_order.players[slot].seat.is(seat), slot);
        }
    }
}
