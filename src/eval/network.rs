//! A network with one hidden layer, in 16-bit integers.
//!
//! A hidden unit is the sum of the active rows, clamped to 0..1 and squared.

use super::chances::LOGIT_UNIT;
use super::scope::Scope;

/// Hidden units come in groups that fill two AVX-512 registers.
pub(crate) const GROUP: usize = 64;
/// The integer that stands for 1 in a row.
pub(crate) const ROW_UNIT: i16 = 1 << 11;
/// The integer that stands for 1 in an output's weights, whose logits are to base 2.
pub(crate) const OUTPUT_UNIT: i16 = LOGIT_UNIT as i16;
/// Larger output weights could overflow the sum over a group.
pub(crate) const MAX_OUTPUT: i16 = 7 * OUTPUT_UNIT;

/// Aligned, so that no load straddles two cache lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Group(pub [i16; GROUP]);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    pub scope: Scope,
    pub groups: usize,
    /// It is indexed by group, and then by row.
    pub rows: Vec<Group>,
    /// It is indexed by group, and then by output.
    pub outputs: Vec<Group>,
}

impl Network {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn rows_of<const GROUPS: usize>(
        &self,
        groups: [usize; GROUPS],
    ) -> [&[Group]; GROUPS] {
        self.parts(&self.rows, groups)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn outputs_of<const GROUPS: usize>(
        &self,
        groups: [usize; GROUPS],
    ) -> [&[Group]; GROUPS] {
        self.parts(&self.outputs, groups)
    }

    #[cfg_attr(optimised, inline(always))]
    fn parts<'a, const GROUPS: usize>(
        &self,
        layer: &'a [Group],
        groups: [usize; GROUPS],
    ) -> [&'a [Group]; GROUPS] {
        let size = layer.len() / self.groups;
        let mut parts = [layer; GROUPS];
        for (part, group) in parts.iter_mut().zip(groups) {
            *part = &layer[group * size..][..size];
        }
        parts
    }
}
