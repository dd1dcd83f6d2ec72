//! When a cell has played enough.

use serde::{Deserialize, Serialize};

use crate::runner::Tally;
use crate::stats::Sprt;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub most_blocks: u64,
    pub stop: Stop,
}

/// What ends a cell before its last block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stop {
    #[default]
    Never,
    /// No interval reaches further than this from its rate.
    Precision(f64),
    /// The test has a verdict on the first entrant.
    Test(Sprt),
}

impl Goal {
    /// Whether the rule for stopping is tried after this many blocks. That depends on nothing else,
    /// so neither threads nor a break can move the end.
    pub fn looks_after(&self, blocks: u64) -> bool {
        /// Looks thin out as a run grows, and then cost it under 2 blocks in this many.
        const LOOKS_PER_DOUBLING: u64 = 512;
        self.stop != Stop::Never
            && blocks.is_multiple_of((blocks / LOOKS_PER_DOUBLING).next_power_of_two())
    }
}

/// How far the widest interval reaches from its rate.
pub(super) fn margin(tally: &Tally, by_seat: bool) -> f64 {
    let sides = tally.entrants.len();
    let rows = (0..sides).flat_map(|entrant| {
        (0..if by_seat { sides } else { 1 }).map(move |side| (entrant, by_seat.then_some(side)))
    });
    rows.map(|(entrant, side)| tally.rate(entrant, side))
        .map(|rate| (rate.high - rate.value).max(rate.value - rate.low))
        .fold(0.0, f64::max)
}

/// The log-likelihood ratio for the first entrant.
pub(super) fn llr(test: &Sprt, tally: &Tally) -> f64 {
    test.llr(&tally.entrants[0].blocks_by_wins)
}

/// Whether games that nobody won may be all that keeps the first entrant from passing.
pub(super) fn is_muddied(test: &Sprt, tally: &Tally) -> bool {
    let (won, games) =
        (tally.wins.sums.iter().sum::<i128>(), tally.blocks() * tally.entrants.len() as u64);
    won < games.into()
        && tally.wins.sums[0] as f64 >= f64::midpoint(test.rates[0], test.rates[1]) * won as f64
}
