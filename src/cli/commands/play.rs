//! `sim` with no command: play games and write the win rates.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::args::{MachineArgs, TableArgs};
use crate::cli::console::{self, Progress};
use crate::cli::numbers::{grouped, parse_games};
use crate::cli::output::Output;
use crate::cli::{exit, summary};
use crate::error::{Error, Result};
use crate::report::{csv_bytes, result_row};
use crate::runner::{Standing, Tally, blocks_for};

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
        let labels: Vec<&str> =
            contest.entrants.iter().map(|entrant| entrant.label.as_str()).collect();
        let output = Output::new(self.out.as_deref(), &labels.join("-"), "csv")?;

        let games = blocks * contest.games_per_block();
        let progress = Progress::games(Some(games));
        console::announce(&machine);
        console::pass_on_notes(contest.players());
        if games != self.games {
            console::note(&format!(
                "{} games are rounded up to {games}, whole blocks of {}",
                self.games,
                labels.len()
            ));
        }
        let mut tally = Tally::new(&contest);
        let played =
            tally.play(&contest, 0..blocks, &machine, &progress, |_| Ok(ControlFlow::Continue(())));
        drop(progress);
        if tally.blocks == 0 {
            if let Err(Error::Interrupted) = played {
                console::note(
                    "interrupted before one block was finished, so there is no result, not even a partial one",
                );
            }
            return played.map(|()| exit::DONE);
        }

        let standings = Standing::by_entrant(&contest, &tally);
        let shown = if self.by == By::Seat {
            Standing::by_seat(&contest, &tally)
        } else {
            standings.clone()
        };
        let csv = csv_bytes(
            &shown.iter().map(|standing| result_row(&contest, standing)).collect::<Vec<_>>(),
        );
        // The file comes first, and the table even if the file fails: neither may cost the other.
        let written = if played.is_ok() { output.write(&csv) } else { output.write_partial(&csv) };
        output.show(&format!(
            "{}\n\n{}",
            summary::table(&shown),
            summary::conclusion(&standings, &tally)
        ))?;
        if let Some(path) = written? {
            output.show(&format!("Written to {}", path.display()))?;
        }
        if played.is_err() {
            console::note(&format!(
                "the result is partial: {} of {} games",
                grouped(standings[0].games),
                grouped(games)
            ));
        }
        played.map(|()| exit::DONE)
    }
}
