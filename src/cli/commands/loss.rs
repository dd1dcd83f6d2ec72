//! `sim loss`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::Loss;
use crate::cli::args::TableArgs;
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Options, Output, parse};

/// Measure how much winning chance bots give away, and by what kinds of mistake
#[derive(Args)]
#[command(after_help = "Examples:
  sim loss --strategies heuristic --by kind --games 2k
  sim loss --strategies random,greedy,perfect --set marbles=1
  sim loss --strategies mcts:budget=16,mcts:budget=256 --set marbles=1 --games 1000 --out -")]
pub(in crate::cli) struct LossArgs {
    /// The bots to measure. Each plays the opponent, all on the same dice
    #[arg(long, value_name = "A,B,…")]
    strategies: String,
    /// The opponent, which decides what positions come up [default: perfect if that judges, else learned]
    #[arg(long, value_name = "S")]
    against: Option<String>,
    /// What judges the moves [default: perfect where the game can be solved, else auto]
    #[arg(long, value_name = "NAME|FILE")]
    eval: Option<String>,
    /// `strategy`: one row for each; `kind`: one for each strategy and kind of mistake
    #[arg(long, value_name = "WHAT", default_value = "strategy", value_parser = parse::by_kind, action = clap::ArgAction::Set)]
    by: bool,
    /// How many games each bot plays; rounded up to whole blocks
    #[arg(long, value_name = "N", default_value_t = Loss::new("").games, allow_negative_numbers = true, value_parser = parse::games)]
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
        let mut loss = Loss::new(&self.strategies);
        loss.conditions = self.table.conditions(&mut options)?;
        loss.against = self.against;
        loss.eval = self.eval;
        loss.games = self.games;
        loss.by_kind = self.by;
        output::show(loss.play(&options), output::summary).map(|_| exit::DONE)
    }
}
