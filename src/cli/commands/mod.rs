//! One file for each command.

mod analyse;
mod bots;
mod check_bot;
mod choose;
mod completions;
mod league;
mod loss;
mod merge;
mod moves;
mod perft;
pub(super) mod play;
mod replay;
mod report;
mod rules;
mod run;
mod solve;
mod sprt;
mod train;
mod tune;

use clap::Subcommand;

use super::caller::{self, Caller, Finding};
use crate::error::{Result, bad_input};

pub(crate) use merge::join;

#[derive(Subcommand)]
pub(super) enum Command {
    Strategies(bots::Strategies),
    Rules(rules::PrintRules),
    League(league::PlayLeague),
    Sprt(sprt::SequentialTest),
    Run(run::RunExperiment),
    Merge(merge::Merge),
    Report(report::Report),
    Tune(tune::Tune),
    Train(train::Train),
    Solve(solve::Solve),
    Loss(loss::Loss),
    Analyse(analyse::Analyse),
    Replay(replay::Replay),
    Moves(moves::ListMoves),
    Choose(choose::Choose),
    Perft(perft::Perft),
    CheckBot(check_bot::CheckBot),
    Completions(completions::Completions),
}

impl Command {
    /// Returns the exit code.
    pub fn run(self) -> Result<u8> {
        match self {
            Self::Strategies(command) => command.run(),
            Self::Rules(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Loss(command) => command.run(),
            Self::Analyse(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Moves(command) => command.run(),
            Self::Choose(command) => command.run(),
            Self::Perft(command) => command.run(),
            Self::CheckBot(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::League(_) | Self::Sprt(_) | Self::Run(_) | Self::Merge(_) | Self::Tune(_) => {
                caller::for_person(|caller| self.execute(caller))
            }
        }
    }

    /// For the commands whose result is rows of games played.
    pub fn execute(self, caller: &Caller) -> Result<Finding> {
        match self {
            Self::League(command) => command.execute(caller),
            Self::Sprt(command) => command.execute(caller),
            Self::Run(command) => command.execute(caller),
            Self::Merge(command) => command.execute(caller),
            Self::Tune(command) => command.execute(caller),
            _ => Err(bad_input!("that command can only be given on the command line")),
        }
    }
}
