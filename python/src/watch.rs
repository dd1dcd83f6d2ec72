//! Shows the progress of long work to a Python object, and hears Ctrl-C meanwhile.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use aggravation::Error;
use aggravation::lab::{Event, Options, Phase};
use pyo3::prelude::*;

use crate::errors::exception;

const TICK: Duration = Duration::from_millis(20);

/// What the work sends to the caller's thread.
enum Message {
    Event(Event),
    /// The listener's answer goes back through the sender.
    Question(String, Sender<Option<String>>),
    Ended,
}

/// It shows a text to a person, and gives their next line, or `None` once there are no more.
pub type Ask<'a> = &'a dyn Fn(String) -> aggravation::Result<Option<String>>;

/// Python forgets a thread whenever that lets go of it, and with it each `threading.local`. So this
/// holds on to it for all of the thread's life, though not to the GIL.
pub fn with_python_state(life: &mut (dyn FnMut() + Send)) {
    if Python::try_attach(|py| py.detach(&mut *life)).is_none() {
        life();
    }
}

/// Does the work on a thread of its own, as only the caller's thread hears signals. An exception
/// from a signal handler or from `listener` cancels it, and is raised. So is an evaluator's.
pub fn watched<T: Send>(
    listener: &Bound<PyAny>,
    options: Options,
    work: impl FnOnce(&Options) -> T + Send,
) -> PyResult<T> {
    watched_asking(listener, options, |options, _| work(options))
}

/// Does as [`watched`], for work that also asks the listener questions.
pub fn watched_asking<T: Send>(
    listener: &Bound<PyAny>,
    mut options: Options,
    work: impl FnOnce(&Options, Ask) -> T + Send,
) -> PyResult<T> {
    let py = listener.py();
    let listener = listener.as_unbound();
    let (sender, messages) = channel();
    let cancel = options.cancel.clone();
    let events = sender.clone();
    options.observer = Some(Arc::new(move |event| drop(events.send(Message::Event(event)))));
    let worker = move || {
        let _ending = scopeguard::guard((), |()| drop(sender.send(Message::Ended)));
        let ask = |question| {
            let (answer, answered) = channel();
            let _ = sender.send(Message::Question(question, answer));
            answered.recv().map_err(|_| Error::Interrupted)
        };
        Python::attach(|py| py.detach(|| work(&options, &ask)))
    };
    py.detach(move || {
        std::thread::scope(|scope| {
            let worker = scope.spawn(worker);
            let mut raised = Ok(());
            loop {
                let message = match messages.recv_timeout(TICK) {
                    Ok(Message::Ended) | Err(RecvTimeoutError::Disconnected) => break,
                    Ok(message) => message,
                    Err(RecvTimeoutError::Timeout) => Message::Event(Event::Advance(0)),
                };
                let told = Python::attach(|py| {
                    pass_on(listener.bind(py), message).and_then(|()| py.check_signals())
                });
                raised = raised.and(told).inspect_err(|_| cancel.cancel());
            }
            let done = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            raised?;
            cancel.take_cause().map_or(Ok(done), |cause| Err(exception(cause)))
        })
    })
}

fn pass_on(listener: &Bound<PyAny>, message: Message) -> PyResult<()> {
    match message {
        Message::Event(event) => tell(listener, event),
        Message::Question(text, answer) => {
            // The work waits for it, so it always has a receiver.
            let _ = answer.send(listener.call_method1("ask", (text,))?.extract()?);
            Ok(())
        }
        Message::Ended => Ok(()),
    }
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
