//! `sim rules`.

use clap::Args;

use crate::cli::args::RulesArgs;
use crate::cli::output;
use crate::error::Result;
use crate::lab::Options;

/// Print the rules in force, as a file that --rules reads
#[derive(Args)]
#[command(after_help = "Examples:
  sim rules
  sim rules --rules hasbro --set marbles=3 > house.toml")]
pub(in crate::cli) struct PrintRulesArgs {
    #[command(flatten)]
    rules: RulesArgs,
}

impl PrintRulesArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        output::print(self.rules.conditions(&mut options)?.rules.to_toml())
    }
}
