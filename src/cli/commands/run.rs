//! `sim` with no command: play games and write the win rates.

use clap::Args;

use crate::cli::args::{LengthArgs, LuckArg, MeasuresArg, RowsArg, StudyArgs, TableArgs};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::{Options, Run};

#[derive(Args)]
#[command(after_help = "Examples:
  sim --games 1000000 --strategies greedy,mcts  # under a minute
  sim --games 100k --strategies heuristic,greedy --players 4 --by seat
  sim --precision 0.5% --strategies learned,heuristic --luck
  sim --strategies greedy,greedy --rules maedn --set tries=3 --measures
  sim --games 2k --strategies mcts,greedy --team-size 2 --out -")]
pub(in crate::cli) struct RunArgs {
    /// 2 to 6 entrants, each `name` or `name:key=value`; A+B,C+D makes teams. `sim strategies` lists them
    #[arg(long, value_name = "A,B,…", required = true)]
    strategies: Option<String>,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    rows: RowsArg,
    #[command(flatten)]
    luck: LuckArg,
    #[command(flatten)]
    measures: MeasuresArg,
    /// Check everything, and print the time that it should take
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    table: TableArgs,
}

impl RunArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        self.study.apply(&mut options);
        let conditions = self.table.conditions(&mut options)?;
        let strategies = self.strategies.unwrap_or_default();
        let LengthArgs { games, precision } = self.length;
        let run = Run {
            strategies,
            conditions,
            games,
            precision,
            by_seat: self.rows.by,
            luck: self.luck.luck,
            measures: self.measures.measures,
        };
        if self.dry_run {
            return output::print(format!("{}\n", run.forecast(&options)?));
        }
        output::show(run.play(&options), output::summary).map(|_| exit::DONE)
    }
}
