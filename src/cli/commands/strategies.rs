//! `sim strategies`.

use clap::Args;

use crate::cli::output;
use crate::error::Result;
use crate::lab::Options;
use crate::report::summary::layout::aligned;
use crate::strategy::{Bot, Param};

/// List the strategies, with their keys, defaults and ranges
#[derive(Args)]
#[command(after_help = "Examples:
  sim strategies")]
pub(in crate::cli) struct StrategiesArgs {}

impl StrategiesArgs {
    pub fn run(self, options: Options) -> Result<u8> {
        let listing: String = options.all_bots().iter().map(describe).collect();
        output::print(
            listing
                + "Write a strategy as name:key=value:key=value. Each also takes `label`, which renames its row.\n",
        )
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
