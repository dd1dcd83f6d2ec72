//! `sim train`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{Arms, CheckpointArgs, RulesArgs, SeedArg};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Conditions, Options, Output, Results, Train, TrainResult, parse};
use crate::report::summary::layout::grouped;

/// Learn an evaluator by self-play, for any rules and table
#[derive(Args)]
#[command(after_help = "Examples:
  sim train --set hop=off --games 5k --out walk.weights
  sim --set hop=off --strategies learned:eval=walk.weights,learned
  sim train --adapt --set centre=exact --out exact.weights  # a minute
  sim train --teacher duel --games 5k --out small.weights
  sim train --players 3,4 --hidden 128 --from crowd --out family.weights  # some minutes")]
pub(in crate::cli) struct TrainArgs {
    /// How many games of self-play
    #[arg(long, value_name = "N", default_value_t = Train::default().games, allow_negative_numbers = true, value_parser = parse::games)]
    games: u64,
    /// How many players, on their usual arms; with several numbers, the tables take turns [default: two sides]
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    players: Vec<usize>,
    /// A table by its arms; may be repeated
    #[arg(long, value_name = "A,B,…", value_parser = parse::arms)]
    arms: Vec<Arms>,
    /// The weights file [default: a new file under results/]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Learn the very weights that `eval=adapt` uses for these rules and this table
    #[arg(long, conflicts_with_all = ["games", "from", "teacher", "hidden", "lambda", "rate", "exploration", "seed"])]
    adapt: bool,
    /// Weights to start from: built-in ones, or a file [default: random ones]
    #[arg(long, value_name = "NAME|FILE")]
    from: Option<String>,
    /// Weights whose choices, one roll ahead, are learned: built-in ones, a file or `auto` [default: none]
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "lambda")]
    teacher: Option<String>,
    /// Hidden units: a multiple of 64; with --from, no fewer than those weights have
    #[arg(long, value_name = "N", default_value_t = Train::default().hidden)]
    hidden: usize,
    /// The λ of TD(λ): how far back an error reaches, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = Train::default().lambda, allow_negative_numbers = true)]
    lambda: f32,
    /// The first learning rate; it falls evenly to a hundredth of that
    #[arg(long, value_name = "X", default_value_t = Train::default().rate, allow_negative_numbers = true)]
    rate: f32,
    /// The share of moves that are made at random
    #[arg(long, value_name = "X", default_value_t = Train::default().exploration, allow_negative_numbers = true)]
    exploration: f32,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

impl TrainArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        options.out = self.out.map_or(Output::NewFile, Output::File);
        self.checkpoint.apply(&mut options);
        let Conditions { rules, team_size, .. } = self.rules.conditions(&mut options)?;
        let Self {
            players,
            arms,
            games,
            hidden,
            lambda,
            rate,
            exploration,
            from,
            teacher,
            adapt,
            ..
        } = self;
        let team_size = team_size.unwrap_or(1);
        let seed = self.seed.seed;
        let train = Train {
            rules,
            team_size,
            players,
            arms,
            games,
            hidden,
            lambda,
            rate,
            exploration,
            seed,
            from,
            teacher,
            adapt,
        };
        output::show(train.play(&options), how_to_play).map(|_| exit::DONE)
    }
}

fn how_to_play(results: &Results<TrainResult>) -> String {
    let Some(spec) = results.spec() else { return String::new() };
    format!(
        "Learned from {} games. To play these weights, use the strategy\n{spec}\n",
        grouped(results.games)
    )
}
