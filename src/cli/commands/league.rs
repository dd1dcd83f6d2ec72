//! `sim league`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{LengthArgs, LuckArg, StudyArgs, TableArgs, TimingArg};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{League, Options};

/// Rate many strategies: all against all, or each against a common field on the same dice
#[derive(Args)]
#[command(after_help = "Examples:
  sim league --strategies random,greedy,heuristic,learned
  sim league --strategies random,greedy,shortcut,heuristic --players 3 --games 30k
  sim league --strategies shortcut:love=5,shortcut:love=20 --field greedy --players 4
  sim league --strategies uct:simulations=10,uct:simulations=40,learned --field greedy --games 500 --timing")]
pub(in crate::cli) struct LeagueArgs {
    /// 2 to 100 strategies
    #[arg(long, value_name = "A,B,…")]
    strategies: String,
    /// Seat each strategy alone against these opponents, and compare them by that
    #[arg(long, visible_alias = "against", value_name = "A,B,…")]
    field: Option<String>,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    luck: LuckArg,
    #[command(flatten)]
    timing: TimingArg,
    /// Check everything, and print the time that it should take
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    study: StudyArgs,
    /// Also write a CSV file with the rows of each table, as a run would give them
    #[arg(long, value_name = "FILE")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
}

impl LeagueArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        self.study.apply(&mut options);
        let conditions = self.table.conditions(&mut options)?;
        let Self { strategies, field, tables, length: LengthArgs { games, precision }, .. } = self;
        let league = League {
            strategies,
            field,
            conditions,
            games,
            precision,
            tables,
            luck: self.luck.luck,
            timing: self.timing.timing,
        };
        if self.dry_run {
            return output::print(format!("{}\n", league.forecast(&options)?));
        }
        output::show(league.play(&options), output::summary).map(|_| exit::DONE)
    }
}
