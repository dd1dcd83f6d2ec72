//! The network in floating point, and its gradient descent.

use std::sync::Arc;

use rand::{Rng, RngExt};

use super::self_play::Sample;
use crate::eval::inputs::{Active, Inputs, Scope};
use crate::eval::network::{GROUP, Group, MAX_OUTPUT, Network, OUTPUT_UNIT, ROW_UNIT};
use crate::game::MAX_ARMS;
use crate::system::Kernel;

/// The share of its past gradients that a row still remembers after a round.
const MEMORY: f32 = 0.99;
/// Keeps a row's first steps small.
const LEAST_ENERGY: f32 = 1e-3;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Floats([f32; GROUP]);

impl Floats {
    const ZERO: Self = Self([0.0; GROUP]);

    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, scale: f32) {
        for (sum, other) in self.0.iter_mut().zip(&other.0) {
            *sum += other * scale;
        }
    }

    /// Summed in a fixed order that suits vectors, so every kernel gives the same bits.
    #[inline(always)]
    fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; 16];
        for index in 0..GROUP {
            sums[index % 16] += self.0[index] * other.0[index];
        }
        sums.iter().sum()
    }

    fn quantised(&self, unit: i16, most: i16) -> Group {
        let rounded = |weight: f32| (weight * f32::from(unit) + 0.5_f32.copysign(weight)) as i16;
        Group(self.0.map(|weight| rounded(weight).clamp(-most, most)))
    }
}

/// Rows of weights, each with a step size of its own (AdaGrad), so that rare ones learn too.
struct Layer {
    /// By group, then row.
    weights: Vec<Floats>,
    /// By row: the sum of its recent squared gradients.
    energy: Vec<f32>,
}

impl Layer {
    fn new(rows: usize, groups: usize, spread: std::ops::Range<f32>, rng: &mut impl Rng) -> Self {
        let weights = (0..rows * groups)
            .map(|_| Floats(std::array::from_fn(|_| rng.random_range(spread.clone()))));
        Self { weights: weights.collect(), energy: vec![0.0; rows] }
    }

    #[inline(always)]
    fn get(&self, group: usize, row: usize) -> &Floats {
        &self.weights[group * self.energy.len() + row]
    }

    /// Steps one row against `scale × gradient`, whose square is `energy`.
    #[inline(always)]
    fn descend(&mut self, row: usize, gradient: &[Floats], scale: f32, energy: f32) {
        self.energy[row] += energy;
        let step = -scale / (self.energy[row] + LEAST_ENERGY).sqrt();
        for (group, gradient) in gradient.iter().enumerate() {
            self.weights[group * self.energy.len() + row].add_scaled(gradient, step);
        }
    }
}

pub(super) struct Learner {
    scope: Scope,
    rows: Layer,
    outputs: Layer,
    /// By group: the clamped sums, then their squares, then the loss's slope in the sums.
    sums: Vec<Floats>,
    hidden: Vec<Floats>,
    slopes: Vec<Floats>,
}

impl Learner {
    pub fn new(scope: &Scope, groups: usize, rng: &mut impl Rng) -> Self {
        let zeros = vec![Floats::ZERO; groups];
        // A little above zero, so that every unit begins where it has a slope.
        let rows = Layer::new(scope.rows(), groups, -0.02..0.04, rng);
        let outputs = Layer::new(scope.outputs(), groups, -0.3..0.3, rng);
        Self {
            scope: scope.clone(),
            rows,
            outputs,
            sums: zeros.clone(),
            hidden: zeros.clone(),
            slopes: zeros,
        }
    }

    pub fn quantised(&self) -> Network {
        Network {
            scope: self.scope.clone(),
            groups: self.sums.len(),
            rows: self.rows.weights.iter().map(|row| row.quantised(ROW_UNIT, i16::MAX)).collect(),
            outputs: self
                .outputs
                .weights
                .iter()
                .map(|row| row.quantised(OUTPUT_UNIT, MAX_OUTPUT))
                .collect(),
        }
    }

    pub fn learn(&mut self, samples: &[Sample], tables: &[Arc<Inputs>], rate: f32, kernel: Kernel) {
        self.rows
            .energy
            .iter_mut()
            .chain(&mut self.outputs.energy)
            .for_each(|energy| *energy *= MEMORY);
        kernel.vectorised(
            #[inline(always)]
            || {
                let mut active = Active::new();
                for sample in samples {
                    let inputs = &tables[sample.table];
                    inputs.activate(&sample.position, &mut active);
                    let outputs = inputs.outputs(&sample.position);
                    let chances = self.forward(active.rows(), outputs);
                    let errors = std::array::from_fn(|side| chances[side] - sample.target[side]);
                    self.backward(active.rows(), outputs, errors, rate);
                }
            },
        );
    }

    /// The chance of each side that has an output.
    #[inline(always)]
    fn forward(&mut self, active: &[u16], outputs: &[(usize, usize)]) -> [f32; MAX_ARMS] {
        let mut logits = [0.0_f32; MAX_ARMS];
        for group in 0..self.sums.len() {
            let mut sums = Floats::ZERO;
            for &row in active {
                sums.add_scaled(self.rows.get(group, row.into()), 1.0);
            }
            for (sum, hidden) in sums.0.iter_mut().zip(&mut self.hidden[group].0) {
                *sum = sum.clamp(0.0, 1.0);
                *hidden = *sum * *sum;
            }
            self.sums[group] = sums;
            for &(side, output) in outputs {
                logits[side] += self.hidden[group].dot(self.outputs.get(group, output));
            }
        }
        let (mut odds, mut total) = ([0.0; MAX_ARMS], 1.0);
        for &(side, _) in outputs {
            odds[side] = libm::exp2f(logits[side].min(30.0));
            total += odds[side];
        }
        odds.map(|odds| odds / total)
    }

    /// One step down the cross-entropy, whose slope in each logit is that side's error.
    #[inline(always)]
    fn backward(
        &mut self,
        active: &[u16],
        outputs: &[(usize, usize)],
        errors: [f32; MAX_ARMS],
        rate: f32,
    ) {
        let (mut slope_energy, mut hidden_energy) = (0.0, 0.0);
        for group in 0..self.sums.len() {
            let mut slopes = Floats::ZERO;
            for &(side, output) in outputs {
                slopes.add_scaled(self.outputs.get(group, output), errors[side]);
            }
            for (slope, &sum) in slopes.0.iter_mut().zip(&self.sums[group].0) {
                *slope *= if sum < 1.0 { 2.0 * sum } else { 0.0 };
            }
            slope_energy += slopes.dot(&slopes) / GROUP as f32;
            hidden_energy += self.hidden[group].dot(&self.hidden[group]) / GROUP as f32;
            self.slopes[group] = slopes;
        }
        let groups = self.sums.len() as f32;
        for &(side, output) in outputs {
            self.outputs.descend(
                output,
                &self.hidden,
                rate * errors[side],
                errors[side].powi(2) * hidden_energy / groups,
            );
        }
        for &row in active {
            self.rows.descend(row.into(), &self.slopes, rate, slope_energy / groups);
        }
    }
}
