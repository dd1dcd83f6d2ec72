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
        let (mut group, rows_of) = (0, |group: usize| &network.rows[group * rows..][..rows]);
        let sides = self.inputs.outputs(position);
        let outputs_of = |group: usize| &network.outputs[group * outputs..][..outputs];
        // Two at a time: the CPU cannot foresee how many rows are active, and pays for each such loop.
        while group + 1 < network.groups {
            let [first, second] = hidden_units([rows_of(group), rows_of(group + 1)], active.rows());
            add_logits(&mut logits, &first, outputs_of(group), sides);
            add_logits(&mut logits, &second, outputs_of(group + 1), sides);
            group += 2;
        }
        if group < network.groups {
            let [last] = hidden_units([rows_of(group)], active.rows());
            add_logits(&mut logits, &last, outputs_of(group), sides);
        }
        Chances::from_logits(&logits[..self.inputs.game.sides()])
    }
}

#[inline(always)]
fn hidden_units<const GROUPS: usize>(rows: [&[Group]; GROUPS], active: &[u16]) -> [Group; GROUPS] {
    let mut groups = [Group([0; GROUP]); GROUPS];
    for &row in active {
        for (units, rows) in groups.iter_mut().zip(rows) {
            for (unit, weight) in units.0.iter_mut().zip(&rows[usize::from(row)].0) {
                *unit = unit.saturating_add(*weight);
            }
        }
    }
    for units in &mut groups {
        for unit in &mut units.0 {
            // Widened to 14 bits, so that the high half of the square has `HIDDEN_BITS`.
            let wide = i32::from((*unit).clamp(0, ROW_UNIT) << 3);
            *unit = ((wide * wide) >> 16) as i16;
        }
    }
    groups
}

#[inline(always)]
fn add_logits(
    logits: &mut [i32; MAX_ARMS],
    hidden: &Group,
    outputs: &[Group],
    sides: &[(usize, usize)],
) {
    for &(side, output) in sides {
        logits[side] += dot(hidden, &outputs[output]) >> HIDDEN_BITS;
    }
}

#[inline(always)]
fn dot(hidden: &Group, weights: &Group) -> i32 {
    let mut sum = 0_i32;
    for (unit, weight) in hidden.0.iter().zip(&weights.0) {
        sum = sum.wrapping_add(i32::from(*unit) * i32::from(*weight));
    }
    sum
}
