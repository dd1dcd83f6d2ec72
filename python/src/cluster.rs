//! The caller's part of a job on a Dask cluster.

use std::path::PathBuf;
use std::sync::Arc;

use aggravation::lab::{Assignment, Cluster, Event, Workers};
use aggravation::{Error, Result};
use pyo3::prelude::*;

use crate::commands::{Found, found};
use crate::errors::exception;
use crate::keywords::Keywords;
use crate::watch::tell;

/// A Python object with the methods `start` and `next_tallies`.
struct DaskWorkers<'py>(Bound<'py, PyAny>);

impl Workers for DaskWorkers<'_> {
    fn start(&self, assignment: &Assignment) -> Result<()> {
        let shards: Vec<_> = assignment.shards.iter().map(|it| (it.number(), it.count())).collect();
        let arguments = (shards, assignment.defaults.to_string(), assignment.formulas.clone());
        self.0.call_method1("start", arguments).map(drop).map_err(raised)
    }

    fn next_tallies(&self) -> Result<String> {
        self.0.call_method0("next_tallies").and_then(|tallies| tallies.extract()).map_err(raised)
    }
}

fn raised(error: PyErr) -> Error {
    Error::Strategy(error.into())
}

/// It works on the caller's thread, which hears Ctrl-C while it waits for the workers.
#[pyfunction]
pub fn play_on_cluster<'py>(
    given: Keywords,
    shards: u64,
    workers: Bound<'py, PyAny>,
    listener: Py<PyAny>,
) -> PyResult<Found<'py>> {
    let mut options = given.options(Vec::new())?;
    // Reading the rules file keeps it from being replaced.
    given.conditions(&mut options)?;
    options.observer = Some(Arc::new(move |event| {
        if matches!(event, Event::Note(_)) {
            Python::attach(|py| drop(tell(listener.bind(py), event)));
        }
    }));

    let mut cluster = Cluster::new(shards);
    for name in ["strategies", "luck", "text"] {
        cluster.texts.extend(given.value::<String>(name)?);
    }
    if let Some(experiment) = given.value::<PathBuf>("experiment")? {
        cluster.folder = experiment.parent().map(PathBuf::from).unwrap_or_default();
        options.protect([experiment]);
    }
    let py = workers.py();
    let played = cluster.play(&DaskWorkers(workers), &options);
    found(py, &played.map_err(|failure| exception(failure.error))?)
}
