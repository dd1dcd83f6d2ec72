//! A network with one hidden layer, in 16-bit integers.
//!
//! A hidden unit is the sum of the active rows, clamped to 0..1 and squared.

use std::sync::Arc;

use super::chances::LOGIT_UNIT;
use super::inputs::{Active, Inputs, Scope};
use super::{Chances, Evaluator};
use crate::game::{MAX_ARMS, Position};
use crate::system::Kernel;

/// Hidden units come in groups that fill two AVX-512 registers.
pub(crate) const GROUP: usize = 64;
/// The integer that stands for 1 in a row.
pub(crate) const ROW_UNIT: i16 = 1 << 11;
/// The integer that stands for 1 in an output's weights, whose logits are to base 2.
pub(crate) const OUTPUT_UNIT: i16 = LOGIT_UNIT as i16;
/// Larger output weights could overflow the sum over a group.
pub(crate) const MAX_OUTPUT: i16 = 7 * OUTPUT_UNIT;
const HIDDEN_BITS: u32 = 12;

/// Aligned, so that no load straddles two cache lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Group(pub [i16; GROUP]);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    pub scope: Scope,
    pub groups: usize,
    /// By group, then row.
    pub rows: Vec<Group>,
    /// By group, then output.
    pub outputs: Vec<Group>,
}

/// A network at work on one game.
pub(crate) struct Learned {
    pub network: Arc<Network>,
    pub inputs: Arc<Inputs>,
    pub kernel: Kernel,
}

impl Evaluator for Learned {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let network = &*self.network;
        let shape = (network.rows.len() / network.groups, network.outputs.len() / network.groups);
        self.kernel.vectorised(
            #[inline(always)]
            || {
                let mut active = Active::new();
                for position in positions {
                    chances.push(match Chances::of_finished(&self.inputs.game, position) {
                        Some(certain) => certain,
                        None => self.infer(position, &mut active, shape),
                    });
                }
            },
        );
    }
}

impl Learned {
    #[inline(always)]
    fn infer(
        &self,
        position: &Position,
        active: &mut Active,
        (rows, outputs): (usize, usize),
    ) -> Chances {
        let network = &*self.network;
        self.inputs.activate(position, active);
        let mut logits = [0; MAX_ARMS];
        for group in 0..network.groups {
            let hidden = hidden_units(&network.rows[group * rows..][..rows], active.rows());
            for &(side, output) in self.inputs.outputs(position) {
                logits[side] +=
                    dot(&hidden, &network.outputs[group * outputs + output]) >> HIDDEN_BITS;
            }
        }
        Chances::from_logits(&logits[..self.inputs.game.sides()])
    }
}

#[inline(always)]
fn hidden_units(rows: &[Group], active: &[u16]) -> Group {
    let mut units = [0_i16; GROUP];
    for &row in active {
        for (unit, weight) in units.iter_mut().zip(&rows[usize::from(row)].0) {
            *unit = unit.saturating_add(*weight);
        }
    }
    for unit in &mut units {
        // Widened to 14 bits, so that the high half of the square has `HIDDEN_BITS`.
        let wide = i32::from((*unit).clamp(0, ROW_UNIT) << 3);
        *unit = ((wide * wide) >> 16) as i16;
    }
    Group(units)
}

#[inline(always)]
fn dot(hidden: &Group, weights: &Group) -> i32 {
    let mut sum = 0_i32;
    for (unit, weight) in hidden.0.iter().zip(&weights.0) {
        sum = sum.wrapping_add(i32::from(*unit) * i32::from(*weight));
    }
    sum
}
