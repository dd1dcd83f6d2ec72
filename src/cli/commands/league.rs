//! `sim league`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{MachineArgs, TableArgs};
use crate::cli::caller::{Caller, Finding};
use crate::cli::output;
use crate::cli::study::{LengthArgs, Study, StudyArgs};
use crate::error::Result;
use crate::study::League;
use crate::{files, sheet};

/// Rate many strategies: all against all, or each against a common field on the same dice
#[derive(Args)]
#[command(after_help = "Examples:
  sim league --strategies random,greedy,heuristic,learned
  sim league --strategies random,greedy,shortcut,heuristic --players 3 --games 30k
  sim league --strategies shortcut:love=5,shortcut:love=20 --field greedy --players 4")]
pub(in crate::cli) struct PlayLeague {
    /// 2 to 100 strategies
    #[arg(long, value_name = "A,B,…")]
    strategies: String,
    /// Seat each strategy alone against these opponents, and compare them by that
    #[arg(long, visible_alias = "against", value_name = "A,B,…")]
    field: Option<String>,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    study: StudyArgs,
    /// Also write a CSV file with the rows of each table, as a run would give them
    #[arg(long, value_name = "FILE")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl PlayLeague {
    pub fn execute(self, caller: &Caller) -> Result<Finding> {
        let machine = self.machine.machine()?;
        let simulation = caller.simulation(&self.table, &self.strategies)?;
        self.tables.as_deref().map_or(Ok(()), output::check_further_file)?;
        let (field, terms) = (self.field.as_deref(), self.length.terms());
        let League { mut plan, time_per_decision } =
            League::new(&simulation, field, &terms, machine.kernel, caller.watch)?;
        let study = Study {
            other_file: self.tables.as_deref(),
            time_per_decision: &time_per_decision,
            ..Study::new(&mut plan, "league")
        };
        let mut finding = self.study.conduct(study, &machine, caller)?;
        if let (Some(path), Ok(code)) = (&self.tables, &finding.ended) {
            let csv = sheet::csv_bytes(&plan.ledger.rows_by_table());
            finding.ended = files::write_whole(path, &csv).map(|()| *code);
        }
        Ok(finding)
    }
}
