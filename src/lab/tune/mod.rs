//! Searches a strategy's parameters by CMA-ES. `docs/tuning.md` has the method.

mod history;
mod result;
mod search;
mod space;
mod trial;

use std::ops::RangeInclusive;
use std::path::PathBuf;

pub(crate) use history::History;
pub use result::{Generation, TuneResult};
pub use trial::Trial;

use super::files::{Files, Outputs};
use super::starter::check_formula_name;
use super::{Conditions, Options, Played, resume};
use crate::error::bad_input;
use crate::strategy::formula;
use crate::system::files::write_whole;
use search::Search;

/// Searches a strategy's parameters for the most wins.
///
/// ```
/// use aggravation::lab::{Options, Tune};
///
/// let mut tune = Tune::new("shortcut:love=-20");
/// (tune.games, tune.generations) = (100_000, 5);
/// tune.bound.push(("love".into(), -20.0..=60.0));
///
/// let results = tune.play(&Options::default())?;
/// assert!(results.spec.starts_with("shortcut:love=") && results.generations.len() == 5);
/// assert!(results.trial.as_ref().is_some_and(|trial| trial.gain.low > 0.0));
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tune {
    /// The strategy, with the values to start from.
    pub strategy: String,
    /// Its opponents. By default `greedy`.
    pub against: String,
    /// The rules, the table and the dice.
    pub conditions: Conditions,
    /// In all, a tenth of them for the final trial. By default two million.
    pub games: u64,
    /// How many generations share those games. By default 50.
    pub generations: usize,
    /// Parameters to leave out of the search, each with any value, as a spec would give it.
    pub fix: Vec<(String, Option<String>)>,
    /// Parameters to search within these bounds, also ones that buy strength with time.
    pub bound: Vec<(String, RangeInclusive<f64>)>,
    /// Whether every searched parameter starts at 0, or as near as its bounds allow.
    pub from_zero: bool,
    /// How widely the first generation looks, as a share of each range. By default 0.1.
    pub step: f64,
    /// For a formula: a file for its text with the tuned values as the defaults.
    pub save: Option<PathBuf>,
}

impl Tune {
    /// With the defaults of `sim tune`.
    pub fn new(strategy: &str) -> Self {
        let (strategy, against) = (strategy.to_owned(), "greedy".to_owned());
        let ((conditions, fix, bound, from_zero), games) = (Default::default(), 2_000_000);
        Self {
            strategy,
            against,
            conditions,
            games,
            generations: 50,
            fix,
            bound,
            from_zero,
            step: 0.1,
            save: None,
        }
    }

    /// Searches, and then tries the result against the start on fresh dice.
    pub fn play(&self, options: &Options) -> Played<TuneResult> {
        let bots = options.all_bots();
        let work = resume::work(options, |work| {
            Ok(Search::new(self, &bots, &work)?.settings().fingerprint())
        })?;
        Files::check("csv", options, &work)?;
        let search = Search::new(self, &bots, &work)?;
        let formula = search.space.start.bot.formula();
        if let Some(path) = &self.save {
            formula.ok_or_else(|| {
                bad_input!("only a formula can be saved: leave it out, or begin one with `sim new`")
                    .in_setting("save")
            })?;
            check_formula_name(path).map_err(|error| error.in_setting("save"))?;
        }
        let title = format!("tune-{}", search.space.start.label);
        let fingerprint = search.settings().fingerprint();
        let outputs = Outputs {
            title: &title,
            extension: "csv",
            fingerprint: Some(&fingerprint),
            second: self.save.as_deref().map(|path| (path, formula::EXTENSION)),
            ..Outputs::default()
        };
        let mut files = Files::claim(outputs, options, &work)?;
        let mut result = TuneResult { spec: String::new(), generations: Vec::new(), trial: None };
        let ended = match search.run(&mut files, &mut result) {
            Err(error) if result.generations.is_empty() => return Err(error.into()),
            ended => ended,
        };
        let ended = ended.and_then(|tuned| match files.second.as_ref().zip(formula) {
            Some((path, formula)) => {
                let done = if path.exists() { "replaces" } else { "is saved as" };
                write_whole(path, formula.text_with(&tuned).as_bytes())
                    .map(|()| work.note(format!("the tuned formula {done} `{}`", path.display())))
            }
            None => Ok(()),
        });
        if ended.is_err() {
            let (done, all) = (result.generations.len(), self.generations);
            files.checkpoint.note_shortfall(
                format!("the history is partial: {done} of {all} generations"),
                &work,
            );
        }
        let rows = result.history(&search.heading);
        files.finish(result, rows, ended)
    }
}
