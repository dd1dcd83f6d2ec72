//! `sim rules`.

use clap::Args;

use crate::cli::args::RulesArgs;
use crate::cli::{exit, output};
use crate::error::Result;

/// Print the rules in force, as a file that --rules reads
#[derive(Args)]
#[command(after_help = "Examples:
  sim rules
  sim rules --rules hasbro --set marbles=3 > house.toml")]
pub(in crate::cli) struct PrintRules {
    #[command(flatten)]
    rules: RulesArgs,
}

impl PrintRules {
    pub fn run(self) -> Result<u8> {
        output::print(self.rules.rules()?.to_toml())?;
        Ok(exit::DONE)
    }
}
