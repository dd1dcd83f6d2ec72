//! Starts a network from another one, which may be for other rules or tables on the same track.

use crate::eval::network::{GROUP, Group, Network};
use crate::eval::scope::{Scope, TURN_ROWS};
use crate::game::Place;

/// Hidden units that `from` lacks keep their rows, and begin with no say in the outputs. Players at a
/// distance that it lacks get the weights of the nearest one.
pub(super) fn copy_weights(from: &Network, to: &mut Network) {
    let (old, new) = (&from.scope, &to.scope.clone());
    let slots: Vec<usize> =
        new.distances().into_iter().map(|distance| nearest_slot(old, distance)).collect();
    to.outputs.fill(Group([0; GROUP]));
    for group in 0..from.groups {
        let (source, rows) = (&from.rows[group * old.rows()..], &mut to.rows[group * new.rows()..]);
        rows[..TURN_ROWS].copy_from_slice(&source[..TURN_ROWS]);
        for (slot, &old_slot) in slots.iter().enumerate() {
            let (source, rows) =
                (&source[old.first_row(old_slot)..], &mut rows[new.first_row(slot)..]);
            let deepest = Place(old.place_rows() as u8 - 3);
            for place in new.places() {
                let known = if place < Place::CENTRE { place.min(deepest) } else { place };
                rows[new.place_row(place)] = source[old.place_row(known)];
            }
            rows[new.place_rows()..new.rows_per_player()]
                .copy_from_slice(&source[old.place_rows()..old.rows_per_player()]);
            if slot > 0 {
                to.outputs[group * new.outputs() + slot - 1] =
                    from.outputs[group * old.outputs() + old_slot - 1];
            }
        }
    }
}

/// The roller's own slot stands for the roller alone.
fn nearest_slot(scope: &Scope, distance: usize) -> usize {
    let distances = scope.distances();
    let slots = if distance == 0 { 0..1 } else { 1..distances.len() };
    slots.min_by_key(|&slot| distances[slot].abs_diff(distance)).unwrap_or(0)
}
