//! The settings of a run, read back from its results.

use std::path::Path;

use crate::cpu::Kernel;
use crate::error::{Result, bad_input, ensure, quote};
use crate::play::Contest;
use crate::report::{Row, Rows, place};
use crate::runner::{Entry, Simulation, parse};
use crate::strategy::syntax;

/// The columns that decide a run's games.
const SETTINGS: [&str; 5] = ["lineup", "rules", "arms", "start", "seed"];
/// The strategy that runs a command, which a file from anywhere must not be able to set off.
const EXEC: &str = "exec";

pub(crate) struct SavedRun {
    simulation: Simulation,
    entries: Vec<Entry>,
    /// Something that the user should be told.
    pub note: Option<String>,
    /// How many it played.
    pub games: Option<u64>,
}

impl SavedRun {
    /// `cell` picks one run of an experiment.
    pub fn read(path: &Path, cell: Option<u64>) -> Result<Self> {
        let rows = Rows::open(path)?;
        let run = rows.all().and_then(|rows| Self::of(&one_run(rows, cell)?));
        run.map_err(|error| error.within(place(path)))
    }

    pub fn contest(&self, kernel: Kernel) -> Result<Contest> {
        self.simulation.contest_between(&self.entries, kernel)
    }

    fn of(rows: &[Row]) -> Result<Self> {
        let row = &rows[0];
        ensure!(row.text("generation").is_empty(), "it is the history of a tuning, not of one run");
        if let Some(column) = SETTINGS.into_iter().find(|column| row.text(column).is_empty()) {
            return Err(bad_input!(
                "it has no `{column}`: pass the results of a run or an experiment, with all their columns, or what --tables wrote of a league"
            ));
        }
        let simulation = Simulation::new(row.text("lineup"))
            .rules(row.text("rules").parse()?)
            .arms(&parse::arms(row.text("arms"))?)
            .start(row.text("start"))
            .seed(seed(row)?);
        let mut entries = simulation.entries()?;
        ensure!(
            entries.iter().flat_map(|entry| &entry.members).all(|spec| spec.bot.name != EXEC),
            "its lineup runs a program, which is never started from a file. If you trust it, \
             replace --from and --cell with: {}",
            flags(row)
        );
        restore_labels(&mut entries, rows)?;
        let (version, own) = (row.text("version"), env!("CARGO_PKG_VERSION"));
        let note = (!version.is_empty() && version != own).then(|| {
            format!("version {} wrote this result, so {own} may play another game", quote(version))
        });
        let games = row.optional("blocks")?.map(|blocks| (blocks * entries.len() as f64) as u64);
        Ok(Self { simulation, entries, note, games })
    }
}

/// The rows of one run. There is at least one.
fn one_run(rows: Vec<Row>, cell: Option<u64>) -> Result<Vec<Row>> {
    let cell_of = |row: &Row| Ok(row.optional("cell")?.map(|cell| cell as u64));
    let cells = rows.iter().map(cell_of).collect::<Result<Vec<_>>>()?;
    let remedy = match (cells.iter().flatten().min(), cells.iter().flatten().max()) {
        (Some(first), Some(last)) => format!("choose one with --cell, from {first} to {last}"),
        _ if cell.is_some() => "it is no experiment, so drop --cell".to_owned(),
        _ => "keep the rows of one, or give its settings with --strategies and --seed".to_owned(),
    };
    let wanted = rows.into_iter().zip(cells).filter(|(_, own)| cell.is_none() || *own == cell);
    let rows: Vec<Row> = wanted.map(|(row, _)| row).collect();
    ensure!(!rows.is_empty(), "it has no cell `{}`: {remedy}", cell.unwrap_or_default());
    let is_alike = |row: &Row| SETTINGS.iter().all(|it| row.text(it) == rows[0].text(it));
    ensure!(rows.iter().all(is_alike), "it holds several runs: {remedy}");
    Ok(rows)
}

/// A spreadsheet may have made `7.0` or `1,000` of it, and rounds the longer ones.
fn seed(row: &Row) -> Result<u64> {
    const ROUNDED_FROM: f64 = 1e11;
    parse::seed(row.text("seed")).or_else(|_| {
        let is_exact = |seed: &f64| seed.fract() == 0.0 && (0.0..ROUNDED_FROM).contains(seed);
        let seed = row.number("seed").ok().filter(is_exact);
        seed.map(|seed| seed as u64)
            .ok_or_else(|| row.fault("seed", "is not a seed with all its digits. Put them back"))
    })
}

/// The row's settings, for a shell.
fn flags(row: &Row) -> String {
    let flag = |column: &str| {
        let value = row.text(column).replace(char::is_control, "\u{fffd}");
        let name = if column == "lineup" { "strategies" } else { column };
        format!("--{name} {}", shlex::try_quote(&value).unwrap_or_default())
    };
    SETTINGS.map(flag).join(" ")
}

/// A lineup has no labels, but each entrant's own row has.
fn restore_labels(entries: &mut [Entry], rows: &[Row]) -> Result<()> {
    let mut taken = Vec::new();
    for (entry, spec) in entries.iter_mut().zip(syntax::split(rows[0].text("lineup"), ',')?) {
        let own_rows = rows.iter().filter(|row| row.text("spec") == spec);
        let mut labels = own_rows.map(|row| row.text("strategy"));
        if let Some(label) = labels.find(|it| !taken.contains(it) && !it.contains(char::is_control))
        {
            label.clone_into(&mut entry.label);
            taken.push(label);
        }
    }
    Ok(())
}
