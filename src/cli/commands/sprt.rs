//! `sim sprt`.

use clap::Args;

use crate::cli::args::{LuckArg, RowsArg, StudyArgs, TableArgs};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Lead, Options, Sprt, Verdict, parse};

/// Is the first strategy better? Plays until that is settled: exit 0 if so, 1 if not, 3 if undecided
#[derive(Args)]
#[command(after_help = "Examples:
  sim sprt --strategies learned,heuristic
  sim sprt --strategies mcts:budget=200,learned --luck
  sim sprt --strategies shortcut,greedy --players 4 --points 0,1 --games 1M")]
pub(in crate::cli) struct SprtArgs {
    /// The new strategy, then those that it must beat
    #[arg(long, value_name = "NEW,OLD")]
    strategies: String,
    /// The two hypotheses, as the new strategy's lead in logistic Elo [default: 0,5, or 0,1 with --luck]
    #[arg(long, value_name = "H0,H1", allow_hyphen_values = true, value_parser = parse::leads)]
    elo: Option<[f64; 2]>,
    /// The two hypotheses, in points of win rate above the fair share
    #[arg(long, value_name = "H0,H1", conflicts_with = "elo", allow_hyphen_values = true, value_parser = parse::leads)]
    points: Option<[f64; 2]>,
    /// The chance of saying "better" when H0 is true
    #[arg(long, value_name = "X", default_value_t = Sprt::new("").alpha, allow_negative_numbers = true)]
    alpha: f64,
    /// The chance of saying "not better" when H1 is true
    #[arg(long, value_name = "X", default_value_t = Sprt::new("").beta, allow_negative_numbers = true)]
    beta: f64,
    /// Give up, undecided, after this many games [default: never]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    games: Option<u64>,
    #[command(flatten)]
    rows: RowsArg,
    #[command(flatten)]
    luck: LuckArg,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    table: TableArgs,
}

impl SprtArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        self.study.apply(&mut options);
        let conditions = self.table.conditions(&mut options)?;
        let lead = match (self.elo, self.points) {
            (Some([h0, h1]), _) => Lead::Elo(h0, h1),
            (_, Some([h0, h1])) => Lead::Points(h0, h1),
            _ => Lead::Auto,
        };
        let Self { strategies, alpha, beta, games, .. } = self;
        let test = Sprt {
            strategies,
            conditions,
            lead,
            alpha,
            beta,
            games,
            by_seat: self.rows.by,
            luck: self.luck.luck,
        };
        Ok(match output::show(test.play(&options), output::summary)?.verdict {
            Some(Verdict::Better) => exit::DONE,
            Some(Verdict::NotBetter) => exit::NOT_BETTER,
            None => exit::UNDECIDED,
        })
    }
}
