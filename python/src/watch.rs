//! Shows the progress of long work to a Python object, and hears Ctrl-C meanwhile.

use std::cell::OnceCell;

use aggravation::embed::Watch;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::errors::exception;

pub struct Relay<'a> {
    listener: &'a Py<PyAny>,
    /// The first exception from a signal handler or the listener. It stops the work.
    raised: OnceCell<PyErr>,
}

/// Does the work with the GIL released. `listener` has the methods of a [`Watch`].
pub fn watched<T: Send>(
    listener: &Bound<PyAny>,
    work: impl FnOnce(&Relay) -> aggravation::Result<T> + Send,
) -> PyResult<T> {
    let (py, listener) = (listener.py(), listener.as_unbound());
    let (done, raised) = py.detach(|| {
        let relay = Relay { listener, raised: OnceCell::new() };
        (work(&relay), relay.raised.into_inner())
    });
    raised.map_or_else(|| done.map_err(exception), Err)
}

impl Relay<'_> {
    fn attempt(&self, call: impl FnOnce(Python) -> PyResult<()>) {
        if let Err(raised) = Python::attach(call) {
            self.raised.get_or_init(|| raised);
        }
    }

    fn tell(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) {
        self.attempt(|py| self.listener.call_method1(py, method, arguments).map(drop));
    }
}

impl Watch for Relay<'_> {
    fn begin(&self, total: Option<u64>, done: u64) {
        self.tell("begin", (total, done));
    }

    fn advance(&self, games: u64) {
        self.tell("advance", (games,));
    }

    fn status(&self, text: &str) {
        self.tell("status", (text,));
    }

    fn note(&self, text: &str) {
        self.tell("note", (text,));
    }

    fn wants_to_stop(&self) -> bool {
        self.attempt(|py| py.check_signals());
        self.raised.get().is_some()
    }
}
