//! When a cell has played enough.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Tally;
use crate::error::{Result, ensure};
use crate::stats::{Hypotheses, Stopping};

pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;
pub(crate) const PRECISIONS: RangeInclusive<f64> = 0.000_01..=0.25;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stop {
    #[serde(rename = "most_blocks")]
    pub max_blocks: u64,
    #[serde(rename = "stop")]
    pub until: Until,
}

/// What ends a cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Until {
    #[serde(rename = "Never")]
    LastBlock,
    /// No interval reaches further than this from its rate.
    Precision(f64),
    /// The test has a verdict on the first entrant.
    Test(Hypotheses),
}

impl Until {
    pub fn stopping(self) -> Stopping {
        if matches!(self, Self::Test(_)) { Stopping::Anytime } else { Stopping::Planned }
    }

    pub fn precision(precision: Option<f64>) -> Result<Self> {
        let Some(margin) = precision else { return Ok(Self::LastBlock) };
        ensure!(in "precision", PRECISIONS.contains(&margin), "`{margin}` is out of range: use 0.00001 to 0.25, which is 0.001% to 25%");
        Ok(Self::Precision(margin))
    }
}

impl Stop {
    /// Whether the rule for stopping is tried after this many blocks. That depends on nothing else,
    /// so neither threads nor a break can move the end.
    pub fn looks_after(&self, blocks: u64) -> bool {
        /// Looks thin out as a run grows, and then cost it under 2 blocks in this many.
        const LOOKS_PER_DOUBLING: u64 = 512;
        self.until != Until::LastBlock
            && blocks.is_multiple_of((blocks / LOOKS_PER_DOUBLING).next_power_of_two())
    }
}

/// How far the widest interval reaches from its rate.
pub(super) fn margin(tally: &Tally, by_seat: bool) -> f64 {
    let sides = tally.entrants.len();
    let rows = (0..sides).flat_map(|entrant| {
        (0..if by_seat { sides } else { 1 }).map(move |side| (entrant, by_seat.then_some(side)))
    });
    rows.map(|(entrant, side)| tally.rate(entrant, side, Stopping::Planned))
        .map(|rate| (rate.high - rate.value).max(rate.value - rate.low))
        .fold(0.0, f64::max)
}
