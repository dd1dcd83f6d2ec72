//! One file for each command.

mod analyse;
mod check_bot;
mod choose;
mod completions;
mod discover;
mod experiment;
mod league;
mod loss;
mod merge;
mod moves;
mod new;
mod perft;
mod play;
mod replay;
mod report;
mod rules;
pub(super) mod run;
mod solve;
mod sprt;
mod strategies;
mod train;
mod tune;

use crate::error::Result;
use crate::lab::Options;

macro_rules! commands {
    ($($name:ident($arguments:ty),)*) => {
        #[derive(clap::Subcommand)]
        pub(super) enum Command {
            $($name($arguments),)*
        }

        impl Command {
            /// Returns the exit code.
            pub fn run(self, options: Options) -> Result<u8> {
                match self {
                    $(Self::$name(command) => command.run(options),)*
                }
            }
        }
    };
}

commands! {
    Strategies(strategies::StrategiesArgs),
    New(new::NewArgs),
    Rules(rules::PrintRulesArgs),
    League(league::LeagueArgs),
    Sprt(sprt::SprtArgs),
    Run(experiment::ExperimentArgs),
    Merge(merge::MergeArgs),
    Report(report::ReportArgs),
    Tune(tune::TuneArgs),
    Discover(discover::DiscoverArgs),
    Train(train::TrainArgs),
    Solve(solve::SolveArgs),
    Loss(loss::LossArgs),
    Analyse(analyse::AnalyseArgs),
    Replay(replay::ReplayArgs),
    Play(play::PlayArgs),
    Moves(moves::MovesArgs),
    Choose(choose::ChooseArgs),
    Perft(perft::PerftArgs),
    CheckBot(check_bot::CheckBotArgs),
    Completions(completions::CompletionsArgs),
}
