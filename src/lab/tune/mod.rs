//! Searches a strategy's parameters by CMA-ES. `docs/tuning.md` has the method.

mod fit;
mod history;
mod idle;
mod job;
mod result;
mod rows;
mod search;
mod space;
mod terms;
mod tuning;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

pub(crate) use history::History;
pub use result::{Generation, Number, TuneResult};
pub use terms::Term;

use super::driver::{Content, Driver};
use super::starter::check_formula_name;
use super::{Conditions, Options, Played, Trial, parse};
use crate::error::{Error, Result, ensure};
use crate::strategy::{Catalogue, formula};
use job::TuningJob;
use tuning::Tuning;

/// What a tuning makes better. It is parsed from `wins` or `loss`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The win rate in real games.
    #[default]
    Wins,
    /// The chance that is given away on a fixed set of decisions, by a judge. It has no noise, and so
    /// takes seconds.
    Loss,
}

impl FromStr for Objective {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(if parse::is_second(text, ["wins", "loss"])? { Self::Loss } else { Self::Wins })
    }
}

/// Searches a strategy's parameters for the most wins, or the least loss.
///
/// ```
/// use aggravation::lab::{Options, Tune};
///
/// let mut tune = Tune::new("shortcut:love=-20");
/// tune.games = Some(100_000);
/// tune.generations = 5;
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
    /// What is made better.
    pub objective: Objective,
    /// It counts all games. Tuning by wins plays two million by default, and gives a tenth to the final trial.
    /// Tuning by loss plays 400,000, all in the trial.
    pub games: Option<u64>,
    /// There are 50 by default. A fit may settle sooner.
    pub generations: usize,
    /// This is the judge when tuning by loss. By default it is `perfect` where the game can be solved, and
    /// otherwise `auto`.
    pub eval: Option<String>,
    /// Tuning by loss judges this many decisions. The default is 200,000, or 50,000 if every candidate
    /// must be asked.
    pub decisions: Option<u64>,
    /// The evaluator that takes each roll's luck out of all games' scores, such as `auto`.
    pub luck: Option<String>,
    /// If it names any: the parameters to search, besides those with a bound.
    pub only: Vec<String>,
    /// Parameters to leave out of the search, each with any value, as a spec would give it.
    pub fix: Vec<(String, Option<String>)>,
    /// Parameters to search within these bounds, also ones that buy strength with time.
    pub bound: Vec<(String, RangeInclusive<f64>)>,
    /// Whether every searched parameter starts at 0, or as near as its bounds allow.
    pub from_zero: bool,
    /// When tuning by wins, the first generation looks this widely, as a share of each range. The default is
    /// 0.1.
    pub step: f64,
    /// A formula's text is written to this file, with the result's values as its defaults.
    pub save: Option<PathBuf>,
    /// Measures what each parameter is worth, and writes that to this CSV file.
    pub terms: Option<PathBuf>,
}

impl Tune {
    /// It has the defaults of `sim tune`.
    pub fn new(strategy: &str) -> Self {
        let strategy = strategy.to_owned();
        let against = "greedy".to_owned();
        Self {
            strategy,
            against,
            conditions: Conditions::default(),
            objective: Objective::default(),
            games: None,
            generations: 50,
            eval: None,
            decisions: None,
            luck: None,
            only: Vec::new(),
            fix: Vec::new(),
            bound: Vec::new(),
            from_zero: false,
            step: 0.1,
            save: None,
            terms: None,
        }
    }

    /// Searches, and then tries the result against the start on fresh dice.
    pub fn play(&self, options: &Options) -> Played<TuneResult> {
        let driver = Driver::open(options, &|catalogue, work| {
            self.check_save(catalogue)?;
            Tuning::new(self, catalogue, work).map(TuningJob::new)
        })?;
        driver.run(|TuningJob { tuning, result, .. }| {
            let rows = result.history(&tuning);
            (result, Content::Rows(rows))
        })
    }

    fn check_save(&self, catalogue: &Catalogue) -> Result<()> {
        let Some(path) = &self.save else { return Ok(()) };
        let is_formula = catalogue.spec(&self.strategy)?.bot.formula().is_some();
        ensure!(in "save", is_formula, "only a formula can be saved: leave it out, or begin one with `sim new`");
        check_formula_name(path).map_err(|error| error.in_setting("save"))
    }

    fn other_outputs(&self) -> Vec<(PathBuf, &'static str)> {
        let saved = self.save.clone().map(|path| (path, formula::EXTENSION));
        let terms = self.terms.clone().map(|path| (path, "csv"));
        saved.into_iter().chain(terms).collect()
    }
}
