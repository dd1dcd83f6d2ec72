//! `sim sprt`.

use clap::Args;

use crate::cli::args::{MachineArgs, TableArgs};
use crate::cli::caller::{Caller, Finding};
use crate::cli::exit;
use crate::cli::study::{RowsArg, Study, StudyArgs};
use crate::error::{Result, bad_input, quote};
use crate::runner::parse;
use crate::stats::{Sprt, Verdict, rate_from_elo};
use crate::study::{Plan, Stop, Terms};

/// Is the first strategy better? Plays until that is settled: exit 0 if so, 1 if not, 3 if undecided
#[derive(Args)]
#[command(after_help = "Examples:
  sim sprt --strategies learned,heuristic
  sim sprt --strategies shortcut,greedy --players 4 --points 0,1 --games 1M")]
pub(in crate::cli) struct SequentialTest {
    /// The new strategy, then those that it must beat
    #[arg(long, value_name = "NEW,OLD")]
    strategies: String,
    /// The two hypotheses, as the new strategy's lead in Elo
    #[arg(long, value_name = "H0,H1", default_value = "0,5", allow_hyphen_values = true, value_parser = parse_bounds)]
    elo: Bounds,
    /// The two hypotheses, in points of win rate above the fair share
    #[arg(long, value_name = "H0,H1", conflicts_with = "elo", allow_hyphen_values = true, value_parser = parse_bounds)]
    points: Option<Bounds>,
    /// The chance of saying "better" when H0 is true
    #[arg(long, value_name = "X", default_value_t = 0.05, allow_negative_numbers = true)]
    alpha: f64,
    /// The chance of saying "not better" when H1 is true
    #[arg(long, value_name = "X", default_value_t = 0.05, allow_negative_numbers = true)]
    beta: f64,
    /// Give up, undecided, after this many games [default: never]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse::games)]
    games: Option<u64>,
    #[command(flatten)]
    rows: RowsArg,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

#[derive(Clone, Copy)]
struct Bounds([f64; 2]);

fn parse_bounds(text: &str) -> Result<Bounds> {
    let read = || {
        let (low, high) = text.split_once(',')?;
        Some([low.trim().parse::<f64>().ok()?, high.trim().parse().ok()?])
    };
    let bounds = read().filter(|[low, high]| low < high && low.is_finite() && high.is_finite());
    bounds.map(Bounds).ok_or_else(|| {
        bad_input!("{} is not two numbers with the lower first, such as `0,5`", quote(text))
    })
}

impl SequentialTest {
    pub fn execute(self, caller: &Caller) -> Result<Finding> {
        let machine = self.machine.machine()?;
        let simulation = caller.simulation(&self.table, &self.strategies)?;
        let sides = simulation.contest(machine.kernel)?.entrants.len();
        let [h0, h1] = match self.points {
            Some(Bounds(points)) => points.map(|points| 1.0 / sides as f64 + points / 100.0),
            None => self.elo.0.map(|elo| rate_from_elo(elo, sides)),
        };
        let stop = Stop::Test(Sprt::new(h0, h1, self.alpha, self.beta)?);
        let terms = Terms { games: self.games, stop, by_seat: self.rows.by_seat(), luck: None };
        let mut plan = Plan::run(simulation, &terms, machine.kernel)?;
        let title = format!("sprt-{}", plan.ledger.cells[0].headings[0].labels.join("-"));
        let mut finding = self.study.conduct(Study::new(&mut plan, &title), &machine, caller)?;
        let code = match plan.ledger.cells[0].evidence().and_then(|(_, verdict)| verdict) {
            Some(Verdict::Better) => exit::DONE,
            Some(Verdict::NotBetter) => exit::NOT_BETTER,
            None => exit::UNDECIDED,
        };
        finding.ended = finding.ended.map(|_| code);
        Ok(finding)
    }
}
