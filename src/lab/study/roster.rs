//! Who plays in a league, as its checkpoint says it.

use serde::{Deserialize, Serialize};

use super::Cell;
use crate::lab::Cost;

pub(crate) const MAX_BOTS: usize = 100;

/// Who plays in a league, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Roster {
    pub bots: Vec<Member>,
    pub schedule: Schedule,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub label: String,
    pub spec: String,
    /// The positions that its evaluator judges for one decision.
    pub evaluations: f64,
    /// Formats 1 and 2 did not have it.
    #[serde(default)]
    pub cost: Cost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Schedule {
    /// For each cell and entrant, this has the number of the bot.
    AllPlayAll(Vec<Vec<usize>>),
    /// One cell, with a table for each bot.
    Field,
}

impl Roster {
    /// Whether a stored roster can be that of these cells.
    pub(super) fn fits(&self, cells: &[Cell]) -> bool {
        let sides = cells[0].headings[0].sides();
        let seats_fit = |(seats, cell): (&Vec<usize>, &Cell)| {
            seats.len() == sides
                && cell.headings[0].sides() == sides
                && seats.iter().all(|&bot| bot < self.bots.len())
        };
        (2..=MAX_BOTS).contains(&self.bots.len())
            && match &self.schedule {
                Schedule::AllPlayAll(tables) => {
                    tables.len() == cells.len() && tables.iter().zip(cells).all(seats_fit)
                }
                Schedule::Field => cells[0].headings.len() == self.bots.len(),
            }
    }
}
