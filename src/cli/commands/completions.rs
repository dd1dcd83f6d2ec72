//! `sim completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, CommandFactory};
use clap_complete::Shell;

use crate::cli::{Cli, output};
use crate::error::Result;
use crate::lab::{Options, built_in_bots};

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = "Examples:
  sim completions bash > sim.bash && source sim.bash
  sim completions zsh > _sim")]
pub(in crate::cli) struct CompletionsArgs {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, _: Options) -> Result<u8> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut with_names(Cli::command()), "sim", &mut script);
        output::print(script)
    }
}

/// Offers the strategies' names, which the parser itself cannot list, as they take keys.
fn with_names(command: Command) -> Command {
    let offer = |flag: Arg| match flag.get_id().as_str() {
        "strategies" | "strategy" | "against" | "field" => {
            let names = built_in_bots().into_iter().map(|bot| bot.name.into_owned());
            flag.value_parser(PossibleValuesParser::new(names))
        }
        _ => flag,
    };
    command.mut_args(offer).mut_subcommands(with_names)
}
