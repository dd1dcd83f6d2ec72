//! `sim strategies`.

use clap::Args;

use crate::cli::output;
use crate::error::Result;
use crate::lab::Options;
use crate::report::summary::layout::{aligned, printable};
use crate::strategy::{Bot, Domain, Param, evaluator};

/// List the strategies, with their keys, defaults and ranges
#[derive(Args)]
#[command(after_help = "Examples:
  sim strategies
  sim strategies examples/bots/heuristic.bot")]
pub(in crate::cli) struct StrategiesArgs {
    /// Only these: names, or .bot files
    #[arg(value_name = "S")]
    only: Vec<String>,
}

impl StrategiesArgs {
    pub fn run(self, options: Options) -> Result<u8> {
        let catalogue = options.catalogue();
        let named = self.only.iter().map(|text| Ok(catalogue.spec(text)?.bot));
        let named = named.collect::<Result<Vec<Bot>>>()?;
        let listing: String =
            if named.is_empty() { catalogue.bots() } else { &named }.iter().map(describe).collect();
        output::print(format!(
            "{listing}Write a strategy as name:key=value:key=value. Each also takes `label`, which renames its row.\n\
             An evaluator is one of: {}.\n",
            evaluator::names().collect::<Vec<_>>().join(", ")
        ))
    }
}

fn describe(bot: &Bot) -> String {
    let row = |param: &Param| {
        vec![
            format!("  {}={}", param.key, param.default()),
            match param.domain {
                // Their list is longer than a line.
                Domain::Evaluator => "an evaluator".to_owned(),
                _ => param.range_text(),
            },
            param.about.to_owned(),
        ]
    };
    let params = aligned(&bot.params.iter().map(row).collect::<Vec<_>>(), 3);
    let title = printable(&format!("{}: {}", bot.name, bot.about));
    format!("{title}\n{params}").trim_end().to_owned() + "\n\n"
}
