//! `sim analyse`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::Analyse;
use crate::cli::args::{EvalArg, RulesArgs, SeedArg};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::game::Roll;
use crate::lab::{Options, Output, parse};

/// Rank the moves of a position by playing each of them out
#[derive(Args)]
#[command(after_help = "Examples:
  sim analyse --position 0:b.b.5.7/3:b.b.5.61@0 --roll 3
  sim analyse --position 0:5/3:c@0 --set marbles=1 --strategy perfect --eval perfect --out -")]
pub(in crate::cli) struct AnalyseArgs {
    /// The position, which also names the arms in use
    #[arg(long, visible_alias = "start", value_name = "POSITION")]
    position: String,
    /// The roll to play [default: all six]
    #[arg(long, value_name = "1-6", allow_negative_numbers = true, value_parser = parse::roll)]
    roll: Option<Roll>,
    /// How many games to play from each move
    #[arg(long, value_name = "N", default_value_t = Analyse::new("").rollouts, allow_negative_numbers = true, value_parser = parse::games)]
    rollouts: u64,
    /// How every player goes on
    #[arg(long, value_name = "S", default_value_t = Analyse::new("").strategy)]
    strategy: String,
    #[command(flatten)]
    judge: EvalArg,
    /// Also write a CSV file, or - for standard output
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rules: RulesArgs,
}

impl AnalyseArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        options.out = self.out.map_or(Output::Nowhere, Output::File);
        let mut analyse = Analyse::new(&self.position);
        analyse.conditions = self.rules.conditions(&mut options)?;
        analyse.conditions.seed = self.seed.seed;
        analyse.roll = self.roll;
        analyse.rollouts = self.rollouts;
        analyse.strategy = self.strategy;
        analyse.eval = self.judge.eval;
        output::show(analyse.play(&options), output::summary).map(|_| exit::DONE)
    }
}
