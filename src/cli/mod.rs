//! The `sim` command line: it turns flags into requests, and words their errors.

mod args;
mod commands;
mod output;
mod screen;
mod signals;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::sync::Arc;

use clap::Parser;

use crate::error::Error;
use crate::lab::Options;
use commands::Command;
use screen::Screen;

/// Exit codes.
mod exit {
    pub const DONE: u8 = 0;
    pub const NOT_BETTER: u8 = 1;
    pub const FAULTY_BOT: u8 = 1;
    pub const BAD_INPUT: u8 = 2;
    pub const UNDECIDED: u8 = 3;
    pub const INTERRUPTED: u8 = 130;
}

/// Plays Aggravation, the marble race game, between strategies, and says who is stronger
#[derive(Parser)]
#[command(name = "sim", bin_name = "sim", version, max_term_width = 110)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: commands::run::RunArgs,
    #[command(flatten)]
    machine: args::MachineArgs,
}

/// Runs the command line, whose first word is the program's name. Returns the exit code.
/// After Ctrl-C or another signal it saves its work, and then ends the process by that signal.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(words) {
        Ok(cli) => cli,
        Err(message) => {
            let _ = message.print(); // A closed pipe is no reason to say more.
            return if message.use_stderr() { exit::BAD_INPUT } else { exit::DONE };
        }
    };
    let mut options = Options::default();
    options.threads = cli.machine.threads;
    options.kernel = Some(cli.machine.kernel);
    let screen = Arc::new(Screen::new());
    let signal = signals::Signal::cancels(options.cancel.clone(), screen.clone());
    options.observer = Some(Arc::new(move |event| screen.show(event)));
    let ended = match cli.command {
        Some(command) => command.run(options),
        None => cli.run.run(options),
    };
    let code = match ended {
        Ok(code) => code,
        Err(Error::Interrupted) => exit::INTERRUPTED,
        Err(Error::File { source, .. }) if source.kind() == ErrorKind::BrokenPipe => exit::DONE,
        Err(error) => {
            output::say(&match error {
                Error::Setting { name, message } => {
                    format!("error: {}: {message}", output::flag(name, None))
                }
                _ => format!("error: {error}"),
            });
            exit::BAD_INPUT
        }
    };
    signal.die_of_it();
    code
}
