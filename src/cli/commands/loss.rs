//! `sim loss`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::{Losses, MILLION, measure_losses};
use crate::cli::args::{MachineArgs, TableArgs};
use crate::cli::console::{self, Progress};
use crate::cli::exit;
use crate::cli::layout::{aligned, grouped, percent};
use crate::cli::output::Output;
use crate::cli::summary::told_apart;
use crate::error::{Result, ensure, quote};
use crate::play::Contest;
use crate::runner::parse;
use crate::runner::{Entry, Heading, blocks_for};
use crate::sheet::csv_bytes;
use crate::solver::Table;
use crate::stats::Estimate;

/// Measure exactly how much winning chance bots give away, in a game small enough to solve
#[derive(Args)]
#[command(after_help = "Examples:
  sim loss --strategies random,greedy,perfect --set marbles=1
  sim loss --strategies mcts:budget=16,mcts:budget=256 --set marbles=1 --games 1000 --out -")]
pub(in crate::cli) struct Loss {
    /// The bots to measure. Each plays the opponent, all on the same dice
    #[arg(long, value_name = "A,B,…")]
    strategies: String,
    /// The opponent, which decides what positions come up
    #[arg(long, value_name = "S", default_value = "perfect")]
    against: String,
    /// How many games each bot plays; rounded up to whole blocks
    #[arg(long, value_name = "N", default_value = "10000", allow_negative_numbers = true, value_parser = parse::games)]
    games: u64,
    /// The CSV file, or - for standard output [default: a new file under results/]
    #[arg(long, value_name = "FILE|-")]
    out: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Loss {
    pub fn run(self) -> Result<u8> {
        let (machine, simulation) =
            (self.machine.machine()?, self.table.simulation(&self.strategies)?);
        let mut bots = simulation.entries()?;
        Entry::number_repeats(&mut bots);
        let opponents = self.table.simulation(&self.against)?.entries()?;
        ensure!(opponents.len() == 1, "--against {} names several: keep one", quote(&self.against));
        ensure!(
            bots.iter().chain(&opponents).all(|entry| entry.members.len() == 1),
            "only games of 2 players can be solved: use no teams"
        );
        let output = Output::new(self.out.as_deref(), "loss", "csv")?;

        let contest = |bot: &Entry| {
            simulation.contest_between(&[bot.clone(), opponents[0].clone()], machine.kernel)
        };
        // Any of this may solve the game, which is to use the threads that were asked for.
        let (contests, table) = machine.thread_pool()?.install(|| {
            let contests = bots.iter().map(contest).collect::<Result<Vec<_>>>()?;
            Table::shared(&contests[0].game).map(|table| (contests, table))
        })?;
        console::pass_on_notes(contests.iter().flat_map(Contest::players));
        let blocks = blocks_for(&contests[0], self.games)?;
        let games = blocks * contests[0].games_per_block();
        if games != self.games {
            console::note(&format!("playing {} games each, to fill whole blocks", grouped(games)));
        }
        let progress = Progress::games(Some(games.saturating_mul(contests.len() as u64)));
        let losses = measure_losses(&contests, &table, blocks, &machine, &progress)?;
        drop(progress);

        let headings: Vec<_> = contests.iter().map(Heading::of).collect();
        let rows: Vec<_> =
            losses.iter().zip(&headings).map(|(it, heading)| it.row(heading)).collect();
        let path = output.write(&csv_bytes(&rows))?;
        output.show(&summary(&headings, &losses, &opponents[0].label))?;
        if let Some(path) = path {
            output.show(&format!("Written to {}", path.display()))?;
        }
        Ok(exit::DONE)
    }
}

fn summary(headings: &[Heading], losses: &[Losses], opponent: &str) -> String {
    let header = ["strategy", "decisions", "loss per decision", "loss per game", "not best"];
    let cell = |Estimate { value, low, high }, show: fn(f64) -> String| {
        format!("{} ({} to {})", show(value), show(low), show(high))
    };
    let mut rows = vec![header.map(String::from).to_vec()];
    let mut notes = format!(
        "Losses are in millionths of a win, with 95% intervals, from {} games each against {opponent}.",
        grouped(losses[0].games())
    );
    for (Heading { labels, specs, .. }, losses) in headings.iter().zip(losses) {
        rows.push(vec![
            told_apart(
                &labels[0],
                &specs[0],
                headings.iter().map(|it| (&it.labels[0], &it.specs[0])),
            ),
            grouped(losses.decisions()),
            cell(losses.per_decision(), |loss| format!("{:.1}", loss * MILLION)),
            cell(losses.per_game(), |loss| format!("{:.0}", loss * MILLION)),
            cell(losses.mistake_rate(), percent),
        ]);
        let cut_short = losses.unfinished + losses.faults.iter().sum::<u64>();
        if cut_short > 0 {
            notes += &format!(
                "\n{} games of {} ended early, by max_rolls or a forfeit: only the moves made count.",
                grouped(cut_short),
                labels[0]
            );
        }
    }
    format!("{}\n\n{notes}", aligned(&rows, 1))
}
