//! The slope of the cross-entropy in each weight, summed over some games.
//!
//! The sums are whole numbers, so they are the same however the threads share the games.

use crate::eval::active::{ActiveRows, MAX_ACTIVE};
use crate::eval::hidden::Hidden;
use crate::eval::inputs::Inputs;
use crate::eval::network::{GROUP, Network, OUTPUT_UNIT, ROW_UNIT};
use crate::eval::threats::{ANY_SHAPE, Dangers};
use crate::game::{MAX_ARMS, Position};
use crate::system::backend::Backend;
use crate::system::{Kernel, with_backend};

/// The integer that stands for a slope of 1.
pub(super) const SLOPE_UNIT: f32 = 65_536.0;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Slopes(pub [i32; GROUP]);

impl Slopes {
    pub const ZERO: Self = Self([0; GROUP]);

    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, other: &Self) {
        for (sum, slope) in self.0.iter_mut().zip(&other.0) {
            *sum = sum.wrapping_add(*slope);
        }
    }
}

/// Rounds a number below 2²² to the nearest whole one. Vector units do this far sooner than a cast.
#[cfg_attr(optimised, inline(always))]
pub(super) fn rounded(number: f32) -> i32 {
    const SHIFT: f32 = 1.5 * (1 << 23) as f32;
    ((number + SHIFT).to_bits() as i32).wrapping_sub(SHIFT.to_bits() as i32)
}

/// The network's rows, and then its outputs.
#[derive(Clone)]
pub(super) struct Gradient(pub Vec<Slopes>);

impl Gradient {
    pub fn new(network: &Network) -> Self {
        Self(vec![Slopes::ZERO; network.rows.len() + network.outputs.len()])
    }

    pub fn clear(&mut self) {
        self.0.fill(Slopes::ZERO);
    }

    /// `errors` has, for each position and side, the network's chance less what it should be.
    pub fn add(
        &mut self,
        network: &Network,
        inputs: &Inputs,
        (positions, errors): (&[Position], &[[f32; MAX_ARMS]]),
        kernel: Kernel,
    ) {
        let positions = inputs.threats.without_absent(positions);
        with_backend!(kernel, cpu => cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || self.add_on(cpu, network, inputs, (&positions, errors)),
        ));
    }

    #[cfg_attr(optimised, inline(always))]
    fn add_on(
        &mut self,
        cpu: impl Backend,
        network: &Network,
        inputs: &Inputs,
        (positions, errors): (&[Position], &[[f32; MAX_ARMS]]),
    ) {
        let finder = inputs.threats.finder(ANY_SHAPE);
        let mut dangers = Dangers::NONE;
        let mut active = ActiveRows::default();
        let mut rows = [0; MAX_ACTIVE];
        for (position, errors) in positions.iter().zip(errors) {
            finder.fill(position, &mut dangers);
            inputs.find_rows(&finder, position, &dangers, &mut active);
            let mut count = 0;
            active.each(
                &finder,
                #[cfg_attr(optimised, inline(always))]
                |row| {
                    rows[count] = row;
                    count += 1;
                },
            );
            let outputs = inputs.outputs(position, finder.sides);
            for group in 0..network.groups {
                self.add_group(cpu, (network, group), &rows[..count], outputs, errors);
            }
        }
    }

    /// The slope in each logit is that side's error.
    #[cfg_attr(optimised, inline(always))]
    fn add_group(
        &mut self,
        cpu: impl Backend,
        (network, group): (&Network, usize),
        active: &[usize],
        outputs: &[(u8, u8)],
        errors: &[f32; MAX_ARMS],
    ) {
        let first_row = group * (network.rows.len() / network.groups);
        let first_output = group * (network.outputs.len() / network.groups);
        let mut sums = Hidden::new(cpu);
        for &row in active {
            sums.add([&network.rows[first_row..]], row);
        }
        let sums = sums.clamped().units(0);
        let mut clamped = [0.0; GROUP];
        let mut pulls = [0.0; GROUP];
        for (clamped, sum) in clamped.iter_mut().zip(sums) {
            *clamped = f32::from(sum) / f32::from(ROW_UNIT);
        }
        for &(side, output) in outputs {
            let side = usize::from(side);
            let output = usize::from(output);
            let error = errors[side] * SLOPE_UNIT;
            let weights = &network.outputs[first_output + output];
            let slopes = &mut self.0[network.rows.len() + first_output + output];
            for unit in 0..GROUP {
                slopes.0[unit] =
                    slopes.0[unit].wrapping_add(rounded(error * clamped[unit] * clamped[unit]));
                pulls[unit] += error * f32::from(weights.0[unit]);
            }
        }
        let mut slopes = Slopes::ZERO;
        for ((slope, pull), sum) in slopes.0.iter_mut().zip(pulls).zip(clamped) {
            let steepness = if sum < 1.0 { sum * (2.0 / f32::from(OUTPUT_UNIT)) } else { 0.0 };
            *slope = rounded(pull * steepness);
        }
        for &row in active {
            self.0[first_row + row].add(&slopes);
        }
    }
}
