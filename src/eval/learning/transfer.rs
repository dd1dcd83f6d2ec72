//! Starts a network from another one, which may be for other rules, tables or tracks.

use crate::eval::network::{GROUP, Group, Network};
use crate::eval::scope::{Scope, TURN_ROWS};
use crate::eval::threats::THREAT_BITS;
use crate::game::{Place, Rules};

/// Hidden units that `from` lacks keep their rows, and begin with no say in the outputs. Players at a
/// distance that it lacks get the weights of the nearest one.
pub(super) fn copy_weights(from: &Network, to: &mut Network) {
    let old = &from.scope;
    let new = &to.scope.clone();
    to.outputs.fill(Group([0; GROUP]));
    for group in 0..from.groups {
        let source = &from.rows[group * old.rows()..];
        let rows = &mut to.rows[group * new.rows()..];
        rows[..TURN_ROWS].copy_from_slice(&source[..TURN_ROWS]);
        for (row, old_row) in new.count_rows().into_iter().zip(old.count_rows()) {
            if row >= TURN_ROWS {
                rows[row] = source[old_row];
            }
        }
        for (slot, distance) in new.distances().into_iter().enumerate() {
            let old_slot = nearest_slot(old, new, distance);
            copy_player(
                old,
                &source[old.first_row(old_slot)..],
                new,
                &mut rows[new.first_row(slot)..],
            );
            if slot > 0 {
                to.outputs[group * new.outputs() + slot - 1] =
                    from.outputs[group * old.outputs() + old_slot - 1];
            }
        }
    }
}

fn copy_player(old: &Scope, source: &[Group], new: &Scope, rows: &mut [Group]) {
    for place in new.places() {
        rows[new.place_row(place)] =
            source[old.place_row(like_place(&old.rules, &new.rules, place))];
    }
    // Places in home have no threats, so only the track and the centre have zones.
    let track = (0..=last_hole(&new.rules)).map(Place);
    for place in track.chain([Place::CENTRE]) {
        let threats = &source[old.threat_row(like_place(&old.rules, &new.rules, place))..];
        rows[new.threat_row(place)..][..THREAT_BITS].copy_from_slice(&threats[..THREAT_BITS]);
    }
}

/// The roller's own slot stands for the roller alone. Distances are compared as shares of the ring.
fn nearest_slot(old: &Scope, new: &Scope, distance: usize) -> usize {
    let distances = old.distances();
    let slots = if distance == 0 { 0..1 } else { 1..distances.len() };
    let wanted = distance * usize::from(old.rules.arms);
    let gap = |&slot: &usize| wanted.abs_diff(distances[slot] * usize::from(new.rules.arms));
    slots.min_by_key(gap).unwrap_or(0)
}

fn last_hole(rules: &Rules) -> u8 {
    rules.arms * rules.arm_holes - 1 - rules.gap
}

/// The start, the stars, and the door to home. A hole is known by how far it lies from these.
fn landmarks(rules: &Rules) -> Vec<u8> {
    let stars = (0..rules.arms).map(|arm| rules.first_star + arm * rules.arm_holes);
    [0].into_iter().chain(stars).chain([last_hole(rules) + 1]).collect()
}

/// The place under the `old` rules that is most like this one under the `new`.
fn like_place(old: &Rules, new: &Rules, place: Place) -> Place {
    if place >= Place::CENTRE {
        return place;
    }
    if let Some(depth) = place.0.checked_sub(last_hole(new) + 1) {
        return Place(last_hole(old) + 1 + depth.min(old.marbles - 1));
    }
    let old_marks = landmarks(old);
    let new_marks = landmarks(new);
    let stretch = new_marks.partition_point(|&mark| mark <= place.0) - 1;
    // The first stretch begins at the start. The others are counted back from home, as hops are.
    let to_come = new_marks.len() - stretch;
    let old_stretch = if stretch == 0 { 0 } else { old_marks.len().saturating_sub(to_come).max(1) };
    let first = old_marks[old_stretch];
    let length = old_marks[old_stretch + 1] - first;
    let past = place.0 - new_marks[stretch];
    let short = new_marks[stretch + 1] - place.0;
    // What lies ahead matters most, so only the landmark itself is counted from behind.
    let offset = if past == 0 { 0 } else { length.saturating_sub(short).max(1).min(length - 1) };
    Place(first + offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_keeps_its_distance_to_the_next_star_or_to_home() {
        let czech = Rules::czech();
        let like = |rules: &str, hole| like_place(&czech, &rules.parse().unwrap(), Place(hole)).0;
        assert!((0..=86).all(|hole| like("czech", hole) == hole));
        // With 12 holes on an arm the stars are 5, 17 and so on up to 65, and home begins at 71.
        let holes = [0, 5, 15, 17, 65, 70, 71, 74].map(|hole| like("czech:arm_holes=12", hole));
        assert_eq!(holes, [0, 5, 17, 19, 75, 82, 83, 86]);
        // With four arms the first star has three more ahead of it.
        assert_eq!(like("czech:arms=4", 5), 33);
    }
}
