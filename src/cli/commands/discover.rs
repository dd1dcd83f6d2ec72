//! `sim discover`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{SaveArgs, TableArgs};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Discover, Options, parse};

/// Write a strong formula bot whose terms a person can read, or find what your own formula lacks
#[derive(Args)]
#[command(after_help = "Examples:
  sim discover --save found.bot  # a minute
  sim discover --card --rules maedn --players 4 --save card.bot  # a minute
  sim discover --from cautious --terms 2 --decisions 2k --games 2k --save bolder.bot")]
pub(in crate::cli) struct DiscoverArgs {
    /// The file for the formula
    #[arg(long, value_name = "FILE.bot")]
    save: PathBuf,
    /// A formula to add terms to; its text stays as it is
    #[arg(long, value_name = "BOT")]
    from: Option<String>,
    /// How many terms to find [default: 20, or 8 for a card]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    terms: Option<usize>,
    /// Find rules of thumb for a real board: few terms, easy to count, with small whole weights
    #[arg(long)]
    card: bool,
    /// The opponents, in the games that are judged and in the trial
    #[arg(long, value_name = "A,B,…", default_value_t = Discover::default().against)]
    against: String,
    /// The judge [default: perfect where the game can be solved, else auto]
    #[arg(long, value_name = "NAME|FILE")]
    eval: Option<String>,
    /// How many decisions the terms are fitted to; as many others test them [default: 100k, or more for over 20 terms]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    decisions: Option<u64>,
    /// How many games the final trial has
    #[arg(long, value_name = "N", default_value_t = Discover::default().games, allow_negative_numbers = true, value_parser = parse::games)]
    games: u64,
    #[command(flatten)]
    files: SaveArgs,
    #[command(flatten)]
    table: TableArgs,
}

impl DiscoverArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        self.files.apply(&mut options);
        let conditions = self.table.conditions(&mut options)?;
        let Self { from, terms, card, against, eval, decisions, games, .. } = self;
        let save = Some(self.save);
        let discover =
            Discover { from, terms, card, against, conditions, eval, decisions, games, save };
        output::show(discover.play(&options), output::summary).map(|_| exit::DONE)
    }
}
