//! Shows the progress of long work to a Python object, and hears Ctrl-C meanwhile.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use aggravation::lab::{Event, Options, Phase};
use pyo3::prelude::*;

use crate::errors::exception;

const TICK: Duration = Duration::from_millis(20);

/// Does the work on a thread of its own, as only the caller's thread hears signals. An exception
/// from a signal handler or from `listener` cancels it, and is raised. So is an evaluator's.
pub fn watched<T: Send>(
    listener: &Bound<PyAny>,
    mut options: Options,
    work: impl FnOnce(&Options) -> T + Send,
) -> PyResult<T> {
    let py = listener.py();
    let listener = listener.as_unbound();
    let (sender, events) = channel();
    let cancel = options.cancel.clone();
    let ended = sender.clone();
    options.observer = Some(Arc::new(move |event| drop(sender.send(Some(event)))));
    py.detach(move || {
        std::thread::scope(|scope| {
            let worker = scope.spawn(move || {
                let _ending = scopeguard::guard((), |()| drop(ended.send(None)));
                work(&options)
            });
            let mut raised = Ok(());
            loop {
                let event = match events.recv_timeout(TICK) {
                    Ok(Some(event)) => event,
                    Err(RecvTimeoutError::Timeout) => Event::Advance(0),
                    Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                };
                let told = Python::attach(|py| {
                    tell(listener.bind(py), event).and_then(|()| py.check_signals())
                });
                raised = raised.and(told).inspect_err(|_| cancel.cancel());
            }
            let done = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            raised?;
            cancel.take_cause().map_or(Ok(done), |cause| Err(exception(cause)))
        })
    })
}

pub fn tell(listener: &Bound<PyAny>, event: Event) -> PyResult<()> {
    let keyword = |name: &str, value: Option<&str>| match value {
        Some(text) => format!("{name}={text:?}"),
        None => format!("{name}=True"),
    };
    match event {
        Event::Begin { phase: Phase::Playing, total, done, .. } => {
            listener.call_method1("begin", (total, done))
        }
        Event::Begin { phase, total, done, .. } => {
            listener.call_method1("begin", (total, done, "", phase.name()))
        }
        Event::Advance(steps) => listener.call_method1("advance", (steps,)),
        Event::Status(text) => listener.call_method1("status", (text,)),
        Event::End => listener.call_method0("end"),
        Event::Note(note) => listener.call_method1("note", (note.worded(keyword, ", "),)),
        _ => return Ok(()),
    }
    .map(drop)
}
