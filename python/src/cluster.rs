//! The caller's part of a job on a Dask cluster.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use aggravation::lab::{self, Event};
use pyo3::prelude::*;

use crate::commands::{Found, found};
use crate::errors::{bad_value, exception};
use crate::keywords::Keywords;
use crate::watch::tell;

/// It holds the job's files until `finish` or `abandon`.
#[pyclass(frozen, module = "aggravation._native")]
pub struct Gathering(Mutex<Option<lab::Gathering>>);

impl Gathering {
    fn with<T>(
        &self,
        act: impl FnOnce(&mut Option<lab::Gathering>) -> Option<aggravation::Result<T>>,
    ) -> PyResult<T> {
        let done = act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
        done.ok_or_else(|| bad_value("the job has ended".to_owned()))?.map_err(exception)
    }
}

#[pymethods]
impl Gathering {
    #[new]
    fn new(count: u64, given: Keywords, listener: Py<PyAny>) -> PyResult<Self> {
        let mut options = given.options(Vec::new())?;
        given.conditions(&mut options)?; // For the rules file, which must not be replaced.
        let experiment = given.value::<PathBuf>("experiment")?;
        options.protect(experiment.clone());
        let folder = experiment.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let mut words = String::new();
        for name in ["strategies", "field", "luck", "text"] {
            words += &(given.value::<String>(name)?.unwrap_or_default() + "\n");
        }
        options.observer = Some(Arc::new(move |event| {
            if matches!(event, Event::Note(_)) {
                Python::attach(|py| drop(tell(listener.bind(py), event)));
            }
        }));
        Ok(Self(Mutex::new(Some(
            lab::Gathering::open(count, &words, folder, &options).map_err(exception)?,
        ))))
    }

    fn missing(&self) -> PyResult<Vec<(u64, u64)>> {
        self.with(|it| Some(Ok(it.as_ref()?.missing())))
    }

    fn formulas(&self) -> PyResult<Vec<(String, String)>> {
        self.with(|it| Some(Ok(it.as_ref()?.formulas.clone())))
    }

    fn add(&self, tallies: &str) -> PyResult<()> {
        self.with(|it| Some(it.as_mut()?.add(tallies)))
    }

    fn finish<'py>(&self, py: Python<'py>) -> PyResult<Found<'py>> {
        found(py, &self.with(|it| Some(it.take()?.finish().map_err(Into::into)))?)
    }

    fn abandon(&self) -> PyResult<()> {
        self.with(|it| Some(it.take()?.abandon()))
    }
}
