//! A network's arithmetic in vector registers: the hidden units of one or two groups.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::network::{GROUP, Group, ROW_UNIT};
use crate::system::backend::Backend;

/// The bits after a hidden unit's point.
const HIDDEN_BITS: u32 = 12;
/// A group's registers, where they are smallest.
const MAX_REGISTERS: usize = size_of::<Group>() / 16;

pub(super) struct Hidden<B: Backend, const GROUPS: usize> {
    cpu: B,
    groups: [[B::Register; MAX_REGISTERS]; GROUPS],
}

impl<B: Backend, const GROUPS: usize> Hidden<B, GROUPS> {
    const WIDTH: usize = size_of::<B::Register>();
    const REGISTERS: usize = size_of::<Group>() / Self::WIDTH;

    #[cfg_attr(optimised, inline(always))]
    fn load(group: &Group, register: usize) -> B::Register {
        pod_read_unaligned(&cast_slice(&group.0)[register * Self::WIDTH..][..Self::WIDTH])
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn new(cpu: B) -> Self {
        Self { cpu, groups: [[cpu.splat(0); _]; GROUPS] }
    }

    /// Adds a row to the sums. `rows` is by group.
    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, rows: [&[Group]; GROUPS], row: usize) {
        for (sums, rows) in self.groups.iter_mut().zip(rows) {
            let weights = &rows[row];
            for (register, sum) in sums[..Self::REGISTERS].iter_mut().enumerate() {
                *sum = self.cpu.saturating_add16(*sum, Self::load(weights, register));
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn splat(&self, number: i16) -> B::Register {
        self.cpu.splat32(u32::from(number as u16) * 0x1_0001)
    }

    /// Keeps each sum within 0 to 1.
    #[cfg_attr(optimised, inline(always))]
    pub fn clamped(mut self) -> Self {
        let cpu = self.cpu;
        let zero = self.splat(0);
        let one = self.splat(ROW_UNIT);
        for units in &mut self.groups {
            for unit in &mut units[..Self::REGISTERS] {
                *unit = cpu.min16(cpu.max16(*unit, zero), one);
            }
        }
        self
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn squared(mut self) -> Self {
        // Widened to 14 bits, so that the high half of the square has `HIDDEN_BITS`.
        let cpu = self.cpu;
        let widening = self.splat(8);
        for units in &mut self.groups {
            for unit in &mut units[..Self::REGISTERS] {
                let wide = cpu.mul16(*unit, widening);
                *unit = cpu.mul_high16(wide, wide);
            }
        }
        self
    }

    /// These groups' part of a logit. Each group's sum is rounded down on its own.
    #[cfg_attr(optimised, inline(always))]
    pub fn logit(&self, outputs: [&[Group]; GROUPS], output: usize) -> i32 {
        let cpu = self.cpu;
        let mut sums = [cpu.splat(0); 2];
        for ((sum, units), outputs) in sums.iter_mut().zip(&self.groups).zip(outputs) {
            let weights = &outputs[output];
            for (register, &units) in units[..Self::REGISTERS].iter().enumerate() {
                *sum = cpu.add32(*sum, cpu.dot16(units, Self::load(weights, register)));
            }
        }
        let [first, second] = cpu.sum32(sums);
        (first >> HIDDEN_BITS) + (second >> HIDDEN_BITS)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn units(&self, group: usize) -> [i16; GROUP] {
        let mut units = [0; GROUP];
        for (bytes, register) in
            cast_slice_mut(&mut units).chunks_exact_mut(Self::WIDTH).zip(&self.groups[group])
        {
            bytes.copy_from_slice(bytes_of(register));
        }
        units
    }
}
