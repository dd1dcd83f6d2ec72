//! The `sim` command line.

mod args;
mod caller;
mod commands;
mod console;
mod judge;
mod layout;
mod output;
mod positions;
mod solving;
mod study;
mod summary;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::Parser;

use crate::error::{Error, Result};
use commands::Command;

pub(crate) use caller::Caller;
pub use caller::Finding;
pub(crate) use commands::join;
#[cfg(test)]
pub(crate) use summary::of as summarise;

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
    play: commands::play::Play,
}

/// Runs the command line, whose first word is the program's name. Returns the exit code.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(words) {
        Ok(cli) => cli,
        Err(message) => {
            let _ = message.print(); // A closed pipe is no reason to say more.
            return if message.use_stderr() { exit::BAD_INPUT } else { exit::DONE };
        }
    };
    crate::solver::SHARED_WATCH.get_or_init(|| solving::WATCH);
    crate::external::CATCH_INTERRUPTS.get_or_init(|| console::catch_interrupts);
    match cli
        .command
        .map_or_else(|| caller::for_person(|caller| cli.play.execute(caller)), Command::run)
    {
        Ok(code) => code,
        Err(Error::Interrupted) => exit::INTERRUPTED,
        Err(Error::File { source, .. }) if source.kind() == ErrorKind::BrokenPipe => exit::DONE,
        Err(error) => {
            console::say(&format!("error: {error}"));
            exit::BAD_INPUT
        }
    }
}

/// Runs a command that plays games, from the words after `sim`.
pub(crate) fn execute(words: &[String], caller: &Caller) -> Result<Finding> {
    let cli = Cli::try_parse_from(["sim"].into_iter().chain(words.iter().map(String::as_str)));
    let cli = cli.map_err(|refusal| {
        let message = refusal.to_string();
        let cause = message.split("\n\n").next().unwrap_or_default();
        Error::Input(cause.trim_start_matches("error: ").to_owned())
    })?;
    match cli.command {
        None => cli.play.execute(caller),
        Some(command) => command.execute(caller),
    }
}
