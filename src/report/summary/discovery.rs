//! A discovery for people: its terms, and how the formula did in its trial.

use super::display;
use super::layout::{aligned, grouped, printable};
use super::tuning::{cut_short, rates};
use crate::lab::{DiscoverResult, Trial};
use crate::store::sheet::{MILLION, Unit};

display!(DiscoverResult => |it| match &it.trial {
    Some(trial) => terms(it) + "\n\n" + &verdict(trial, &it.labels),
    None => terms(it),
});

fn terms(result: &DiscoverResult) -> String {
    let loss = |loss: f64| Unit::Loss.show(MILLION * loss);
    let mut rows = vec![["term", "loss", "weight"].map(String::from).to_vec()];
    let mut meanings = vec!["for"];
    if let Some(start) = result.start_loss {
        rows.push(vec!["(none added)".to_owned(), loss(start)]);
        meanings.push("");
    }
    for term in &result.terms {
        rows.push(vec![term.name.clone(), loss(term.loss), term.weight.to_string()]);
        meanings.push(&term.meaning);
    }
    let table = aligned(&rows, 1);
    let line = |(numbers, meaning)| format!("{numbers}  {meaning}").trim_end().to_owned();
    let lines: Vec<String> = table.lines().zip(meanings).map(line).collect();
    format!(
        "{}\n\nEach loss is that of the terms down to its row, in millionths of a win for one decision. It was measured on {} decisions that were not fitted.",
        lines.join("\n"),
        grouped(result.decisions)
    )
}

/// The first label is that of the start, and the others are those of the opponents.
fn verdict(trial: &Trial, labels: &[String]) -> String {
    let start = printable(&labels[0]);
    let opponents = printable(&labels[1..].join(", "));
    let [gain, low, high] =
        [trial.gain.value, trial.gain.low, trial.gain.high].map(|it| 100.0 * it);
    let doubt = match (trial.is_kept, low > 0.0) {
        (true, true) => String::new(),
        (true, false) => format!("\nThe trial does not show it to be better than {start}."),
        (false, _) => format!("\nSo the terms are not added, and the result is {start} as it was."),
    };
    format!(
        "{}\n\nThe formula gained {gain:.2} points on {start}, 95% interval {low:.2} to {high:.2}. Each played {} games against {opponents}, on the fresh seed {}.{doubt}{}",
        rates(trial, [&start, "found"]),
        grouped(trial.games),
        trial.seed,
        cut_short(trial)
    )
}
