//! `sim choose`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::{Positions, Question};
use crate::cli::args::{RulesArgs, SeedArg};
use crate::cli::exit;
use crate::error::Result;
use crate::lab::Options;

/// Show a strategy's move for each position and roll
#[derive(Args)]
#[command(after_help = "Examples:
  echo 0:b.b.5.7/3:b.b.5.61@0 | sim choose --strategy mcts --positions -
  echo 0:b.b.5.7/3:b.b.5.61@0 | sim choose --strategy cautious --scores --positions -
  echo 0:b.b.5.7/3:b.b.5.61@0 | sim choose --strategy expert --explain --positions -")]
pub(in crate::cli) struct ChooseArgs {
    /// The strategy, as `name` or `name:key=value`
    #[arg(long, value_name = "S")]
    strategy: String,
    /// Show every legal move with its score
    #[arg(long)]
    scores: bool,
    /// Show what each term of a formula's score gives to every legal move
    #[arg(long, conflicts_with = "scores")]
    explain: bool,
    #[command(flatten)]
    seed: SeedArg,
    /// A file with one position on each line, or - for standard input
    #[arg(long, value_name = "FILE|-")]
    positions: PathBuf,
    #[command(flatten)]
    rules: RulesArgs,
}

impl ChooseArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        let conditions = self.rules.conditions(&mut options)?;
        let positions = Positions::read(Some(&self.positions), &conditions, &options)?;
        let Self { strategy, scores, explain, seed: SeedArg { seed }, .. } = self;
        let question = match explain {
            true => Question::Terms { strategy, seed },
            false => Question::Choices { strategy, seed, scores },
        };
        question.print(&positions, &options).map(|()| exit::DONE)
    }
}
