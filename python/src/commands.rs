//! The commands of `sim`, with their results as Python values.

use std::ffi::OsString;
use std::path::PathBuf;

use aggravation::embed::{self, Cell, Finding, Host};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::errors::exception;
use crate::strategy::Guest;
use crate::watch::watched;

/// The rows, the summary, the CSV file's bytes and the exit code.
type Found<'py> = (Vec<Bound<'py, PyDict>>, String, Bound<'py, PyBytes>, u8);

/// Runs the words that would follow `sim`.
#[pyfunction]
pub fn command<'py>(
    words: Vec<String>,
    guests: Vec<Guest>,
    experiment: Option<&str>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let bots = guests.into_iter().map(Guest::bot).collect();
    let finding =
        watched(listener, |watch| embed::command(&words, &Host { bots, watch, experiment }))?;
    found(listener.py(), finding)
}

/// Joins shards, from their `tallies` cells.
#[pyfunction]
pub fn merge(py: Python, tallies: Vec<String>, out: Option<PathBuf>) -> PyResult<Found> {
    found(py, py.detach(|| embed::merge(&tallies, out.as_deref())).map_err(exception)?)
}

/// Raises unless a result could be written there.
#[pyfunction]
pub fn check_writable(path: PathBuf) -> PyResult<()> {
    embed::check_writable(&path).map_err(exception)
}

/// Replaces a file in one step.
#[pyfunction]
pub fn write_whole(path: PathBuf, content: &[u8]) -> PyResult<()> {
    embed::write_whole(&path, content).map_err(exception)
}

/// The text of an experiment file.
#[pyfunction]
pub fn read_experiment(path: PathBuf) -> PyResult<String> {
    embed::read_experiment(&path).map_err(exception)
}

/// The `sim` program. Returns its exit code.
#[pyfunction]
pub fn main(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| aggravation::cli::main(words))
}

fn found(py: Python, finding: Finding) -> PyResult<Found> {
    let (columns, mut rows) = (finding.columns(), Vec::new());
    for row in &finding.rows {
        let cells = PyDict::new(py);
        for column in &columns {
            cells.set_item(column, value(py, row.get(column))?)?;
        }
        rows.push(cells);
    }
    let csv = PyBytes::new(py, &finding.csv());
    Ok((rows, finding.summary, csv, finding.ended.map_err(exception)?))
}

fn value(py: Python, cell: &Cell) -> PyResult<Py<PyAny>> {
    match cell {
        Cell::Empty => Ok(py.None()),
        Cell::Whole(number) => number.into_py_any(py),
        // Rounded as the CSV is, so that both give the same numbers.
        Cell::Real(number) => cell.to_string().parse().unwrap_or(*number).into_py_any(py),
        Cell::Text(text) => text.into_py_any(py),
    }
}
