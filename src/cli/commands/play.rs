//! `sim` with no command: play games and write the win rates.

use clap::Args;

use crate::cli::args::{MachineArgs, TableArgs};
use crate::cli::caller::{Caller, Finding};
use crate::cli::study::{LengthArgs, RowsArg, Study, StudyArgs};
use crate::error::Result;
use crate::runner::luck;
use crate::study::{Plan, Terms};

#[derive(Args)]
#[command(after_help = "Examples:
  sim --games 1000000 --strategies greedy,mcts  # about a minute
  sim --games 100k --strategies heuristic,greedy --players 4 --by seat
  sim --precision 0.5% --strategies learned,heuristic --luck
  sim --games 2k --strategies mcts,greedy --team-size 2 --rules hasbro --out -")]
pub(in crate::cli) struct Play {
    /// 2 to 6 entrants, each `name` or `name:key=value`; A+B,C+D makes teams. `sim strategies` lists them
    #[arg(long, value_name = "A,B,…", required = true)]
    strategies: Option<String>,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    rows: RowsArg,
    /// Take each roll's luck out of the scores, by this evaluator: the same rates from fewer games
    #[arg(long, value_name = "EVAL", num_args = 0..=1, default_missing_value = luck::USUAL_JUDGE)]
    luck: Option<String>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Play {
    pub fn execute(self, caller: &Caller) -> Result<Finding> {
        let machine = self.machine.machine()?;
        let simulation =
            caller.simulation(&self.table, self.strategies.as_deref().unwrap_or_default())?;
        let terms = Terms { by_seat: self.rows.by_seat(), luck: self.luck, ..self.length.terms() };
        let mut plan = Plan::run(simulation, &terms, machine.kernel)?;
        let title = plan.ledger.cells[0].headings[0].labels.join("-");
        self.study.conduct(Study::new(&mut plan, &title), &machine, caller)
    }
}
