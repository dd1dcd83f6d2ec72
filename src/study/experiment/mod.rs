//! An experiment: a TOML file whose lists span a grid of runs. `docs/experiments.md` has the format.

mod cell;
mod document;

use std::path::Path;

use super::{Form, Plan};
use crate::cpu::Kernel;
use crate::error::{Error, Result, ensure};
use crate::runner::Watch;
use crate::strategy::Bot;
use cell::Choice;
use document::{Level, Setting};

const MOST_CELLS: usize = 10_000;

pub(crate) struct Experiment {
    /// Each grid's own settings, after those of the top level that it does not replace.
    grids: Vec<Vec<Setting>>,
}

impl Experiment {
    pub const MOST_MEGABYTES: u64 = 1;

    pub fn parse(text: &str) -> Result<Self> {
        document::grids(text).map(|grids| Self { grids })
    }

    pub fn sets(&self, key: &str) -> bool {
        self.grids.iter().flatten().any(|setting| setting.key == key)
    }

    /// Gives a key one value in all cells, or takes it away.
    pub fn replace(&mut self, key: &str, value: Option<String>) {
        for grid in &mut self.grids {
            grid.retain(|setting| setting.key != key);
            grid.extend(value.clone().map(|text| Setting {
                key: key.to_owned(),
                levels: vec![Level { text, line: None }],
                is_factor: false,
            }));
        }
    }

    /// Rules files are looked for in `folder`.
    pub fn plan(
        &self,
        folder: &Path,
        bots: &[Bot],
        kernel: Kernel,
        watch: &dyn Watch,
    ) -> Result<Plan> {
        let cells = self.grids.iter().map(|grid| size(grid)).fold(0, usize::saturating_add);
        ensure!(
            cells <= MOST_CELLS,
            "it has {cells} cells, and the limit is {MOST_CELLS}: split it"
        );
        let mut factors = Vec::new();
        for setting in self.grids.iter().flatten().filter(|setting| setting.is_factor) {
            if !factors.contains(&&setting.key) {
                factors.push(&setting.key);
            }
        }
        let mut plan = Plan::new(Form::Experiment);
        for choice in self
            .grids
            .iter()
            .flat_map(|grid| (0..size(grid)).filter_map(|index| choose(grid, index)))
        {
            if watch.wants_to_stop() {
                return Err(Error::Interrupted);
            }
            let level = |&factor: &&String| {
                (factor.clone(), choice.text(factor).unwrap_or_default().to_owned())
            };
            choice.add_to(&mut plan, folder, bots, kernel)?.factors =
                factors.iter().map(level).collect();
        }
        Ok(plan)
    }
}

fn size(grid: &[Setting]) -> usize {
    grid.iter().map(|setting| setting.levels.len()).fold(1, usize::saturating_mul)
}

/// Cell `index` of a grid, in which the last list varies fastest. `None` if it would only repeat an
/// earlier one, as it does not use a variable that differs.
fn choose(grid: &[Setting], mut index: usize) -> Option<Choice<'_>> {
    let mut picks = Vec::new();
    for setting in grid.iter().rev() {
        picks.push((setting, index % setting.levels.len()));
        index /= setting.levels.len();
    }
    let templates = picks.iter().filter(|(setting, _)| cell::TEMPLATES.contains(&&*setting.key));
    let used: Vec<String> = templates
        .flat_map(|(setting, pick)| document::variables(&setting.levels[*pick].text))
        .collect();
    let mut choice = Vec::new();
    for (setting, pick) in picks.into_iter().rev() {
        if cell::is_known(&setting.key) || used.contains(&setting.key) {
            choice.push((&*setting.key, &setting.levels[pick]));
        } else if pick > 0 {
            return None;
        }
    }
    Some(Choice(choice))
}
