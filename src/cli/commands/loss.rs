//! `sim loss`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::TableArgs;
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::analysis::Loss;
use crate::lab::{Options, Output, parse};

/// Measure exactly how much winning chance bots give away, in a game small enough to solve
#[derive(Args)]
#[command(after_help = "Examples:
  sim loss --strategies random,greedy,perfect --set marbles=1
  sim loss --strategies mcts:budget=16,mcts:budget=256 --set marbles=1 --games 1000 --out -")]
pub(in crate::cli) struct LossArgs {
    /// The bots to measure. Each plays the opponent, all on the same dice
    #[arg(long, value_name = "A,B,…")]
    strategies: String,
    /// The opponent, which decides what positions come up
    #[arg(long, value_name = "S", default_value = "perfect")]
    against: String,
    /// How many games each bot plays; rounded up to whole blocks
    #[arg(long, value_name = "N", default_value = "10000", allow_negative_numbers = true, value_parser = parse::games)]
    games: u64,
    /// The CSV file, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
}

impl LossArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        options.out = self.out.map_or(Output::NewFile, Output::File);
        let conditions = self.table.conditions(&mut options)?;
        let loss = Loss {
            strategies: self.strategies,
            against: self.against,
            conditions,
            games: self.games,
        };
        output::show(loss.play(&options), output::summary).map(|_| exit::DONE)
    }
}
