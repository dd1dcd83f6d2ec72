//! The flags and the course that runs, tests, leagues and experiments share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::caller::{Caller, Finding};
use super::layout::grouped;
use super::output::{self, Output};
use super::{exit, summary};
use crate::error::{Error, Result};
use crate::files;
use crate::runner::{Machine, parse};
use crate::study::{Checkpoint, Ledger, Outputs, Plan, Settings, Shard, Stop, Terms};

#[derive(Args)]
pub(super) struct LengthArgs {
    /// How many games at each table, such as 50000, 1e6 or 1M; rounded up to whole blocks [default: 10000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    pub games: Option<u64>,
    /// Play until no 95% interval reaches further than this from its rate, such as 0.1%; --games is then the most
    #[arg(long, value_name = "X%", allow_hyphen_values = true, value_parser = parse::precision)]
    pub precision: Option<f64>,
}

impl LengthArgs {
    pub fn terms(&self) -> Terms {
        let stop = self.precision.map_or(Stop::Never, Stop::Precision);
        Terms { games: self.games, stop, ..Terms::default() }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum By {
    Entrant,
    Seat,
}

#[derive(Args)]
pub(super) struct RowsArg {
    /// One row for each entrant, or for each entrant and arm
    #[arg(long, value_name = "WHAT", default_value = "entrant", ignore_case = true)]
    by: By,
}

impl RowsArg {
    pub fn by_seat(&self) -> bool {
        self.by == By::Seat
    }
}

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub(super) struct SaveArgs {
    /// The CSV file, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    pub out: Option<PathBuf>,
    /// Go on from the checkpoint: finish interrupted work, or extend finished work
    #[arg(long)]
    resume: bool,
    /// Where the checkpoint is kept [default: beside the CSV file]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl SaveArgs {
    /// Checks every path before any work. `others` are the command's other files, read or written.
    pub fn open(
        &self,
        title: &str,
        settings: &Settings,
        others: &[Option<&Path>],
        caller: &Caller,
    ) -> Result<(Output, Checkpoint)> {
        let output = caller.output(self.out.as_deref(), title)?;
        let path = match &self.checkpoint {
            Some(path) => Some(path.clone()),
            None => output.checkpoint(&settings.fingerprint())?,
        };
        let checkpoint = Checkpoint::new(path, self.resume)?;
        files::check_distinct(
            [self.out.as_deref(), checkpoint.path()].iter().chain(others).flatten().copied(),
        )?;
        Ok((output, checkpoint))
    }
}

#[derive(Args)]
pub(super) struct StudyArgs {
    #[command(flatten)]
    save: SaveArgs,
    /// Play one share of the games, such as 2/8; `sim merge` joins the shares
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Also write a CSV file with a row for each game
    #[arg(long, value_name = "FILE")]
    game_records: Option<PathBuf>,
    /// Also write a CSV file with a row for each decision
    #[arg(long, value_name = "FILE")]
    decision_records: Option<PathBuf>,
}

/// A plan, with what the command knows besides.
pub(super) struct Study<'a> {
    pub plan: &'a mut Plan,
    /// For the name of a new file.
    pub title: &'a str,
    /// One more file of the command, which no output may replace.
    pub other_file: Option<&'a Path>,
    pub time_per_decision: &'a [Duration],
}

impl<'a> Study<'a> {
    pub fn new(plan: &'a mut Plan, title: &'a str) -> Self {
        Self { plan, title, other_file: None, time_per_decision: &[] }
    }
}

impl StudyArgs {
    /// What a dry run can check of the paths without making any file.
    pub fn check_paths(&self) -> Result<()> {
        let out = self.save.out.iter().filter(|path| !files::is_standard_stream(path));
        let mut paths = out.chain(&self.game_records).chain(&self.decision_records);
        paths.try_for_each(|path| output::check_further_file(path))
    }

    pub fn conduct(&self, study: Study, machine: &Machine, caller: &Caller) -> Result<Finding> {
        let Study { plan, title, other_file, time_per_decision } = study;
        let mut settings = plan.ledger.settings();
        if let Some(shard) = self.shard {
            plan.cut(shard)?;
            settings.add("shard", shard);
        }
        let records = [self.game_records.clone(), self.decision_records.clone()];
        records.iter().flatten().try_for_each(|path| output::check_further_file(path))?;
        let others = [records[0].as_deref(), records[1].as_deref(), other_file];
        let (output, checkpoint) = self.save.open(title, &settings, &others, caller)?;
        let can_resume = checkpoint.path().is_some();

        let open_files = plan.open(Outputs { checkpoint, records }, caller.watch)?;
        caller.announce(machine);
        plan.notes.iter().for_each(|note| caller.watch.note(note));
        let played = plan.play(open_files, machine, caller.watch);
        let ledger = &plan.ledger;
        let ended = match played {
            Ok(()) => Ok(exit::DONE),
            Err(error) if ledger.games() > 0 => {
                caller.watch.note(&shortfall(ledger, can_resume));
                Err(error)
            }
            Err(Error::Interrupted) => {
                caller.watch.note("interrupted before one block was finished, so there is not even a partial result");
                return Err(Error::Interrupted);
            }
            Err(error) => return Err(error),
        };
        let summary = summary::of(ledger, time_per_decision);
        Ok(Finding::write(ledger.rows(), summary, ended, &output))
    }
}

fn shortfall(ledger: &Ledger, can_resume: bool) -> String {
    let planned =
        ledger.planned_games().map_or(String::new(), |games| format!(" of {}", grouped(games)));
    let remedy = if can_resume { ". The same command with --resume finishes it" } else { "" };
    format!("the result is partial: {}{planned} games{remedy}", grouped(ledger.games()))
}
