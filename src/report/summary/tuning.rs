//! A tuning for people: what it gained in its trial.

use tiny_sort::stable::sort_by;

use super::layout::{aligned, grouped, percent};
use super::{display, interval, widened};
use crate::lab::{Term, Trial, TuneResult};

display!(TuneResult => |it| match &it.trial {
    Some(trial) => terms(&it.terms) + &verdict(trial) + &idle(&it.idle),
    None => format!("After {} generations the search stood at {}.", it.generations.len(), it.spec),
});

fn idle(keys: &[String]) -> String {
    match keys {
        [] => String::new(),
        [key] => format!("\n`{key}` never changed a move, so it keeps its value."),
        _ => format!("\n`{}` never changed a move, so they keep their values.", keys.join("`, `")),
    }
}

/// The most valuable first.
fn terms(terms: &[Term]) -> String {
    if terms.is_empty() {
        return String::new();
    }
    let mut terms = Vec::from_iter(terms);
    let worth = |term: &Term| term.worth.map_or(f64::MIN, |it| it.value);
    sort_by(&mut terms, |a, b| worth(b).total_cmp(&worth(a)));
    let mut rows = vec![
        ["parameter", "tuned", "points lost at zero", "95% interval"].map(String::from).to_vec(),
    ];
    for Term { key, tuned, worth, .. } in terms {
        let points = worth
            .map(|it| it.map(|rate| 100.0 * rate))
            .map(|it| [format!("{:.2}", it.value), format!("{:.2} to {:.2}", it.low, it.high)]);
        rows.push(
            [key.clone(), tuned.to_string()]
                .into_iter()
                .chain(points.into_iter().flatten())
                .collect(),
        );
    }
    aligned(&rows, 1) + "\n\n"
}

/// A table of the start's win rate and that of what was found, under these names.
pub(super) fn rates(trial: &Trial, names: [&str; 2]) -> String {
    let mut rows = vec![["", "win rate", "95% interval"].map(String::from).to_vec()];
    for (name, rate) in names.into_iter().zip([trial.start, trial.tuned]) {
        rows.push(vec![name.to_owned(), percent(rate.value), interval(rate.low, rate.high)]);
    }
    aligned(&rows, 1)
}

/// A further line, if any games were not played to their end.
pub(super) fn cut_short(trial: &Trial) -> String {
    match trial.cut_short {
        0 => String::new(),
        games => format!("\n{} games of this trial were unfinished or forfeited.", grouped(games)),
    }
}

fn verdict(trial: &Trial) -> String {
    let [gain, low, high] =
        [trial.gain.value, trial.gain.low, trial.gain.high].map(|it| 100.0 * it);
    let mut doubt = match (trial.favours_tuned(), low > 0.0) {
        (true, true) => "\nSo the result has the tuned values.".to_owned(),
        (true, false) => {
            "\nSo the result has the tuned values, but the trial does not show them to be better."
                .to_owned()
        }
        (false, _) => format!("\nSo the result is the start. The search had found {}.", trial.spec),
    };
    match trial.saving {
        Some(saving) if saving < 1.0 => doubt += &format!("\n{}", widened("its interval", saving)),
        Some(saving) => {
            doubt += &format!(
                "\nLuck is taken out. Without that, the gain would need {saving:.1} times the games."
            )
        }
        None => {}
    }
    doubt += &cut_short(trial);
    format!(
        "{}\n\nTuning gained {gain:.2} points, 95% interval {low:.2} to {high:.2}, in {} games each on the fresh seed {}.{doubt}",
        rates(trial, ["start", "tuned"]),
        grouped(trial.games),
        trial.seed
    )
}
