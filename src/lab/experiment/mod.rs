//! An experiment: a TOML file whose lists span a grid of runs. `docs/experiments.md` has the format.

mod cell;
mod document;
mod keys;

use std::path::PathBuf;

use super::driver::Driver;
use super::study::{Cell, Form, Plan, Study};
use super::{Cost, Forecast, Measures, Options, Played, Standing};
use crate::error::{Result, ensure};
use crate::store::read_text;
use crate::strategy::Catalogue;
use crate::system::Work;
use cell::Combination;
use document::Assignment;

const MAX_CELLS: usize = 10_000;
const MAX_FACTORS: usize = 1000;
const MAX_MEGABYTES: u64 = 1;

/// A grid of runs, as a TOML document describes it.
///
/// ```
/// use aggravation::lab::{Experiment, Options};
///
/// let mut grid = Experiment::new("strategies = 'shortcut:love={love},greedy' \n love = [0, 20]");
/// grid.games = Some(2000);
///
/// assert_eq!(grid.forecast(&Options::default())?.games, 4000);
/// let results = grid.play(&Options::default())?;
/// assert_eq!(results.cells[1].factors, [("love".into(), "20".into())]);
/// assert!(results.cells[1].standings[0].ci_low > 0.5);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Experiment {
    /// The document.
    pub text: String,
    /// Where it is from. Messages name it, and rules files are looked for beside it.
    pub file: Option<PathBuf>,
    /// The games of every cell, whatever the document says.
    pub games: Option<u64>,
    /// The precision of every cell. A cap on games that stands beside a precision stays.
    pub precision: Option<f64>,
    /// The seed of every cell.
    pub seed: Option<u64>,
    /// Whether the result gets each entrant's CPU time for a decision, which does not repeat.
    pub timing: bool,
    /// Whether each cell gets the [`Measures`] of its games.
    pub measures: bool,
}

/// What an [`Experiment`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExperimentResult {
    /// They come in the order of the document, in which the last list varies fastest.
    pub cells: Vec<CellResult>,
    pub(crate) study: Study,
}

/// One run of an experiment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellResult {
    /// Each factor with its level, which is empty if this cell's grid lacks it.
    pub factors: Vec<(String, String)>,
    /// As a run gives them.
    pub standings: Vec<Standing>,
    /// Each entrant has one, once the cell has begun.
    pub costs: Vec<Cost>,
    /// It has these if they were asked for.
    pub measures: Option<Measures>,
}

impl Experiment {
    /// Makes it from the text of its document.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// Reads it from a file.
    pub fn read(file: impl Into<PathBuf>) -> Result<Self> {
        let file = file.into();
        Ok(Self { text: read_text(&file, MAX_MEGABYTES)?, file: Some(file), ..Self::default() })
    }

    /// Plays it. The whole document is checked before any game.
    pub fn play(&self, options: &Options) -> Played<ExperimentResult> {
        let driver = Driver::open(options, &|catalogue, work| self.plan(options, catalogue, work))?;
        driver.run(|plan| plan.conclude(ExperimentResult::of))
    }

    /// Checks it and its paths, and tells how long it should take. That takes a few seconds at most. It
    /// writes no file, and learns no weights.
    pub fn forecast(&self, options: &Options) -> Result<Forecast> {
        Forecast::of(options, &|catalogue, work| self.plan(options, catalogue, work))
    }

    pub(crate) fn plan<'a>(
        &self,
        options: &'a Options,
        catalogue: &Catalogue,
        work: &Work,
    ) -> Result<Plan<'a>> {
        let mut plan = Plan::new(Form::Experiment, options, catalogue, work);
        plan.ledger.is_timed = self.timing;
        plan.is_measured = self.measures;
        let Some(file) = &self.file else {
            "experiment".clone_into(&mut plan.title);
            return self.add_cells(&mut plan).map(|()| plan);
        };
        work.reads(file);
        plan.title = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.add_cells(&mut plan).map_err(|error| error.within(format!("`{}`", file.display())))?;
        Ok(plan)
    }

    fn add_cells(&self, plan: &mut Plan) -> Result<()> {
        let mut grids = document::grids(&self.text)?;
        grids.iter_mut().for_each(|grid| self.drop_replaced(grid));
        let cells = grids.iter().map(|grid| size(grid)).fold(0, usize::saturating_add);
        ensure!(cells <= MAX_CELLS, "it has {cells} cells, and the limit is {MAX_CELLS}: split it");
        let mut factors = Vec::new();
        for grid in &grids {
            for assignment in grid {
                if assignment.is_factor && !factors.contains(&&assignment.key) {
                    factors.push(&assignment.key);
                }
            }
        }
        ensure!(
            factors.len() <= MAX_FACTORS,
            "it has {} factors, and the limit is {MAX_FACTORS}",
            factors.len()
        );
        for grid in &grids {
            for index in 0..size(grid) {
                let Some(levels) = choose(grid, index) else { continue };
                let cell = levels.add_to(plan, self)?;
                for &factor in &factors {
                    let level = levels.text(factor).unwrap_or_default();
                    cell.factors.push((factor.clone(), level.to_owned()));
                }
            }
        }
        Ok(())
    }

    fn drop_replaced(&self, grid: &mut Vec<Assignment>) {
        // Beside a precision, `games` is a cap, and stays. Alone, it is the length.
        let is_cap = grid.iter().any(|assignment| assignment.key == "precision");
        grid.retain(|assignment| match &*assignment.key {
            "games" => self.games.is_none() && (is_cap || self.precision.is_none()),
            "precision" => self.games.is_none() && self.precision.is_none(),
            "seed" => self.seed.is_none(),
            _ => true,
        });
    }
}

impl ExperimentResult {
    pub(super) fn of(study: Study) -> Self {
        let result = |cell: &Cell| CellResult {
            factors: cell.factors.clone(),
            standings: cell.standings(0),
            costs: cell.costs.clone(),
            measures: cell.measures(0),
        };
        Self { cells: study.cells.iter().map(result).collect(), study }
    }
}

fn size(grid: &[Assignment]) -> usize {
    grid.iter().map(|assignment| assignment.levels.len()).fold(1, usize::saturating_mul)
}

/// Cell `index` of a grid, in which the last list varies fastest. `None` if it would only repeat an
/// earlier one, as it does not use a variable that differs.
fn choose(grid: &[Assignment], mut index: usize) -> Option<Combination<'_>> {
    let mut picks = Vec::new();
    for assignment in grid.iter().rev() {
        picks.push((assignment, index % assignment.levels.len()));
        index /= assignment.levels.len();
    }
    let templates =
        picks.iter().filter(|(assignment, _)| keys::TEMPLATES.contains(&&*assignment.key));
    let used: Vec<String> = templates
        .flat_map(|(assignment, pick)| document::variables(&assignment.levels[*pick].text))
        .collect();
    let mut combination = Vec::new();
    for (assignment, pick) in picks.into_iter().rev() {
        if keys::is_known(&assignment.key) || used.contains(&assignment.key) {
            combination.push((&*assignment.key, &assignment.levels[pick]));
        } else if pick > 0 {
            return None;
        }
    }
    Some(Combination(combination))
}
