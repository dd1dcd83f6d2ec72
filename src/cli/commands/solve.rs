//! `sim solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use crate::cli::args::{Arms, MachineArgs, RulesArgs, parse_arms};
use crate::cli::positions::{Answers, Positions, PositionsArgs};
use crate::cli::{exit, solving};
use crate::error::{Result, bad_input, ensure};
use crate::files;
use crate::game::Game;
use crate::sheet::Cell;
use crate::solver::Table;

/// Work out the exact chances of a two-player game with one or two marbles each
#[derive(Args)]
#[command(after_help = "Examples:
  sim solve --set marbles=1
  echo 0:5/3:c@0 | sim solve --positions - --set marbles=1
  sim solve --rules hasbro --set marbles=1 --arms 0,1 --table hasbro.table")]
pub(in crate::cli) struct Solve {
    /// A file with one position on each line, or - for standard input [default: the start]
    #[arg(long, value_name = "FILE|-")]
    positions: Option<PathBuf>,
    /// The two arms in use, unless the positions name them [default: opposite ones]
    #[arg(long, value_name = "A,B", value_parser = parse_arms, conflicts_with = "positions")]
    arms: Option<Arms>,
    /// The table to use, or to make if there is none [default: one in the cache folder]
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Solve {
    pub fn run(self) -> Result<u8> {
        let pool = self.machine.machine()?.thread_pool()?;
        let Positions { games, listed } = match self.positions {
            Some(positions) => PositionsArgs { positions, rules: self.rules }.read()?,
            None => start_alone(&self.rules, self.arms)?,
        };
        games.iter().try_for_each(|game| Table::check_size(game))?;
        let path = self.table.as_deref();
        path.map_or(Ok(()), |path| check_one_table_serves(&games, path))?;

        // Game by game, so that one table is in memory at a time.
        let mut wins = vec![0.0; listed.len()];
        for (index, game) in games.iter().enumerate() {
            let table = pool.install(|| Table::load_or_solve(game, path, solving::WATCH))?;
            for (win, (_, position)) in wins.iter_mut().zip(&listed).filter(|it| it.1.0 == index) {
                *win = table.win(position);
            }
        }
        let mut answers = Answers::new(&["position", "win"])?;
        for ((index, position), win) in listed.iter().zip(wins) {
            answers.row(&[&games[*index].position_text(position), &Cell::Real(win).to_string()])?;
        }
        answers.finish().map(|()| exit::DONE)
    }
}

fn start_alone(flags: &RulesArgs, arms: Option<Arms>) -> Result<Positions> {
    let game = flags.game(arms.map(|Arms(arms)| arms).as_deref())?;
    Ok(Positions { listed: vec![(0, game.start())], games: vec![Arc::new(game)] })
}

fn check_one_table_serves(games: &[Arc<Game>], path: &Path) -> Result<()> {
    ensure!(!files::is_standard_stream(path), "a table cannot be `-`: name a file");
    match games.iter().find(|game| !Table::serves_both(&games[0], game)) {
        None => Ok(()),
        Some(other) => Err(bad_input!(
            "arms {:?} and {:?} need a table each: drop --table, or split the positions",
            games[0].arms(),
            other.arms()
        )),
    }
}
