//! `sim completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::cli::{Cli, exit, output};
use crate::error::Result;

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = "Examples:
  sim completions bash > sim.bash && source sim.bash
  sim completions zsh > _sim")]
pub(in crate::cli) struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<u8> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "sim", &mut script);
        output::print(script).map(|()| exit::DONE)
    }
}
