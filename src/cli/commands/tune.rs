//! `sim tune`.

use clap::Args;

use crate::cli::args::{MachineArgs, TableArgs};
use crate::cli::caller::{Caller, Finding};
use crate::cli::layout::{aligned, grouped, percent};
use crate::cli::study::SaveArgs;
use crate::cli::{exit, summary};
use crate::error::Result;
use crate::runner::parse;
use crate::strategy::Spec;
use crate::tune::{Space, Trial, Tuning};

/// Search a strategy's parameters for the most wins. The last line printed is the tuned spec
#[derive(Args)]
#[command(after_help = "Examples:
  sim tune --strategy heuristic --against greedy --games 500k
  sim tune --strategy shortcut --against greedy --players 4 --bound love=0..60 --games 200k
  sim tune --strategy heuristic --against greedy --from-zero --fix progress=5 --games 500k")]
pub(in crate::cli) struct Tune {
    /// The strategy, with the values to start from
    #[arg(long, value_name = "S")]
    strategy: String,
    /// Its opponents
    #[arg(long, value_name = "A,B,…", default_value = "greedy")]
    against: String,
    /// How many games in all, a tenth of them for the final trial
    #[arg(long, value_name = "N", default_value = "2M", allow_negative_numbers = true, value_parser = parse::games)]
    games: u64,
    /// How many generations share those games
    #[arg(long, value_name = "N", default_value_t = 50, allow_negative_numbers = true)]
    generations: usize,
    /// Leave a parameter out of the search; may be repeated
    #[arg(long, value_name = "KEY[=VALUE]", value_delimiter = ',')]
    fix: Vec<String>,
    /// Search a parameter within these bounds; may be repeated
    #[arg(long, value_name = "KEY=LOW..HIGH", value_delimiter = ',')]
    bound: Vec<String>,
    /// Start every searched parameter at 0, or as near as its bounds allow
    #[arg(long)]
    from_zero: bool,
    /// How widely the first generation looks, as a share of each range
    #[arg(long, value_name = "X", default_value_t = 0.1, allow_negative_numbers = true)]
    step: f64,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Tune {
    pub fn execute(self, caller: &Caller) -> Result<Finding> {
        let machine = self.machine.machine()?;
        let start = Spec::parse(&self.strategy, &caller.bots)?;
        let title = format!("tune-{}", start.label);
        let space = Space::new(start, &self.fix, &self.bound, self.from_zero)?;
        space.notes.iter().for_each(|note| caller.watch.note(note));
        let simulation = caller.simulation(&self.table, &self.against)?;
        let tuning =
            Tuning::new(space, simulation, (self.games, self.generations, self.step), &machine)?;
        let (output, checkpoint) = self.save.open(&title, &tuning.settings(), &[], caller)?;
        let remedy =
            checkpoint.path().map_or("", |_| ". The same command with --resume finishes it");
        caller.announce(&machine);
        tuning.table().notes().iter().for_each(|note| caller.watch.note(note));

        let mut rows = Vec::new();
        match tuning.run(checkpoint, &mut rows, &machine, caller.watch) {
            Ok(trial) => {
                let mut finding = Finding::write(rows, verdict(&trial), Ok(exit::DONE), &output);
                finding.closing_line = Some(trial.tuned);
                Ok(finding)
            }
            Err(error) if rows.is_empty() => Err(error),
            Err(error) => {
                let summary = format!(
                    "The history is partial: {} of {} generations{remedy}.",
                    rows.len(),
                    self.generations
                );
                Ok(Finding::write(rows, summary, Err(error), &output))
            }
        }
    }
}

fn verdict(trial: &Trial) -> String {
    let mut rows = vec![["", "win rate", "95% interval"].map(String::from).to_vec()];
    for (name, rate) in ["start", "tuned"].into_iter().zip(trial.rates) {
        rows.push(vec![
            name.to_owned(),
            percent(rate.value),
            summary::interval(rate.low, rate.high),
        ]);
    }
    let [gain, low, high] =
        [trial.gain.value, trial.gain.low, trial.gain.high].map(|it| 100.0 * it);
    let mut doubt = match (low > 0.0, high < 0.0) {
        (true, _) => String::new(),
        (_, true) => " It is worse: keep the start, or tune with more games.".to_owned(),
        _ => " That does not show it to be better.".to_owned(),
    };
    if trial.cut_short > 0 {
        doubt += &format!(
            "\n{} games of this trial were unfinished or forfeited.",
            grouped(trial.cut_short)
        );
    }
    format!(
        "{}\n\nTuning gained {gain:.2} points, 95% interval {low:.2} to {high:.2}, in {} games each on the fresh seed {}.{doubt}",
        aligned(&rows, 1),
        grouped(trial.games),
        trial.seed
    )
}
