//! `sim new`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::output;
use crate::error::Result;
use crate::lab::{Options, new_formula};
use crate::strategy::syntax;

/// Write a formula bot to begin from
#[derive(Args)]
#[command(after_help = "Examples:
  sim new first.bot
  sim new second.bot --from heuristic")]
pub(in crate::cli) struct NewArgs {
    /// The new file, whose name ends in .bot
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Begin with the terms of greedy, shortcut, heuristic or another formula
    #[arg(long, value_name = "S")]
    from: Option<String>,
}

impl NewArgs {
    pub fn run(self, _: Options) -> Result<u8> {
        new_formula(&self.file, self.from.as_deref())?;
        let lineup = syntax::quoted(&self.file.to_string_lossy()) + ",greedy";
        let lineup = shlex::try_quote(&lineup).unwrap_or_default();
        output::print(format!(
            "Edit {}, and then try it:\n  sim --strategies {lineup}\n",
            self.file.display()
        ))
    }
}
