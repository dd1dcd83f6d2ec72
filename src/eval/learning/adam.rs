//! The size of each weight's step, by Adam (Kingma and Ba, 2015).

use super::gradient::{SLOPE_UNIT, Slopes};
use crate::eval::network::GROUP;

/// About how far a weight moves in one step, at a rate of 1.
const STEP: f32 = 0.1;
/// It keeps the means of a row that is seldom active out of the tiny numbers that CPUs are slow with.
const TINY: f32 = 1e-20;

#[derive(Clone, Copy)]
pub(super) struct Adam {
    /// How much of its past a weight's mean slope remembers after a step, and how much its mean square.
    pub memory: [f32; 2],
    /// A weight whose slopes are smaller than this takes smaller steps.
    pub small_slope: f32,
}

impl Adam {
    /// Updates a group's running means, and returns how far each of its weights is to fall.
    #[cfg_attr(optimised, inline(always))]
    pub fn steps(
        self,
        slopes: &Slopes,
        means: &mut [f32; GROUP],
        squares: &mut [f32; GROUP],
        rate: f32,
    ) -> [f32; GROUP] {
        let Self { memory, small_slope } = self;
        let mut steps = [0.0; GROUP];
        for unit in 0..GROUP {
            let slope = slopes.0[unit] as f32 / SLOPE_UNIT;
            means[unit] = memory[0] * means[unit] + (1.0 - memory[0]) * slope + TINY;
            squares[unit] = memory[1] * squares[unit] + (1.0 - memory[1]) * slope * slope + TINY;
            steps[unit] = rate * STEP * means[unit] / (squares[unit].sqrt() + small_slope);
        }
        steps
    }
}
