//! Results for people: short tables, and sentences that say what they show.

mod analysis;
mod experiment;
pub(crate) mod layout;
mod league;
mod run;
#[cfg(feature = "tune")]
mod tuning;

pub(crate) use analysis::{replay_moves, replay_verdict};

use crate::lab::study::Study;
use crate::lab::{ExperimentResult, LeagueResult, MergeResult, RunResult, SprtResult};
use layout::percent;

/// A difference whose corrected p-value is below this is called real.
const SIGNIFICANCE: f64 = 0.05;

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
