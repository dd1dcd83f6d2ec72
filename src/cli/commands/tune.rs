//! `sim tune`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{LuckArg, SaveArgs, TableArgs};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Objective, Options, Results, Tune, TuneResult, parse};

/// Search a strategy's parameters for the most wins or the least loss. The last line printed is the result
#[derive(Args)]
#[command(after_help = "Examples:
  sim tune --strategy heuristic --against greedy --games 500k
  sim tune --strategy cautious --objective loss --decisions 10k --games 20k --terms terms.csv
  sim tune --strategy shortcut --against greedy --players 4 --bound love=0..60 --games 200k
  sim tune --strategy heuristic --against greedy --from-zero --fix progress=5 --games 500k
  sim tune --strategy cautious --against heuristic --games 200k --save bolder.bot")]
pub(in crate::cli) struct TuneArgs {
    /// The strategy, with the values to start from
    #[arg(long, value_name = "S")]
    strategy: String,
    /// Its opponents
    #[arg(long, value_name = "A,B,…", default_value_t = Tune::new("").against)]
    against: String,
    /// `wins` in real games; or `loss` on a fixed set of decisions by a judge, which takes seconds
    #[arg(long, value_name = "WHAT", default_value = "wins")]
    objective: Objective,
    /// How many games in all. By wins a tenth go to the final trial, and by loss all [default: 2M, or 400k]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    games: Option<u64>,
    /// How many generations of candidates, at most
    #[arg(long, value_name = "N", default_value_t = Tune::new("").generations, allow_negative_numbers = true)]
    generations: usize,
    /// By loss: the judge [default: perfect where the game can be solved, else auto]
    #[arg(long, value_name = "NAME|FILE")]
    eval: Option<String>,
    /// By loss: how many decisions are judged [default: 200k, or 50k if every candidate must be asked]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    decisions: Option<u64>,
    #[command(flatten)]
    luck: LuckArg,
    /// Search only these parameters, and any that have a bound
    #[arg(long, value_name = "KEY,…", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave a parameter out of the search; may be repeated
    #[arg(long, value_name = "KEY[=VALUE]", value_delimiter = ',')]
    fix: Vec<String>,
    /// Search a parameter within these bounds; may be repeated
    #[arg(long, value_name = "KEY=LOW..HIGH", value_delimiter = ',', value_parser = parse::bound)]
    bound: Vec<(String, RangeInclusive<f64>)>,
    /// Start every searched parameter at 0, or as near as its bounds allow
    #[arg(long)]
    from_zero: bool,
    /// By wins: how widely the first generation looks, as a share of each range
    #[arg(long, value_name = "X", default_value_t = Tune::new("").step, allow_negative_numbers = true)]
    step: f64,
    /// Write a formula with its tuned values as the defaults
    #[arg(long, value_name = "FILE.bot")]
    save: Option<PathBuf>,
    /// Then measure what each parameter is worth, and write that to this CSV file
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    #[command(flatten)]
    files: SaveArgs,
    #[command(flatten)]
    table: TableArgs,
}

impl TuneArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        self.files.apply(&mut options);
        let conditions = self.table.conditions(&mut options)?;
        let Self { strategy, against, objective, games, generations, eval, decisions, .. } = self;
        let Self { only, bound, from_zero, step, save, terms, luck: LuckArg { luck }, .. } = self;
        let fix = self.fix.iter().map(|text| parse::fix(text)).collect();
        let tune = Tune {
            strategy,
            against,
            conditions,
            objective,
            games,
            generations,
            eval,
            decisions,
            luck,
            only,
            fix,
            bound,
            from_zero,
            step,
            save,
            terms,
        };
        let text = |results: &Results<TuneResult>| match results.trial {
            Some(_) => output::summary(results) + &results.spec + "\n",
            None => output::summary(results),
        };
        output::show(tune.play(&options), text).map(|_| exit::DONE)
    }
}
