//! One file for each command.

mod bots;
mod choose;
mod moves;
mod perft;
pub(super) mod play;
mod rules;
mod train;

use clap::Subcommand;

use crate::error::Result;

#[derive(Subcommand)]
pub(super) enum Command {
    Strategies(bots::Strategies),
    Rules(rules::PrintRules),

    Train(train::Train),

    Moves(moves::ListMoves),
    Choose(choose::Choose),
    Perft(perft::Perft),
}

impl Command {
    /// Returns the exit code.
    pub fn run(self) -> Result<u8> {
        match self {
            Self::Strategies(command) => command.run(),
            Self::Rules(command) => command.run(),

            Self::Train(command) => command.run(),

            Self::Moves(command) => command.run(),
            Self::Choose(command) => command.run(),
            Self::Perft(command) => command.run(),
        }
    }
}
