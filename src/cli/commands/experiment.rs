//! `sim run`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{MeasuresArg, StudyArgs, TimingArg};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Experiment, Options, parse};

/// Play an experiment: a grid of runs from a TOML file, giving one tidy CSV file
#[derive(Args)]
#[command(after_help = "Examples:
  sim run experiments/example.toml --dry-run
  sim run experiments/example.toml --out example.csv
  sim run experiments/example.toml --out example.csv --games 40k --resume")]
pub(in crate::cli) struct ExperimentArgs {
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
    timing: TimingArg,
    #[command(flatten)]
    measures: MeasuresArg,
    #[command(flatten)]
    study: StudyArgs,
}

impl ExperimentArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        self.study.apply(&mut options);
        let Self { games, precision, seed, timing: TimingArg { timing }, .. } = self;
        let measures = self.measures.measures;
        let experiment =
            Experiment { games, precision, seed, timing, measures, ..Experiment::read(self.file)? };
        if self.dry_run {
            return output::print(format!("{}\n", experiment.forecast(&options)?));
        }
        output::show(experiment.play(&options), output::summary).map(|_| exit::DONE)
    }
}
