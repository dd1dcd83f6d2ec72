//! A run: one match, for a number of games or to a precision.

use super::driver::Driver;
use super::study::{Form, Plan, Study, Until};
use super::{Conditions, Forecast, Match, Measures, Options, Played, Standing};
use crate::error::Result;
use crate::strategy::Catalogue;
use crate::system::Work;

/// Games between strategies at one table.
///
/// ```
/// use aggravation::lab::{Options, Run};
///
/// let mut run = Run::new("learned,greedy");
/// run.games = Some(200);
/// run.by_seat = true;
/// run.luck = Some("auto".into());
///
/// let results = run.play(&Options::default())?;
/// assert_eq!((results.standings.len(), results.standings[1].arm), (4, Some(3)));
/// assert!(results.standings[0].raw.is_some() && results.csv().starts_with(b"strategy,"));
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// It lists 2 to 6 entrants, such as `greedy,mcts:budget=100`. `a+b,c+d` makes teams.
    pub strategies: String,
    /// The rules, the table and the dice.
    pub conditions: Conditions,
    /// Rounded up to whole blocks. With a precision it is the most, and else 10,000 by default.
    pub games: Option<u64>,
    /// Play until no interval reaches further than this from its rate: 0.00001 to 0.25.
    pub precision: Option<f64>,
    /// Whether each entrant gets a standing for each arm.
    pub by_seat: bool,
    /// The evaluator that takes each roll's luck out of the scores, such as `auto`.
    pub luck: Option<String>,
    /// Whether the result gets the [`Measures`] of the games.
    pub measures: bool,
}

/// What a [`Run`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunResult {
    /// By entrant, and then by arm if that was asked for.
    pub standings: Vec<Standing>,
    /// It has these if they were asked for.
    pub measures: Option<Measures>,
    pub(crate) study: Study,
}

impl Run {
    /// It has the defaults of the `sim` command.
    pub fn new(strategies: &str) -> Self {
        Self {
            strategies: strategies.to_owned(),
            conditions: Conditions::default(),
            games: None,
            precision: None,
            by_seat: false,
            luck: None,
            measures: false,
        }
    }

    /// Plays it.
    pub fn play(&self, options: &Options) -> Played<RunResult> {
        let driver = Driver::open(options, &|catalogue, work| self.plan(options, catalogue, work))?;
        driver.run(|plan| plan.conclude(RunResult::of))
    }

    /// Checks it and its paths, and tells how long it should take. That takes a few seconds at most. It
    /// writes no file, and learns no weights.
    pub fn forecast(&self, options: &Options) -> Result<Forecast> {
        Forecast::of(options, &|catalogue, work| self.plan(options, catalogue, work))
    }

    fn plan<'a>(
        &self,
        options: &'a Options,
        catalogue: &Catalogue,
        work: &Work,
    ) -> Result<Plan<'a>> {
        let mut plan = Plan::new(Form::Run, options, catalogue, work);
        plan.is_measured = self.measures;
        let matchup = Match::parse(&self.strategies, &self.conditions, catalogue)?;
        let until = Until::precision(self.precision)?;
        let cell = plan.add(vec![matchup], self.games, until, self.luck.as_deref())?;
        cell.by_seat = self.by_seat;
        plan.title = plan.labels();
        Ok(plan)
    }
}

impl RunResult {
    pub(super) fn of(study: Study) -> Self {
        Self { standings: study.cells[0].standings(0), measures: study.cells[0].measures(0), study }
    }
}
