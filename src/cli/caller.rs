//! What a command that plays games is given, and what it gives back: the same for the command line
//! as for a program that embeds it.

use std::path::{Path, PathBuf};

use super::args::TableArgs;
use super::console::{self, Progress};
use super::output::{self, Output};
use crate::error::Result;
use crate::runner::{Machine, Simulation, Watch};
use crate::sheet::{self, Row};
use crate::strategy::Bot;

pub(crate) struct Caller<'a> {
    pub bots: Vec<Bot>,
    pub watch: &'a dyn Watch,
    /// Stands in for the file of an experiment.
    pub experiment: Option<&'a str>,
    /// A program gets no file that it did not ask for.
    pub is_program: bool,
}

impl Caller<'_> {
    /// The strategies at the table, chosen from this caller's bots.
    pub(super) fn simulation(&self, table: &TableArgs, strategies: &str) -> Result<Simulation> {
        Ok(Simulation { bots: self.bots.clone(), ..table.simulation(strategies)? })
    }

    pub(super) fn output(&self, path: Option<&Path>, title: &str) -> Result<Output> {
        match path {
            None if self.is_program => Ok(Output::Nowhere),
            _ => Output::new(path, title, "csv"),
        }
    }

    pub(super) fn announce(&self, machine: &Machine) {
        if !self.is_program {
            console::announce(machine);
        }
    }
}

/// The result of a command.
pub struct Finding {
    /// Those of its CSV file.
    pub rows: Vec<Row>,
    /// The same for people.
    pub summary: String,
    /// The file that holds the rows.
    pub written: Option<PathBuf>,
    /// The exit code, or why the result is partial or was not written.
    pub ended: Result<u8>,
    /// A line for scripts to read, which ends all that is printed.
    pub(super) closing_line: Option<String>,
    took_stdout: bool,
}

impl Finding {
    /// Writes the rows. A failure goes into `ended`, so that the summary is not lost with the file.
    pub(super) fn write(
        rows: Vec<Row>,
        summary: String,
        ended: Result<u8>,
        output: &Output,
    ) -> Self {
        let marked = |row: Row| if ended.is_ok() { row } else { row.with("partial", "true") };
        let rows: Vec<Row> = rows.into_iter().map(marked).collect();
        let csv = sheet::csv_bytes(&rows);
        let written = if ended.is_ok() { output.write(&csv) } else { output.write_partial(&csv) };
        let (written, ended) = match written {
            Ok(path) => (path, ended),
            Err(error) => (None, Err(error)),
        };
        Self {
            rows,
            summary,
            written,
            ended,
            closing_line: None,
            took_stdout: matches!(output, Output::Stdout),
        }
    }

    /// For a result that has no rows to write.
    pub(super) fn of_words(summary: String) -> Self {
        Self::write(Vec::new(), summary, Ok(super::exit::DONE), &Output::Nowhere)
    }

    /// The names of the columns, in order.
    pub fn columns(&self) -> Vec<&str> {
        sheet::columns(&self.rows)
    }

    /// The rows as a CSV file.
    pub fn csv(&self) -> Vec<u8> {
        sheet::csv_bytes(&self.rows)
    }
}

/// Does the work for a person at the command line, and returns the exit code.
pub(super) fn for_person(work: impl FnOnce(&Caller) -> Result<Finding>) -> Result<u8> {
    let (bots, watch) = (crate::strategies::built_in(), &Progress::games(None));
    let finding = work(&Caller { bots, watch, experiment: None, is_program: false });
    watch.end();
    let finding = finding?;
    let mut lines: Vec<String> = finding.summary.lines().map(String::from).collect();
    lines.extend(finding.written.map(|path| format!("Written to {}", path.display())));
    lines.extend(finding.closing_line);
    let shown = match finding.took_stdout {
        true => Output::Stdout.show(&lines.join("\n")),
        false => output::print(lines.join("\n") + "\n"),
    };
    // A reader that has left must not turn a verdict into success.
    let code = finding.ended?;
    if code == super::exit::DONE { shown.map(|()| code) } else { Ok(code) }
}
