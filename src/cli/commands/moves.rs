//! `sim moves`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::{Positions, Question};
use crate::cli::args::RulesArgs;
use crate::cli::exit;
use crate::error::Result;
use crate::lab::Options;

/// List every legal move of each position, for all six rolls
#[derive(Args)]
#[command(after_help = "Examples:
  echo 0:b.b.5.7/3:b.b.5.61@0 | sim moves --positions -")]
pub(in crate::cli) struct MovesArgs {
    /// A file with one position on each line, or - for standard input
    #[arg(long, value_name = "FILE|-")]
    positions: PathBuf,
    #[command(flatten)]
    rules: RulesArgs,
}

impl MovesArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        let conditions = self.rules.conditions(&mut options)?;
        let positions = Positions::read(Some(&self.positions), &conditions, &options)?;
        Question::Moves.print(&positions, &options).map(|()| exit::DONE)
    }
}
