//! The network in floating point, and its steps down the gradient.

use std::ops::Range;

use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::gradient::{Gradient, rounded};
use super::self_play::fraction;
use crate::eval::network::{GROUP, Group, MAX_OUTPUT, Network, OUTPUT_UNIT, ROW_UNIT};
use crate::eval::scope::Scope;
use crate::system::Kernel;

/// Groups in one thread's task.
const TASK: usize = 64;

/// Its lists have a number for each weight: first those of the rows, and then those of the outputs.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Optimiser {
    weights: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

pub(super) fn random_network(scope: &Scope, groups: usize, rng: &mut Pcg64Mcg) -> Network {
    let mut layer = |rows: usize, spread: Range<f32>, unit: i16| {
        let mut draw = |_| {
            rounded((spread.start + (spread.end - spread.start) * fraction(rng)) * f32::from(unit))
                as i16
        };
        (0..groups * rows).map(|_| Group(std::array::from_fn(&mut draw))).collect()
    };
    // A little above zero, so that every unit begins where it has a slope.
    let rows = layer(scope.rows(), -0.02..0.04, ROW_UNIT);
    let outputs = layer(scope.outputs(), -0.3..0.3, OUTPUT_UNIT);
    Network { scope: scope.clone(), groups, rows, outputs }
}

/// Returns the integer that stands for 1 in this group, and the group's largest weight.
#[cfg_attr(optimised, inline(always))]
fn format_of(group: usize, rows: usize) -> (f32, f32) {
    let (unit, most) = if group < rows { (ROW_UNIT, i16::MAX) } else { (OUTPUT_UNIT, MAX_OUTPUT) };
    (unit.into(), f32::from(most) / f32::from(unit))
}

#[cfg_attr(optimised, inline(always))]
fn write(weights: &[f32; GROUP], (unit, most): (f32, f32), group: &mut Group) {
    for (whole, weight) in group.0.iter_mut().zip(weights) {
        *whole = rounded(weight.clamp(-most, most) * unit) as i16;
    }
}

impl Optimiser {
    pub fn new(network: &Network) -> Self {
        let groups = network.rows.iter().chain(&network.outputs).enumerate();
        let floats = |(number, group): (usize, &Group)| {
            group.0.map(|whole| f32::from(whole) / format_of(number, network.rows.len()).0)
        };
        let weights: Vec<f32> = groups.flat_map(floats).collect();
        Self { means: vec![0.0; weights.len()], squares: vec![0.0; weights.len()], weights }
    }

    pub fn fits(&self, network: &Network) -> bool {
        let count = GROUP * (network.rows.len() + network.outputs.len());
        [&self.weights, &self.means, &self.squares].iter().all(|list| list.len() == count)
            && self.squares.iter().all(|&square| square >= 0.0)
    }

    /// The rows by group, and then the outputs.
    pub fn weights_mut(&mut self) -> &mut [[f32; GROUP]] {
        self.weights.as_chunks_mut().0
    }

    /// Gives the network these weights.
    pub fn write(&self, network: &mut Network) {
        let rows = network.rows.len();
        let groups = network.rows.iter_mut().chain(&mut network.outputs);
        for (number, (group, weights)) in groups.zip(self.weights.as_chunks().0).enumerate() {
            write(weights, format_of(number, rows), group);
        }
    }

    /// One step against the sum of the gradients. The network follows.
    pub fn step(
        &mut self,
        gradients: &[Gradient],
        adam: Adam,
        rate: f32,
        network: &mut Network,
        kernel: Kernel,
    ) {
        let rows = network.rows.len();

        let groups = network.rows.par_iter_mut().chain(&mut network.outputs);
        let [weights, means, squares] = [&mut self.weights, &mut self.means, &mut self.squares]
            .map(|list| list.as_chunks_mut::<GROUP>().0);
        let all = (groups, weights, means, squares).into_par_iter().enumerate().with_min_len(TASK);
        all.for_each(|(number, (group, weights, means, squares))| {
            kernel.vectorised(
                #[cfg_attr(optimised, inline(always))]
                || {
                    let mut slopes = gradients[0].0[number];
                    for gradient in &gradients[1..] {
                        slopes.add(&gradient.0[number]);
                    }
                    let steps = adam.steps(&slopes, means, squares, rate);
                    for unit in 0..GROUP {
                        weights[unit] -= steps[unit];
                    }
                    write(weights, format_of(number, rows), group);
                },
            );
        });
    }
}
