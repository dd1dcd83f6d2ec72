//! One run for people: a short table, and a sentence that says who is stronger.

use super::layout::{aligned, grouped, percent};
use super::{SIGNIFICANCE, forfeits, interval, told_apart, widened};
use crate::lab::study::{Cell, Standing, Tally, Until};
use crate::stats::{Hypotheses, Verdict, elo, holm};

pub(super) fn summary(cell: &Cell) -> String {
    let tally = &cell.counts.tallies[0];
    let standings = Standing::by_entrant(&cell.headings[0], tally);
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
    lines.extend(cell.by_seat.then(|| seat_values(&cell.standings(0), &cell.headings[0].arms)));
    lines.extend(caveats(cell));
    format!("{}\n\n{}", table(&cell.standings(0)), lines.join("\n"))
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
                standings.iter().map(|it| (&it.strategy, &it.spec)),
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
    let (standings, mut lines) =
        (Standing::by_entrant(&cell.headings[0], &cell.counts.tallies[0]), Vec::new());
    if matches!(cell.stop.until, Until::Precision(margin) if cell.margin() > margin) {
        lines.push(format!(
            "The precision is not reached: intervals reach ±{}.",
            percent(cell.margin())
        ));
    }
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

fn test_verdict(
    standings: &[Standing],
    test: &Hypotheses,
    (llr, verdict): (f64, Option<Verdict>),
) -> String {
    let [h0, h1] = test
        .rates
        .map(|rate| format!("{:+.1} Elo ({})", elo(rate, standings.len()) + 0.0, percent(rate)));
    let ((low, high), name) = (test.bounds(), &standings[0].strategy);
    // Bounds below par ask whether it is not much worse.
    let claim = if test.rates[1] > standings[0].fair_share { "better" } else { "good enough" };
    let answer = match verdict {
        Some(Verdict::Better) => format!("{name} is {claim}: the test accepts {h1} over {h0}"),
        Some(Verdict::NotBetter) => {
            // H0 may itself be a lead.
            let extent =
                if test.rates[0] > standings[0].fair_share + 1e-9 { " by that much" } else { "" };
            format!("{name} is not {claim}{extent}: the test accepts {h0} over {h1}")
        }
        None if llr <= low => {
            "The test is undecided: unfinished games count as losses in it, so raise max_rolls"
                .to_owned()
        }
        None => format!("The test is undecided between {h0} and {h1}"),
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
