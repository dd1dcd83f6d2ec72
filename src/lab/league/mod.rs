//! Many bots compared: all against all, or each against a common field.

mod costs;
mod crosstable;
mod schedule;

use std::path::PathBuf;

pub use crosstable::{LeagueResult, Pair, Rating};

use super::driver::{Content, Driver};
use super::study::{Form, MAX_BOTS, Member, Plan, Roster, Until};
use super::{Conditions, Cost, Entry, Forecast, Options, Played};
use crate::error::{Result, ensure, quote};
use crate::strategy::Catalogue;
use crate::system::Work;

/// Rates many strategies.
///
/// ```
/// use aggravation::lab::{League, Options};
///
/// let results = League::new("random,greedy,heuristic").play(&Options::default())?;
/// let elo = |bot: usize| results.ratings[bot].elo.expect("every bot has played");
/// assert!(elo(2).low > elo(1).high && elo(1).low > elo(0).high);
/// assert!(results.pairs.iter().all(|pair| pair.p_holm < 0.05));
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct League {
    /// It lists 2 to 100 strategies.
    pub strategies: String,
    /// Opponents that each strategy meets alone, on the same dice. By default all play all.
    pub field: Option<String>,
    /// The rules, the table and the dice. By default a table seats two sides.
    pub conditions: Conditions,
    /// It holds for each table, as it does for a [`Run`](super::Run).
    pub games: Option<u64>,
    /// It holds for each table, as it does for a [`Run`](super::Run).
    pub precision: Option<f64>,
    /// A CSV file to write the rows of each table to, as a run would give them.
    pub tables: Option<PathBuf>,
    /// The evaluator that takes each roll's luck out of the scores, such as `auto`.
    pub luck: Option<String>,
    /// Whether the result gets each strategy's CPU time for a decision, which does not repeat.
    pub timing: bool,
}

impl League {
    /// It has the defaults of `sim league`.
    pub fn new(strategies: &str) -> Self {
        Self {
            strategies: strategies.to_owned(),
            field: None,
            conditions: Conditions::default(),
            games: None,
            precision: None,
            tables: None,
            luck: None,
            timing: false,
        }
    }

    /// Plays it.
    pub fn play(&self, options: &Options) -> Played<LeagueResult> {
        let mut driver =
            Driver::open(options, &|catalogue, work| self.plan(options, catalogue, work))?;
        let bots = self.entries(&driver.job.catalogue)?;
        let times = costs::measure(&mut driver.job, &bots)?;
        driver.run(|plan| {
            let result = LeagueResult::of(plan.study, &times);
            let rows = result.study.with_shard(result.crosstable());
            (result, Content::Rows(rows))
        })
    }

    /// Checks it and its paths, and tells how long it should take. That takes a few seconds at most. It
    /// writes no file, and learns no weights.
    pub fn forecast(&self, options: &Options) -> Result<Forecast> {
        Forecast::of(options, &|catalogue, work| self.plan(options, catalogue, work))
    }

    fn entries(&self, catalogue: &Catalogue) -> Result<Vec<Entry>> {
        let mut bots = Entry::parse_all(&self.strategies, self.conditions.team_size, catalogue)?;
        ensure!(
            (2..=MAX_BOTS).contains(&bots.len()),
            "a league needs 2 to {MAX_BOTS} strategies, but {} has {}",
            quote(&self.strategies),
            bots.len()
        );
        Entry::number_repeats(&mut bots);
        Ok(bots)
    }

    fn plan<'a>(
        &self,
        options: &'a Options,
        catalogue: &Catalogue,
        work: &Work,
    ) -> Result<Plan<'a>> {
        let mut plan = Plan::new(Form::Run, options, catalogue, work);
        "league".clone_into(&mut plan.title);
        plan.tables.clone_from(&self.tables);
        plan.ledger.is_timed = self.timing;
        let bots = self.entries(catalogue)?;
        let team_size = Some(bots[0].members.len());
        let field = self.field.as_ref().map(|it| Entry::parse_all(it, team_size, catalogue));
        let field = field.transpose()?;
        // All tables have the same kind of dice, so copies among other bots do not change it.
        let are_copies = field.is_none() && bots.iter().all(|bot| bot.is_copy_of(&bots[0]));
        let dice =
            self.conditions.dice.among(are_copies && catalogue.defaults.give_copies_fresh_dice());
        let conditions = Conditions { dice, ..self.conditions.clone() };
        let (schedule, cells) = schedule::cells(&bots, field, &conditions)?;
        let until = Until::precision(self.precision)?;
        for matches in cells {
            plan.add(matches, self.games, until, self.luck.as_deref())?;
        }
        let game = plan.matches[0][0].conditions.game()?.into();
        let member = |bot: &Entry| {
            let spec = bot.entrant(&game, work)?.spec();
            Ok(Member { label: bot.label.clone(), spec, evaluations: 0.0, cost: Cost::default() })
        };
        let members = bots.iter().map(member).collect::<Result<_>>()?;
        plan.study.form = Form::League(Roster { bots: members, schedule, seed: conditions.seed });
        Ok(plan)
    }
}
