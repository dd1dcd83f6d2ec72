//! `sim run`.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::args::MachineArgs;
use crate::cli::caller::{Caller, Finding};
use crate::cli::study::{Study, StudyArgs};
use crate::cli::summary;
use crate::error::Result;
use crate::files;
use crate::runner::{Machine, parse};
use crate::study::{Experiment, Plan};

/// Play an experiment: a grid of runs from a TOML file, giving one tidy CSV file
#[derive(Args)]
#[command(after_help = "Examples:
  sim run experiments/example.toml --dry-run
  sim run experiments/example.toml --out example.csv
  sim run experiments/example.toml --out example.csv --games 40k --resume")]
pub(in crate::cli) struct RunExperiment {
    /// The experiment
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// Check the file, and print its cells with the time that they should take
    #[arg(long)]
    dry_run: bool,
    /// Play this many games in every cell, whatever the file says
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    games: Option<u64>,
    /// Play every cell to this precision, whatever the file says
    #[arg(long, value_name = "X%", allow_hyphen_values = true, value_parser = parse::precision)]
    precision: Option<f64>,
    /// Use this seed in every cell, whatever the file says
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::seed)]
    seed: Option<u64>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl RunExperiment {
    pub fn execute(self, caller: &Caller) -> Result<Finding> {
        let machine = self.machine.machine()?;
        let text = match caller.experiment {
            Some(text) => text.to_owned(),
            None => files::read_text(&self.file, Experiment::MOST_MEGABYTES)?,
        };
        let plan = self.plan(&text, &machine, caller);
        let mut plan = plan.map_err(|error| error.within(format!("`{}`", self.file.display())))?;
        if self.dry_run {
            self.study.check_paths()?;
            self.study.shard.map_or(Ok(()), |shard| plan.cut(shard))?;
            plan.notes.iter().for_each(|note| caller.watch.note(note));
            let cells = plan.ledger.cells.clone();
            let forecasts = plan.forecast(&machine, caller.watch)?;
            return Ok(Finding::of_words(summary::forecast(&cells, &forecasts)));
        }
        let title = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let study = Study { other_file: Some(&self.file), ..Study::new(&mut plan, &title) };
        self.study.conduct(study, &machine, caller)
    }

    fn plan(&self, text: &str, machine: &Machine, caller: &Caller) -> Result<Plan> {
        let mut experiment = Experiment::parse(text)?;
        // Beside a precision, the file's `games` is a cap, and stays. Alone, it is the length.
        if self.games.is_some() || (self.precision.is_some() && !experiment.sets("precision")) {
            experiment.replace("games", self.games.map(|games| games.to_string()));
        }
        if self.games.is_some() || self.precision.is_some() {
            experiment.replace("precision", self.precision.map(|it| format!("{}%", 100.0 * it)));
        }
        if let Some(seed) = self.seed {
            experiment.replace("seed", Some(seed.to_string()));
        }
        let folder = self.file.parent().unwrap_or(Path::new(""));
        experiment.plan(folder, &caller.bots, machine.kernel, caller.watch)
    }
}
