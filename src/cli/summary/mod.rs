//! Results for people: short tables, and sentences that say what they show.

mod experiment;
mod league;
mod run;

use std::time::Duration;

pub(super) use experiment::forecast;

use super::layout::percent;
use crate::study::{Form, Ledger};

/// A difference whose corrected p-value is below this is called real.
const SIGNIFICANCE: f64 = 0.05;

/// `time_per_decision` is by bot, for a league that was measured on this machine.
pub(super) fn of(ledger: &Ledger, time_per_decision: &[Duration]) -> String {
    let summary = match &ledger.form {
        Form::Run => run::summary(&ledger.cells[0]),
        Form::Experiment => experiment::summary(&ledger.cells),
        Form::League(roster) => league::summary(roster, &ledger.cells, time_per_decision),
    };
    match ledger.shard {
        Some(shard) => {
            format!("{summary}\nThis is shard {shard} alone: `sim merge` joins them all.")
        }
        None => summary,
    }
}

pub(super) fn interval(low: f64, high: f64) -> String {
    format!("{} to {}", percent(low), percent(high))
}
