//! The `sim` command line.

mod args;
mod commands;
mod console;
mod layout;
mod output;
mod positions;
mod summary;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::Parser;

use crate::error::Error;
use commands::Command;

/// Exit codes.
mod exit {
    pub const DONE: u8 = 0;
    pub const BAD_INPUT: u8 = 2;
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
    match cli.command.map_or_else(|| cli.play.run(), Command::run) {
        Ok(code) => code,
        Err(Error::Interrupted) => exit::INTERRUPTED,
        Err(Error::File { source, .. }) if source.kind() == ErrorKind::BrokenPipe => exit::DONE,
        Err(error) => {
            console::say(&format!("error: {error}"));
            exit::BAD_INPUT
        }
    }
}
