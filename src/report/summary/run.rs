//! One run for people: a short table, and a sentence that says who is stronger.

use super::layout::{aligned, grouped, percent};
use super::{SIGNIFICANCE, forfeits, interval, told_apart, widened};
use crate::lab::study::{Cell, Evidence, Objection, Standing, Tally, Until};
use crate::lab::{Estimate, Measures};
use crate::stats::{Hypotheses, Verdict, elo, holm};
use crate::store::sheet::{Unit, column};

pub(super) fn summary(cell: &Cell) -> String {
    let tally = &cell.counts.tallies[0];
    let standings = Standing::by_entrant(&cell.headings[0], tally, cell.stop.until.stopping());
    let finding = match (cell.stop.until, cell.evidence()) {
        (Until::Test(test), Some(evidence)) => test_verdict(&standings, &test, evidence),
        _ => verdict(&standings, tally),
    };
    let Standing { games, mean_rolls, .. } = standings[0];
    let mut lines =
        vec![format!("{finding} in {} games of {mean_rolls:.1} rolls on average.", grouped(games))];
    lines.extend(tally.saving().filter(|&saving| saving >= 1.0).map(|saving| {
        format!("Luck is taken out of the rates. Without that, the first interval would need {saving:.1} times the games.")
    }));
    if cell.evidence().is_some() {
        lines.push("The intervals hold wherever a test stops. The rates lean towards its verdict, so quote them from a run.".to_owned());
    }
    lines.extend(cell.by_seat.then(|| seat_values(&cell.standings(0), &cell.headings[0].arms)));
    lines.extend(caveats(cell));
    let mut parts = vec![table(&cell.standings(0))];
    parts.extend(cell.measures(0).as_ref().map(measures));
    parts.push(lines.join("\n"));
    parts.join("\n\n")
}

fn measures(measures: &Measures) -> String {
    const MEANINGS: [&str; 6] =
        ["in rolls", "of all rolls", "of all rolls", "at a decision", "in a game", "of the wins"];
    let mut rows = vec![["measure", "", "value", "95% interval"].map(String::from).to_vec()];
    for (index, estimate) in measures.all().into_iter().enumerate() {
        let show = |value| Unit::of(column::MEASURES[index][0]).show(value);
        let mut row = vec![column::MEASURE_NAMES[index].to_owned(), MEANINGS[index].to_owned()];
        if let Some(Estimate { value, low, high }) = estimate {
            row.extend([show(value), format!("{} to {}", show(low), show(high))]);
        }
        rows.push(row);
    }
    aligned(&rows, 2)
}

fn table(standings: &[Standing]) -> String {
    let by_seat = standings.iter().any(|standing| standing.arm.is_some());
    let header = ["strategy", "arm", "wins", "win rate", "95% interval", "captures", "shortcuts"]
        .map(String::from);
    let row = |standing: &Standing| {
        [
            told_apart(
                &standing.strategy,
                &standing.spec,
                standings.iter().map(|it| (&*it.strategy, &*it.spec)),
            ),
            standing.arm.unwrap_or_default().to_string(),
            grouped(standing.wins),
            percent(standing.win_rate),
            interval(standing.ci_low, standing.ci_high),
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

/// The mean of the entrants' margins is exact for copies of one bot, and else on the safe side.
fn seat_values(by_seat: &[Standing], arms: &[usize]) -> String {
    let value = |&arm: &usize| {
        let rows = || by_seat.iter().filter(move |row| row.arm == Some(arm));
        let mean = |of: fn(&Standing) -> f64| rows().map(of).sum::<f64>() / rows().count() as f64;
        let margin = mean(|row| (row.ci_high - row.ci_low) / 2.0);
        format!("arm {arm} {} ± {:.2}", percent(mean(|row| row.win_rate)), 100.0 * margin)
    };
    format!(
        "Whoever sits there, the seats win: {}.",
        arms.iter().map(value).collect::<Vec<_>>().join(", ")
    )
}

/// What a reader must know before trusting the rates.
pub(super) fn caveats(cell: &Cell) -> Vec<String> {
    let standings = Standing::by_entrant(
        &cell.headings[0],
        &cell.counts.tallies[0],
        cell.stop.until.stopping(),
    );
    let mut lines = Vec::new();
    lines.extend(missed_precision(std::slice::from_ref(cell)));
    if standings[0].unfinished > 0 {
        lines.push(format!(
            "{} games reached max_rolls, and count as a win for nobody.",
            grouped(standings[0].unfinished)
        ));
    }
    lines.extend(
        cell.counts.tallies[0]
            .saving()
            .filter(|&saving| saving < 1.0)
            .map(|saving| widened("the first interval", saving)),
    );
    lines.extend(forfeits([cell]));
    lines
}

/// Says so if any of these cells stopped before it had the precision that was asked for.
pub(super) fn missed_precision(cells: &[Cell]) -> Option<String> {
    let has_missed = |cell: &&Cell| matches!(cell.stop.until, Until::Precision(wanted) if cell.margin() > wanted);
    let widest = cells.iter().filter(has_missed).map(Cell::margin).reduce(f64::max)?;
    Some(format!("The precision is not reached: intervals reach ±{}.", percent(widest)))
}

fn test_verdict(standings: &[Standing], test: &Hypotheses, evidence: Evidence) -> String {
    let Evidence { llr, verdict, objection } = evidence;
    let Standing { strategy: name, fair_share, .. } = &standings[0];
    let hypothesis =
        |rate| format!("{:+.1} Elo ({})", elo(rate, standings.len()) + 0.0, percent(rate));
    let [h0, h1] = test.rates.map(hypothesis);
    let (low, high) = test.bounds();
    let answer = match (verdict, objection) {
        (Some(Verdict::Better), _) if test.allows_trailing(standings.len()) => {
            format!("{name} is good enough: the test accepts {h1} over {h0}")
        }
        (Some(Verdict::Better), _) => format!("{name} is better: the test accepts {h1} over {h0}"),
        (Some(Verdict::NotBetter), _) if test.rates[1] <= *fair_share => {
            format!("{name} is not good enough: the test accepts {h0} over {h1}")
        }
        (Some(Verdict::NotBetter), _) => format!(
            "{name} is not better by as much as {h1}: the test accepts {h0} over that. It says nothing of a smaller lead"
        ),
        (None, Some(Objection::Unfinished)) => {
            "The test is undecided: unfinished games count as losses in it, so raise max_rolls"
                .to_owned()
        }
        (None, Some(Objection::Forfeits)) => {
            "The test is undecided: forfeits may have decided it, so mend the bot that makes them"
                .to_owned()
        }
        (None, Some(Objection::Copies)) => {
            "The test is undecided: all entrants are copies of one strategy, so this lead is chance"
                .to_owned()
        }
        (None, None) => format!("The test is undecided between {h0} and {h1}"),
    };
    format!("{answer}.\nThe log-likelihood ratio is {llr:.2}, with bounds {low:.2} and {high:.2},")
}

/// The leader was picked after the fact, so the correction runs over all pairs, not only its own.
fn verdict(standings: &[Standing], tally: &Tally) -> String {
    let count = standings.len();
    let leader = (0..count)
        .rev()
        .max_by(|&a, &b| standings[a].win_rate.total_cmp(&standings[b].win_rate))
        .unwrap_or(0);
    let Standing { strategy: best, spec, win_rate, fair_share, .. } = &standings[leader];
    let pairs: Vec<(usize, usize)> =
        (0..count).flat_map(|first| (0..first).map(move |second| (first, second))).collect();
    let p_value = |&(first, second): &(usize, usize)| tally.p_value(first, second);
    let corrected = holm(&pairs.iter().map(p_value).collect::<Vec<_>>());
    let trails = |other: usize| {
        let pair = (leader.max(other), leader.min(other));
        pairs
            .iter()
            .zip(&corrected)
            .any(|(tested, &p_value)| *tested == pair && p_value < SIGNIFICANCE)
    };
    // Any gap to a copy of the leader is chance.
    let rivals: Vec<usize> = (0..count).filter(|&other| standings[other].spec != *spec).collect();
    let is_beaten = |&other: &usize| trails(other) && tally.leads_without_forfeits(leader, other);
    let (beaten, close): (Vec<usize>, Vec<usize>) = rivals.iter().copied().partition(is_beaten);
    let names = |entrants: &[usize]| {
        let names: Vec<&str> = entrants.iter().map(|&it| &*standings[it].strategy).collect();
        names.join(", ")
    };
    if rivals.is_empty() {
        "This run cannot tell the entrants apart, as they are all copies of one strategy,"
            .to_owned()
    } else if close.is_empty() {
        format!(
            "{best} is stronger than {}: it won {}, with a fair share of {},",
            names(&beaten),
            percent(*win_rate),
            percent(*fair_share)
        )
    } else if !beaten.is_empty() {
        format!(
            "{best} is stronger than {}, but this run cannot tell it from {}",
            names(&beaten),
            names(&close)
        )
    } else if close.iter().any(|&other| trails(other)) {
        "This run cannot tell who plays better: forfeits may have decided it".to_owned()
    } else {
        "This run cannot tell who is stronger: no difference stands out from chance".to_owned()
    }
}
