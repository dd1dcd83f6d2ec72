//! The machine's instructions on places: tables, and the faces that lead from one place to another.

use super::jumps::JumpGroup;
use super::program::Table;
use crate::game::PLACES;
use crate::system::backend::Backend;

/// For each distance up to 7, this has the bit of the face that walks it.
const WALKING_FACE: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 0, 0, 0, 0, 0, 0, 0, 0, 0];

#[cfg_attr(optimised, inline(always))]
pub(super) fn look_up<B: Backend>(cpu: B, table: &Table, places: B::Register) -> B::Register {
    let within_part = cpu.and(places, cpu.splat(15));
    let mut entries = cpu.lookup(&table.bytes[0], within_part);
    for part in 1..table.bytes.len() {
        let is_reached = cpu.signed_greater(places, cpu.splat(16 * part as u8 - 1));
        entries = cpu.select(is_reached, cpu.lookup(&table.bytes[part], within_part), entries);
    }
    entries
}

/// It stays out of line, as vector instructions only make this slower.
#[inline(never)]
pub(super) fn look_up_floats<const COUNT: usize>(
    table: &Table,
    places: &[i8; COUNT],
) -> [f32; COUNT] {
    let mut entries = [0.0; COUNT];
    for (entry, &place) in entries.iter_mut().zip(places) {
        *entry = table.floats[place as usize % PLACES];
    }
    entries
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn walking_face<B: Backend>(cpu: B, from: B::Register, to: B::Register) -> B::Register {
    cpu.lookup(&WALKING_FACE, cpu.min(cpu.sub(to, from), cpu.splat(7)))
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn jumping_faces<B: Backend>(
    cpu: B,
    group: &JumpGroup,
    sources: B::Register,
    to: B::Register,
) -> B::Register {
    let low = cpu.and(sources, cpu.splat(15));
    let high = cpu.and(cpu.shift_right32(sources, 4), cpu.splat(15));
    let mut faces = cpu.splat(0);
    for target in &group.targets {
        let leading = cpu.or(cpu.lookup(&target.faces[0], low), cpu.lookup(&target.faces[1], high));
        faces = cpu.select(cpu.equal(to, cpu.splat(target.place.0)), leading, faces);
    }
    faces
}
