//! Results for people: short tables, and sentences that say what they show.

mod analysis;
#[cfg(feature = "tune")]
mod discovery;
mod experiment;
pub(crate) mod layout;
mod league;
mod loss;
mod play;
mod run;
#[cfg(feature = "tune")]
mod tuning;

pub use play::PlayView;

use std::collections::BTreeMap;

use crate::lab::study::{Cell, Study};
use crate::lab::{ExperimentResult, LeagueResult, MergeResult, RunResult, SprtResult};
use crate::stats::SIGNIFICANCE;
use crate::strategy::FaultKind;
use layout::{grouped, percent};

/// Lets a result print as its summary.
macro_rules! display {
    ($($result:ty => $summary:expr),* $(,)?) => {$(
        impl std::fmt::Display for $result {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                let summary: fn(&Self) -> String = $summary;
                out.write_str(&summary(self))
            }
        }
    )*};
}
use display;

display! {
    RunResult => |it| of_shard(&it.study, run::summary(&it.study.cells[0])),
    SprtResult => |it| run::summary(&it.study.cells[0]),
    LeagueResult => |it| of_shard(&it.study, league::summary(it)),
    ExperimentResult => |it| of_shard(&it.study, experiment::summary(&it.study.cells)),
    MergeResult => |it| match it {
        MergeResult::Run(result) => result.to_string(),
        MergeResult::League(result) => result.to_string(),
        MergeResult::Experiment(result) => result.to_string(),
    },
}

/// Says how many games each entrant forfeited in these cells, and what for.
fn forfeits<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Vec<String> {
    let mut found = BTreeMap::<&str, (u64, BTreeMap<FaultKind, u64>)>::new();
    let tables = cells.into_iter().flat_map(|cell| cell.headings.iter().zip(&cell.counts.tallies));
    for (label, entrant) in
        tables.flat_map(|(heading, tally)| heading.labels.iter().zip(&tally.entrants))
    {
        let (all, by_kind) = found.entry(label).or_default();
        *all += entrant.by_side.iter().map(|sums| sums.faults).sum::<u64>();
        entrant
            .faults_by_kind
            .iter()
            .for_each(|(&kind, count)| *by_kind.entry(kind).or_default() += count);
    }
    let line = |(label, (all, by_kind)): (&str, (u64, BTreeMap<FaultKind, u64>))| {
        let mut kinds: Vec<String> =
            by_kind.iter().map(|(kind, &count)| format!("{} {kind}", grouped(count))).collect();
        let untold = all.saturating_sub(by_kind.values().sum());
        kinds.extend((untold > 0).then(|| format!("{} of unrecorded kind", grouped(untold))));
        format!("{label} forfeited {} games: {}.", grouped(all), kinds.join(", "))
    };
    found.into_iter().filter(|(_, (all, _))| *all > 0).map(line).collect()
}

/// That the adjustment for luck has done harm. `saving` is below 1.
fn widened(what: &str, saving: f64) -> String {
    format!(
        "Taking luck out made {what} wider: the plain rates need only {saving:.2} times the games. The judge counts on chances that a weak bot never uses."
    )
}

fn of_shard(study: &Study, summary: String) -> String {
    match study.shard {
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
    all: impl Iterator<Item = (&'a str, &'a str)>,
) -> String {
    let name = |label: &str| label.split('#').next().unwrap_or_default().to_owned();
    let namesakes: Vec<&str> =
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
