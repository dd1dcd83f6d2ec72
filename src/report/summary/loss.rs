//! Losses for people: each bot's, and its costliest kinds of mistake.

use super::layout::{aligned, grouped, percent};
use super::{display, told_apart};
use crate::analysis::LossResult;
use crate::lab::study::Heading;
use crate::stats::Estimate;
use crate::store::sheet::MILLION;

/// The CSV has the rest.
const MAX_KINDS: usize = 10;

display!(LossResult => |it| {
    let kinds = it.by_kind.then(|| kinds(it)).into_iter().flatten();
    kinds.chain([losses(it)]).collect::<Vec<_>>().join("\n\n")
});

fn kinds(LossResult { bots, game, .. }: &LossResult) -> Vec<String> {
    let header = ["played", "better", "worst case", "mistakes", "loss per game", "share"];
    let tables = bots
        .iter()
        .filter(|(_, it)| it.too_strong.is_none() && !it.by_kind().is_empty())
        .map(|(heading, losses)| {
            let mut rows = vec![header.map(String::from).to_vec()];
            for ([played, better], mistakes, loss, share) in
                losses.by_kind().into_iter().take(MAX_KINDS)
            {
                let worst = mistakes.examples[0];
                let [mv, best] = worst.moves.map(|mv| game.move_text(mv));
                let roll = worst.roll.map_or(String::new(), |roll| format!(" rolls {roll}"));
                let case =
                    format!("{}{roll}: {mv}, not {best}", game.position_text(&worst.position));
                rows.push(vec![
                    played.into(),
                    better.into(),
                    case,
                    grouped(mistakes.count),
                    format!("{:.0}", loss.value * MILLION),
                    percent(share),
                ]);
            }
            format!("The costliest mistakes of {}\n{}", heading.labels[0], aligned(&rows, 3))
        });
    tables.collect()
}

fn losses(LossResult { bots, opponent, judge, .. }: &LossResult) -> String {
    let header = ["strategy", "decisions", "loss per decision", "loss per game", "not best"];
    let cell = |Estimate { value, low, high }, show: fn(f64) -> String| {
        format!("{} ({} to {})", show(value), show(low), show(high))
    };
    let mut rows = vec![header.map(String::from).to_vec()];
    let mut notes = format!(
        "Losses are in millionths of a win, with 95% intervals, from {} games each against {opponent}.",
        grouped(bots[0].1.games())
    );
    if !judge.is_exact() {
        notes += &format!(
            "\nThey are the opinion of {}, which looks one roll ahead. It misses some mistakes, and ranks only bots that are clearly weaker than itself.",
            judge.name
        );
    }
    for (Heading { labels, specs, .. }, losses) in bots {
        let all = bots.iter().map(|(it, _)| (&it.labels[0], &it.specs[0]));
        let mut row = vec![told_apart(&labels[0], &specs[0], all), grouped(losses.decisions())];
        if let Some(standing) = losses.too_strong {
            let Estimate { value, low, high } = standing.lead.map(|lead| 100.0 * lead);
            row.push("no rank".to_owned());
            notes += &format!(
                "\n{} gets no rank, as it may be as strong as the judge: its win rate less the judge's is {value:+.1} points ({low:+.1} to {high:+.1}).",
                row[0]
            );
        } else {
            row.push(cell(losses.per_decision(), |loss| format!("{:.1}", loss * MILLION)));
            row.push(cell(losses.per_game(), |loss| format!("{:.0}", loss * MILLION)));
            row.push(cell(losses.mistake_rate(), percent));
        }
        rows.push(row);
        let cut_short = losses.unfinished + losses.faults.iter().sum::<u64>();
        if cut_short > 0 {
            notes += &format!(
                "\n{} games of {} ended early, by max_rolls or a forfeit: only the moves made count.",
                grouped(cut_short),
                labels[0]
            );
        }
    }
    if bots.iter().any(|(_, losses)| losses.too_strong.is_some()) {
        notes += "\nCompare such bots in real games, by a league or a test with luck taken out.";
    }
    format!("{}\n\n{notes}", aligned(&rows, 1))
}
