//! Finds the terms of a formula that best explain a judge. `docs/discovery.md` has the method.
//!
//! The `vocabulary` joins `measures` into candidate terms, and `text` writes terms as a formula. A `sample`
//! holds judged decisions, to which a `model` is fitted. The `screen` estimates what each other term would
//! gain, the `search` changes the model's terms, and the `ranking` puts those of the last model in order.

mod card;
mod discovery;
mod job;
mod measures;
mod model;
mod pieces;
mod ranking;
mod regression;
mod result;
mod rounding;
mod rounds;
mod sample;
mod screen;
mod search;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;

use std::path::PathBuf;

pub use result::{DiscoverResult, Example, FoundTerm};

use super::driver::{Content, Driver};
use super::{Conditions, Options, Played};
use discovery::Discovery;
use job::DiscoveryJob;

/// Writes a formula bot whose terms a person can read.
///
/// ```
/// use aggravation::lab::{Discover, Options};
/// use aggravation::strategy::Bot;
///
/// let mut discover = Discover::default();
/// discover.terms = Some(3);
/// discover.decisions = Some(1000);
/// discover.games = 1000;
///
/// let results = discover.play(&Options::default())?;
/// assert!(results.terms[2].loss < results.terms[0].loss);
/// let bot = Bot::from_formula("found", &results.source)?;
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Discover {
    /// A formula to add terms to. Its text stays as it is.
    pub from: Option<String>,
    /// How many terms to find. By default there are 20, or 8 for a card.
    pub terms: Option<usize>,
    /// Whether to find rules of thumb for a real board, with small whole weights.
    pub card: bool,
    /// The opponents. By default it is `learned`.
    pub against: String,
    /// The rules, the table and the dice.
    pub conditions: Conditions,
    /// The judge. By default it is `perfect` where the game can be solved, and otherwise `auto`.
    pub eval: Option<String>,
    /// The terms are fitted to this many decisions, and tested on as many others. The default is 100,000, and
    /// more for over 20 terms.
    pub decisions: Option<u64>,
    /// The games of the trial, of which the start and the formula each play half. The default is 200,000.
    pub games: u64,
    /// The formula is written to this file.
    pub save: Option<PathBuf>,
}

/// It has the defaults of `sim discover`.
impl Default for Discover {
    fn default() -> Self {
        Self {
            from: None,
            terms: None,
            card: false,
            against: "learned".to_owned(),
            conditions: Conditions::default(),
            eval: None,
            decisions: None,
            games: 200_000,
            save: None,
        }
    }
}

impl Discover {
    /// Searches for the terms, and then tries the formula in real games on fresh dice.
    pub fn play(&self, options: &Options) -> Played<DiscoverResult> {
        let driver = Driver::open(options, &|catalogue, work| {
            Discovery::new(self, &options.bots, catalogue, work).map(DiscoveryJob::new)
        })?;
        driver.run(|DiscoveryJob { discovery, result, .. }| {
            let rows = result.rows(&discovery);
            (result, Content::Rows(rows))
        })
    }
}
