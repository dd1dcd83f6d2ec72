//! What one decision costs an entrant: a count of its work, and its CPU time.

mod effort;
mod ledger;
mod timing;

use serde::{Deserialize, Serialize};

pub(super) use effort::evaluations;
pub(crate) use ledger::Ledger;
pub(super) use timing::{Care, time};

use crate::store::sheet::{Row, column};

/// What one decision costs an entrant, on average.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// The positions that it evaluates or the moves that it scores, plus the moves that it simulates. It is
    /// the same on any machine, and `None` for a bot that does not [say](crate::strategy::Effort).
    pub effort: Option<f64>,
    /// The CPU time on one core, if the request asked for timing.
    pub microseconds: Option<f64>,
}

impl Cost {
    /// Takes from another shard what this one lacks.
    pub(super) fn complete_from(&mut self, other: &Self) {
        self.effort = self.effort.or(other.effort);
        self.microseconds = self.microseconds.or(other.microseconds);
    }

    pub(super) fn cells(&self) -> Row {
        let row = Row::default().with(column::EFFORT, self.effort);
        match self.microseconds {
            Some(time) => row.with(column::MICROSECONDS, time),
            None => row,
        }
    }
}
