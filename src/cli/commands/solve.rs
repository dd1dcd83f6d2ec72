//! `sim solve`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::{Positions, Question};
use crate::cli::args::{Arms, RulesArgs};
use crate::cli::exit;
use crate::error::Result;
use crate::lab::{Conditions, Options, parse};

/// Work out the exact chances of a two-player game with one or two marbles each
#[derive(Args)]
#[command(after_help = "Examples:
  sim solve --set marbles=1
  echo 0:5/3:c@0 | sim solve --positions - --set marbles=1
  sim solve --rules hasbro --set marbles=1 --arms 0,1 --table hasbro.table")]
pub(in crate::cli) struct SolveArgs {
    /// A file with one position on each line, or - for standard input [default: the start]
    #[arg(long, value_name = "FILE|-")]
    positions: Option<PathBuf>,
    /// The two arms in use, unless the positions name them [default: opposite ones]
    #[arg(long, value_name = "A,B", value_parser = parse::arms, conflicts_with = "positions")]
    arms: Option<Arms>,
    /// The table to use, or to make if there is none [default: one in the cache folder]
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
}

impl SolveArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        let conditions = Conditions { arms: self.arms, ..self.rules.conditions(&mut options)? };
        let positions = Positions::read(self.positions.as_deref(), &conditions, &options)?;
        Question::Chances { table: self.table }.print(&positions, &options).map(|()| exit::DONE)
    }
}
