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
pub(crate) fn of(ledger: &Ledger, time_per_decision: &[Duration]) -> String {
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

/// A label, and where others share its name, the parameters that set it apart: `mcts#2 (budget=256)`.
pub(super) fn told_apart<'a>(
    label: &str,
    spec: &str,
    all: impl Iterator<Item = (&'a String, &'a String)>,
) -> String {
    let name = |label: &str| label.split('#').next().unwrap_or_default().to_owned();
    let namesakes: Vec<&String> =
        all.filter(|(other, _)| name(other) == name(label)).map(|it| it.1).collect();
    let differs = |&(place, setting): &(usize, &str)| {
        namesakes.iter().any(|other| other.split([':', '+']).nth(place) != Some(setting))
    };
    let mut settings: Vec<&str> =
        spec.split([':', '+']).enumerate().filter(differs).map(|it| it.1).collect();
    settings.dedup();
    match settings.len() {
        1..=3 => format!("{label} ({})", settings.join(", ")),
        _ => label.to_owned(),
    }
}
