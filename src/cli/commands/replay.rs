//! `sim replay`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedI64ValueParser;

use crate::analysis::{Replay, ReplayResult, Source};
use crate::cli::args::{EvalArg, TableArgs};
use crate::cli::{exit, output};
use crate::error::Result;
use crate::lab::study::MAX_GAMES;
use crate::lab::{Options, Output, Results};

/// The flags that a results file stands in for.
const SETTINGS: [&str; 9] =
    ["strategies", "players", "arms", "start", "seed", "dice", "rules", "set", "team_size"];

/// Show a saved game or one of a run, move by move, with its worst moves marked
#[derive(Args)]
#[command(after_help = "Examples:
  sim replay --strategies greedy,random --seed 7 --game 3
  sim replay --strategies greedy,random --set marbles=1 --eval perfect --boards
  sim --strategies heuristic,greedy --out duel.csv
  sim replay --from duel.csv --game 41 --out game.html")]
pub(in crate::cli) struct ReplayArgs {
    /// A game that `sim play` saved, or that was typed in
    #[arg(value_name = "FILE", conflicts_with_all = SETTINGS, conflicts_with_all = ["from", "game"])]
    file: Option<PathBuf>,
    /// The entrants of the run
    #[arg(long, value_name = "A,B,…", required_unless_present_any = ["from", "file"])]
    strategies: Option<String>,
    /// Take the entrants, table, rules and seed from the results of a run or an experiment
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = SETTINGS)]
    from: Option<PathBuf>,
    /// Which cell of the experiment
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        requires = "from",
        conflicts_with = "strategies"
    )]
    cell: Option<u64>,
    /// Which game, counted from 0 through all blocks
    #[arg(long, value_name = "K", default_value_t = 0, allow_negative_numbers = true, value_parser = RangedI64ValueParser::<u64>::from(0..MAX_GAMES as i64))]
    game: u64,
    /// How many of the worst moves to mark
    #[arg(long, value_name = "N", default_value_t = Replay::USUAL_WORST, allow_negative_numbers = true)]
    worst: usize,
    #[command(flatten)]
    judge: EvalArg,
    /// Draw the board before every move
    #[arg(long, conflicts_with = "out")]
    boards: bool,
    /// Write the game as a page to step through, or - for standard output
    #[arg(long, value_name = "FILE.html|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
}

impl ReplayArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        options.out = self.out.map_or(Output::Nowhere, Output::File);
        let conditions = self.table.conditions(&mut options)?;
        let game = self.game;
        let source = match (self.file, self.from) {
            (Some(saved), _) => Source::Saved(saved),
            (_, Some(file)) => Source::Results { file, cell: self.cell, game },
            _ => Source::Run { strategies: self.strategies.unwrap_or_default(), conditions, game },
        };
        let mut replay = Replay::new(source);
        replay.worst = self.worst;
        replay.eval = self.judge.eval;
        let text = |game: &Results<ReplayResult>| match options.out {
            Output::Nowhere => game.moves_text(self.boards) + &game.verdict_text() + "\n",
            _ => game.verdict_text() + "\n" + &output::written(game),
        };
        output::show(replay.write_page(&options), text).map(|_| exit::DONE)
    }
}
