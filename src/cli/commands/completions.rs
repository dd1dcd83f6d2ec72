//! `sim completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, CommandFactory};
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
        clap_complete::generate(self.shell, &mut with_names(Cli::command()), "sim", &mut script);
        output::print(script).map(|()| exit::DONE)
    }
}

/// Offers the strategies' names, which the parser itself cannot list, as they take keys.
fn with_names(command: Command) -> Command {
    let offer = |flag: Arg| match flag.get_id().as_str() {
        "strategies" | "strategy" | "against" | "field" => {
            let names = crate::strategies::built_in().into_iter().map(|bot| bot.name.into_owned());
            flag.value_parser(PossibleValuesParser::new(names))
        }
        _ => flag,
    };
    command.mut_args(offer).mut_subcommands(with_names)
}
