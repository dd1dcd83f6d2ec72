//! `sim strategies`.

use clap::Args;

use crate::cli::layout::aligned;
use crate::cli::{exit, output};
use crate::error::Result;
use crate::strategy::{Bot, Param};

/// List the strategies, with their keys, defaults and ranges
#[derive(Args)]
#[command(after_help = "Examples:
  sim strategies")]
pub(in crate::cli) struct Strategies {}

impl Strategies {
    pub fn run(self) -> Result<u8> {
        let listing: String = crate::strategies::built_in().iter().map(describe).collect();
        output::print(
            listing
                + "Write a strategy as name:key=value:key=value. Each also takes `label`, which renames its row.\n",
        )?;
        Ok(exit::DONE)
    }
}

fn describe(bot: &Bot) -> String {
    let row = |param: &Param| {
        vec![
            format!("  {}={}", param.key, param.default()),
            param.range_text(),
            param.about.to_owned(),
        ]
    };
    let params = aligned(&bot.params.iter().map(row).collect::<Vec<_>>(), 3);
    format!("{}: {}\n{params}", bot.name, bot.about).trim_end().to_owned() + "\n\n"
}
