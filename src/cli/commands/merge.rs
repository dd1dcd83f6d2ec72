//! `sim merge`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Merge, Options, Output};

/// Join the shards of a run, a league or an experiment into the result of the whole
#[derive(Args)]
#[command(after_help = "Examples:
  sim --games 100k --strategies greedy,heuristic --shard 1/2 --out part1.csv
  sim --games 100k --strategies greedy,heuristic --shard 2/2 --out part2.csv
  sim merge part1.csv part2.csv --out whole.csv")]
pub(in crate::cli) struct MergeArgs {
    /// The shards' CSV files, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The CSV file, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    /// For a league: write the rows of each of its tables in place of the crosstable
    #[arg(long)]
    by_table: bool,
    /// Also write the board records, if the shards kept them
    #[arg(long, value_name = "FILE")]
    board_records: Option<PathBuf>,
}

impl MergeArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        options.out = self.out.map_or(Output::NewFile, Output::File);
        options.board_records = self.board_records;
        let merge = Merge { by_table: self.by_table, ..Merge::new(self.files) };
        output::show(merge.join(&options), output::summary).map(|_| exit::DONE)
    }
}
