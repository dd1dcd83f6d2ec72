//! `sim replay`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedI64ValueParser;

use crate::analysis::{Record, SavedRun, Step, replay_page};
use crate::cli::args::{MachineArgs, TableArgs};
use crate::cli::judge::JudgeArg;
use crate::cli::output::{self, Output};
use crate::cli::{console, exit};
use crate::cpu::Kernel;
use crate::draw;
use crate::error::Result;
use crate::files;
use crate::game::Position;
use crate::play::Contest;
use crate::runner::MOST_GAMES;

/// The flags that a results file stands in for.
const SETTINGS: [&str; 8] =
    ["strategies", "players", "arms", "start", "seed", "rules", "set", "team_size"];

/// Show one game of a run, move by move, with its worst moves marked
#[derive(Args)]
#[command(after_help = "Examples:
  sim replay --strategies greedy,random --seed 7 --game 3
  sim replay --strategies greedy,random --set marbles=1 --eval perfect --boards
  sim --strategies heuristic,greedy --out duel.csv
  sim replay --from duel.csv --game 41 --out game.html")]
pub(in crate::cli) struct Replay {
    /// The entrants of the run
    #[arg(long, value_name = "A,B,…", required_unless_present = "from")]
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
    #[arg(long, value_name = "K", default_value_t = 0, allow_negative_numbers = true, value_parser = RangedI64ValueParser::<u64>::from(0..MOST_GAMES as i64))]
    game: u64,
    /// How many of the worst moves to mark
    #[arg(long, value_name = "N", default_value_t = 5, allow_negative_numbers = true)]
    worst: usize,
    #[command(flatten)]
    judge: JudgeArg,
    /// Draw the board before every move
    #[arg(long, conflicts_with = "out")]
    boards: bool,
    /// Write the game as a page to step through, or - for standard output
    #[arg(long, value_name = "FILE.html|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Replay {
    pub fn run(self) -> Result<u8> {
        let kernel = self.machine.machine()?.kernel;
        let output = self.out.as_deref().map(|path| self.page_output(path)).transpose()?;
        let contest = self.contest(kernel)?;
        let judge = self.judge.judge(&contest, kernel)?;
        let cancelled = console::catch_interrupts();
        let mut record = Record::play(&contest, self.game, cancelled)?;
        if self.worst > 0 {
            record.mark_worst(self.worst, &judge, cancelled)?;
        }
        match output {
            Some(output) => {
                let path = output.write(replay_page(&record).as_bytes())?;
                output.show(&verdict(&record))?;
                if let Some(path) = path {
                    output.show(&format!("Written to {}", path.display()))?;
                }
            }
            None => print_game(&record, self.boards)?,
        }
        Ok(exit::DONE)
    }

    fn page_output(&self, path: &Path) -> Result<Output> {
        files::check_distinct(self.from.as_deref().into_iter().chain([path]))?;
        Output::new(Some(path), "", "html")
    }

    fn contest(&self, kernel: Kernel) -> Result<Contest> {
        let Some(path) = &self.from else {
            let strategies = self.strategies.as_deref().unwrap_or_default();
            return self.table.simulation(strategies)?.contest(kernel);
        };
        let run = SavedRun::read(path, self.cell)?;
        run.note.as_deref().into_iter().for_each(console::note);
        if run.games.is_some_and(|games| self.game >= games) {
            console::note(&format!(
                "the run ended before game {}, which a longer one would play",
                self.game
            ));
        }
        run.contest(kernel)
    }
}

fn print_game(record: &Record, has_boards: bool) -> Result<()> {
    let game = &record.contest.game;
    let board = |position: &Position| {
        format!("\n{}{}\n\n", draw::text(game, position), game.position_text(position))
    };
    let seat = |&arm: &usize| format!("arm {arm}: {}", record.label(arm));
    let seats: Vec<_> = game.arms().iter().map(seat).collect();
    output::print(format!("{}\n{}\n\n", record.title(), seats.join(", ")))?;
    for step in &record.steps {
        let before = if has_boards { board(&step.ply.position) } else { String::new() };
        output::print(before + &line(record, step) + "\n")?;
    }
    output::print(board(&record.end) + &verdict(record) + "\n")
}

fn line(record: &Record, step: &Step) -> String {
    let mark = record.mistake_text(step).map_or(String::new(), |text| format!("  ? {text}"));
    format!("{:>5}. {}{mark}", step.number, record.step_text(step))
}

/// Who won, and the worst moves with their positions, ready for `sim analyse`.
fn verdict(record: &Record) -> String {
    let mut text = record.ending();
    text.extend(record.worst_title().map(|title| format!("\n\n{title}")));
    for step in record.worst() {
        let position = record.contest.game.position_text(&step.ply.position);
        text += &format!("\n{}\n       in {position}", line(record, step));
    }
    text
}
