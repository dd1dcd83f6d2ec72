//! What a sequential test has shown so far.

use super::{Cell, Tally, Until};
use crate::stats::{Hypotheses, Verdict};

#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence {
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    pub verdict: Option<Verdict>,
    /// Why there is no verdict, although the ratio has crossed a bound.
    pub objection: Option<Objection>,
}

/// Something other than the strategies' play that may have decided a test.
#[derive(Clone, Copy)]
pub(crate) enum Objection {
    Unfinished,
    Forfeits,
    /// All entrants are the same strategy, so a lead is chance.
    Copies,
}

impl Cell {
    /// `None` unless the cell is a sequential test.
    pub fn evidence(&self) -> Option<Evidence> {
        let Until::Test(test) = &self.stop.until else { return None };
        let tally = &self.counts.tallies[0];
        let specs = &self.headings[0].specs;
        let llr = tally.llr(test);
        let reached = test.verdict(llr);
        let are_copies = specs.iter().all(|spec| *spec == specs[0]);
        let objection = match reached {
            Some(Verdict::Better) if are_copies && !test.allows_trailing(specs.len()) => {
                Some(Objection::Copies)
            }
            Some(verdict) => objection(verdict, test, tally),
            None => None,
        };
        Some(Evidence { llr, verdict: reached.filter(|_| objection.is_none()), objection })
    }
}

/// A verdict must not change if the games that were not played out had gone the other way.
fn objection(verdict: Verdict, test: &Hypotheses, tally: &Tally) -> Option<Objection> {
    let games = (tally.blocks() * tally.entrants.len() as u64) as f64;
    let finished = tally.wins.sums.iter().sum::<i128>() as f64;
    let wins = tally.scores().sums[0] as f64 / tally.win() as f64;
    let midpoint = f64::midpoint(test.rates[0], test.rates[1]);
    let own_faults = tally.faults(0) as f64;
    let rivals_faults = tally.rivals_faults(0) as f64;
    match verdict {
        Verdict::Better if rivals_faults > 0.0 && wins - rivals_faults <= midpoint * games => {
            Some(Objection::Forfeits)
        }
        Verdict::NotBetter if finished < games && wins >= midpoint * finished => {
            Some(Objection::Unfinished)
        }
        Verdict::NotBetter if own_faults > 0.0 && wins + own_faults >= midpoint * finished => {
            Some(Objection::Forfeits)
        }
        _ => None,
    }
}
