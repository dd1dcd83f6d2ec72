//! A tuning for people: what it gained in its trial.

use super::layout::{aligned, grouped, percent};
use super::{display, interval};
use crate::lab::{Trial, TuneResult};

display!(TuneResult => |it| match &it.trial {
    Some(trial) => verdict(trial),
    None => format!("After {} generations the search stood at {}.", it.generations.len(), it.spec),
});

fn verdict(trial: &Trial) -> String {
    let mut rows = vec![["", "win rate", "95% interval"].map(String::from).to_vec()];
    for (name, rate) in [("start", trial.start), ("tuned", trial.tuned)] {
        rows.push(vec![name.to_owned(), percent(rate.value), interval(rate.low, rate.high)]);
    }
    let [gain, low, high] =
        [trial.gain.value, trial.gain.low, trial.gain.high].map(|it| 100.0 * it);
    let mut doubt = match (low > 0.0, high < 0.0) {
        (true, _) => String::new(),
        (_, true) => " It is worse: keep the start, or tune with more games.".to_owned(),
        _ => " That does not show it to be better.".to_owned(),
    };
    if trial.cut_short > 0 {
        doubt += &format!(
            "\n{} games of this trial were unfinished or forfeited.",
            grouped(trial.cut_short)
        );
    }
    format!(
        "{}\n\nTuning gained {gain:.2} points, 95% interval {low:.2} to {high:.2}, in {} games each on the fresh seed {}.{doubt}",
        aligned(&rows, 1),
        grouped(trial.games),
        trial.seed
    )
}
