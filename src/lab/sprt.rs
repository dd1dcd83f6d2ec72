//! A sequential test: one match, until it is settled whether its first entrant is better.

use super::driver::Driver;
use super::study::{Evidence, Form, Plan, Study, Until};
use super::{Conditions, Match, Options, Played, Standing};
use crate::error::{Result, ensure};
use crate::stats::{Hypotheses, Verdict, rate_from_elo};
use crate::strategy::Defaults;

/// Plays until it is settled whether the first strategy is better than the others.
///
/// ```
/// use aggravation::lab::{Lead, Options, Sprt, Verdict};
///
/// let mut test = Sprt::new("heuristic,greedy");
/// test.lead = Lead::Elo(0.0, 20.0);
/// assert_eq!(test.play(&Options::default())?.verdict, Some(Verdict::Better));
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprt {
    /// The new strategy, then those that it must beat.
    pub strategies: String,
    /// The rules, the table and the dice.
    pub conditions: Conditions,
    /// The two hypotheses.
    pub lead: Lead,
    /// The chance of [`Verdict::Better`] when H0 is true. By default 0.05.
    pub alpha: f64,
    /// The chance of [`Verdict::NotBetter`] when H1 is true. By default 0.05.
    pub beta: f64,
    /// Give up, undecided, after this many games.
    pub games: Option<u64>,
    /// Whether each entrant gets a standing for each arm.
    pub by_seat: bool,
    /// The evaluator that takes each roll's luck out of the scores, such as `auto`.
    pub luck: Option<String>,
}

/// The new strategy's lead under H0, and its larger lead under H1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lead {
    /// The leads are 0 and 5 Elo. With luck taken out a test can see much smaller ones, so they are then 0 and
    /// 1.
    Auto,
    /// The two leads are in logistic Elo.
    Elo(f64, f64),
    /// The two leads are in points of win rate above the fair share.
    Points(f64, f64),
}

/// What an [`Sprt`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SprtResult {
    /// `None` if the games ran out first, if unfinished or forfeited ones may have decided it, or if a
    /// strategy came out ahead of its own copies.
    pub verdict: Option<Verdict>,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// As a run gives them, but with intervals that hold wherever the test stops.
    pub standings: Vec<Standing>,
    pub(crate) study: Study,
}

impl Sprt {
    /// It has the defaults of `sim sprt`.
    pub fn new(strategies: &str) -> Self {
        let strategies = strategies.to_owned();
        let lead = Lead::Auto;
        Self {
            strategies,
            conditions: Conditions::default(),
            lead,
            alpha: 0.05,
            beta: 0.05,
            games: None,
            by_seat: false,
            luck: None,
        }
    }

    /// Plays it.
    pub fn play(&self, options: &Options) -> Played<SprtResult> {
        let driver = Driver::open(options, &|catalogue, work| {
            let mut plan = Plan::new(Form::Run, options, catalogue, work);
            let matchup = Match::parse(&self.strategies, &self.conditions, catalogue)?;
            let until = Until::Test(self.hypotheses(matchup.entries.len(), catalogue.defaults)?);
            let cell = plan.add(vec![matchup], self.games, until, self.luck.as_deref())?;
            cell.by_seat = self.by_seat;
            plan.title = format!("sprt-{}", plan.labels());
            Ok(plan)
        })?;
        driver.run(|plan| plan.conclude(SprtResult::of))
    }

    fn hypotheses(&self, sides: usize, defaults: Defaults) -> Result<Hypotheses> {
        let (name, leads) = match self.lead {
            Lead::Auto if self.luck.is_some() => ("elo", [0.0, defaults.elo_with_luck()]),
            Lead::Auto => ("elo", [0.0, 5.0]),
            Lead::Elo(h0, h1) => ("elo", [h0, h1]),
            Lead::Points(h0, h1) => ("points", [h0, h1]),
        };
        let [first, second] = leads;
        ensure!(in name, first < second, "`{first}` is not below `{second}`: write the first below the second");
        let [h0, h1] = match self.lead {
            Lead::Points(..) => leads.map(|points| 1.0 / sides as f64 + points / 100.0),
            _ => leads.map(|elo| rate_from_elo(elo, sides)),
        };
        Hypotheses::new(h0, h1, self.alpha, self.beta)
    }
}

impl SprtResult {
    fn of(study: Study) -> Self {
        let Evidence { llr, verdict, .. } = study.cells[0].evidence().unwrap_or_default();
        Self { verdict, llr, standings: study.cells[0].standings(0), study }
    }
}
