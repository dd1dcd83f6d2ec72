//! `sim merge`.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::caller::{Caller, Finding};
use crate::cli::{exit, summary};
use crate::error::{Result, bad_input, ensure};
use crate::study::{self, Checkpoint, Form, Ledger, TALLIES_COLUMN};
use crate::{files, report};

/// Join the shards of a run, a league or an experiment into the result of the whole
#[derive(Args)]
#[command(after_help = "Examples:
  sim --games 100k --strategies greedy,heuristic --shard 1/2 --out part1.csv
  sim --games 100k --strategies greedy,heuristic --shard 2/2 --out part2.csv
  sim merge part1.csv part2.csv --out whole.csv")]
pub(in crate::cli) struct Merge {
    /// The shards' CSV files, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The CSV file, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    /// For a league: write the rows of each of its tables in place of the crosstable
    #[arg(long)]
    by_table: bool,
}

impl Merge {
    pub fn execute(self, caller: &Caller) -> Result<Finding> {
        for file in &self.files {
            files::check_distinct([&**file].into_iter().chain(self.out.as_deref()))?;
        }
        let read = |path: &PathBuf| {
            let name = format!("`{}`", path.display());
            let tallies = report::first_cell(path, TALLIES_COLUMN)?.ok_or_else(|| {
                bad_input!(
                    "{name} is not a shard: it holds no tallies. Pass the files that --shard wrote"
                )
            })?;
            Ok((name, tallies))
        };
        join(self.files.iter().map(read), self.out.as_deref(), self.by_table, caller)
    }
}

/// From the name and the tallies of each shard.
pub(crate) fn join(
    shards: impl Iterator<Item = Result<(String, String)>>,
    out: Option<&Path>,
    by_table: bool,
    caller: &Caller,
) -> Result<Finding> {
    let whole = study::merge(shards.map(|shard| {
        let (name, tallies) = shard?;
        let ledger = Ledger::from_text(&tallies).map_err(|error| error.within(&name))?;
        Ok((name, ledger))
    }))?;
    ensure!(
        !by_table || matches!(whole.form, Form::League(_)),
        "these are no shards of a league: drop --by-table"
    );
    let output = caller.output(out, "merged")?;
    // With a checkpoint the whole can be extended, like any finished run.
    let mut checkpoint =
        Checkpoint::new(output.checkpoint(&whole.settings().fingerprint())?, false)?;
    checkpoint.open(|_| Ok(()), |text| whole.fate_of(text), caller.watch)?;
    checkpoint.save(|| Ok(whole.to_text()))?;
    checkpoint.close(true, caller.watch);
    let rows = if by_table { whole.rows_by_table() } else { whole.rows() };
    Ok(Finding::write(rows, summary::of(&whole, &[]), Ok(exit::DONE), &output))
}
