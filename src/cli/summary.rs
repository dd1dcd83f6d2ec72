//! A result for people: a short table, and a sentence that says who is stronger.

use super::layout::{aligned, grouped, percent};
use crate::runner::{Standing, Tally};
use crate::stats::holm;

const SIGNIFICANCE: f64 = 0.05;

pub(super) fn table(standings: &[Standing]) -> String {
    let by_seat = standings.iter().any(|standing| standing.arm.is_some());
    let header = ["strategy", "arm", "wins", "win rate", "95% interval", "captures", "shortcuts"]
        .map(String::from);
    let row = |standing: &Standing| {
        [
            standing.strategy.clone(),
            standing.arm.unwrap_or_default().to_string(),
            grouped(standing.wins),
            percent(standing.win_rate),
            format!("{} to {}", percent(standing.ci_low), percent(standing.ci_high)),
            format!("{:.2}", standing.captures),
            format!("{:.2}", standing.shortcuts),
        ]
    };
    let mut rows: Vec<Vec<String>> =
        [header].into_iter().chain(standings.iter().map(row)).map(Vec::from).collect();
    if !by_seat {
        rows.iter_mut().for_each(|row| drop(row.remove(1)));
    }
    aligned(&rows, 1)
}

/// From the standings by entrant.
pub(super) fn conclusion(standings: &[Standing], tally: &Tally) -> String {
    let mut lines = vec![format!(
        "{} in {} games of {:.1} rolls on average.",
        verdict(standings, tally),
        grouped(standings[0].games),
        standings[0].mean_rolls
    )];
    if standings[0].unfinished > 0 {
        lines.push(format!(
            "{} games reached max_rolls, and count as a win for nobody.",
            grouped(standings[0].unfinished)
        ));
    }
    for standing in standings.iter().filter(|standing| standing.faults > 0) {
        lines.push(format!("{} forfeited {} games.", standing.strategy, grouped(standing.faults)));
    }
    lines.join("\n")
}

/// The leader was picked after the fact, so the correction runs over all pairs, not only its own.
fn verdict(standings: &[Standing], tally: &Tally) -> String {
    let count = standings.len();
    let leader = (0..count)
        .rev()
        .max_by(|&a, &b| standings[a].win_rate.total_cmp(&standings[b].win_rate))
        .unwrap_or(0);
    let pairs: Vec<(usize, usize)> =
        (0..count).flat_map(|first| (0..first).map(move |second| (first, second))).collect();
    let p_value = |&(first, second): &(usize, usize)| tally.p_value(first, second);
    let corrected = holm(&pairs.iter().map(p_value).collect::<Vec<_>>());
    let is_beaten = |other: usize| {
        let pair = (leader.max(other), leader.min(other));
        pairs
            .iter()
            .zip(&corrected)
            .any(|(tested, &p_value)| *tested == pair && p_value < SIGNIFICANCE)
    };
    let (beaten, close): (Vec<usize>, Vec<usize>) =
        (0..count).filter(|&other| other != leader).partition(|&other| is_beaten(other));
    let names = |entrants: &[usize]| {
        entrants
            .iter()
            .map(|&entrant| standings[entrant].strategy.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let (best, share) = (&standings[leader].strategy, percent(standings[leader].fair_share));
    match (beaten.is_empty(), close.is_empty()) {
        (_, true) => format!(
            "{best} is stronger than {}: it won {}, with a fair share of {share},",
            names(&beaten),
            percent(standings[leader].win_rate)
        ),
        (true, _) => {
            "This run cannot tell who is stronger: no difference stands out from chance".to_owned()
        }
        _ => format!(
            "{best} is stronger than {}, but this run cannot tell it from {}",
            names(&beaten),
            names(&close)
        ),
    }
}
