//! `sim` with no command: play games and write the win rates.

use crate::cli::args::{MachineArgs, TableArgs};
use crate::error::Result;
use crate::runner::{typed::parse_games, *};
use clap::{Args, ValueEnum};
use std::path::PathBuf;
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum By {
    Entrant,
    Seat,
}

#[derive(Args)]
#[command(after_help = "Examples:
  sim --games 1000000 --strategies greedy,mcts
  sim --games 100k --strategies heuristic,greedy,greedy,greedy --by seat
  sim --strategies mcts:budget=256,greedy --team-size 2 --rules hasbro --out -")]
pub(in crate::cli) struct Play {
    /// 2 to 6 entrants, each `name` or `name:key=value`; A+B,C+D makes teams. `sim strategies` lists them
    #[arg(long, value_name = "A,B,…", required = true)]
    strategies: Option<String>,
    /// How many games, such as 50000, 1e6 or 1M; rounded up to whole blocks
    #[arg(long, value_name = "N", default_value = "10000", allow_negative_numbers = true, value_parser = parse_games)]
    games: u64,
    /// One row for each entrant, or for each entrant and arm
    #[arg(long, value_name = "WHAT", default_value = "entrant", ignore_case = true)]
    by: By,
    /// The CSV file, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Play {
    pub fn run(self) -> Result<u8> {
        let machine = self.machine.machine()?;
        let contest = self
            .table
            .simulation(self.strategies.as_deref().unwrap_or_default())?
            .contest(machine.kernel)?;
        let blocks = blocks_for(&contest, self.games)?;
        let tally = tally_blocks(&contest, blocks, &machine, &())?;
        let heading = Heading::of(&contest);
        let rows: Vec<_> =
            Standing::by_entrant(&heading, &tally).iter().map(|it| it.row(&heading)).collect();
        crate::cli::output::print(crate::sheet::csv_bytes(&rows)).map(|()| 0)
    }
}
