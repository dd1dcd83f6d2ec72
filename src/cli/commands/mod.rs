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

use crate::error::Result;

#[derive(Subcommand)]
pub(super) enum Command {
    Strategies(bots::Strategies),
    Rules(rules::PrintRules),
    League(league::League),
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
            Self::League(command) => command.run(),
            Self::Sprt(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Tune(command) => command.run(),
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
        }
    }
}
