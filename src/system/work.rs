//! The one value that goes down with every job: threads, kernel, progress and cancellation.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::ThreadWrapper;
use super::rehearsal::Rehearsal;
use super::{Event, Kernel, Note, Phase};
use crate::error::{Error, Result};

/// Stops a job from another thread. Its clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    cause: Arc<Mutex<Option<Error>>>,
}

impl Cancel {
    /// Makes the job end soon, with [`Error::Interrupted`]. It cannot be taken back.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed)
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.flag
    }

    /// Cancels for an error that has no caller to go back to. The first is kept.
    pub(crate) fn cancel_for(&self, cause: Error) {
        self.cause.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(cause);
        self.cancel();
    }

    pub(crate) fn has_cause(&self) -> bool {
        self.cause.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    /// For a batched environment, whose every step is a job. Nobody else holds its handle.
    pub(crate) fn renew(&self) {
        self.flag.store(false, Ordering::Relaxed);
    }

    /// The error that cancelled the job, if one did. An evaluator cannot return an error, so a
    /// [model](crate::env::model_evaluator) that fails cancels its job in this way.
    pub fn take_cause(&self) -> Option<Error> {
        self.cause.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// How one job works. None of it changes a result.
#[derive(Clone)]
pub(crate) struct Work {
    pub threads: usize,
    pub kernel: Kernel,
    /// It stops this part of the job.
    pub cancel: Cancel,
    /// It stops the whole job.
    pub job_cancel: Cancel,
    pub observer: Option<Observer>,
    /// What there has been a note about.
    topics: Arc<Mutex<BTreeSet<String>>>,
    /// The files that the job reads.
    inputs: Arc<Mutex<BTreeSet<PathBuf>>>,
    pub(super) rehearsal: Arc<Rehearsal>,
    pub thread_wrapper: Option<ThreadWrapper>,
    /// Each of these pools has one wrapped thread that has nothing to do just now.
    pub(super) idle_threads: Arc<Mutex<Vec<rayon::ThreadPool>>>,
}

/// A phase that has begun.
pub(crate) struct Ongoing(Option<Observer>);

impl Drop for Ongoing {
    fn drop(&mut self) {
        self.0.iter().for_each(|observer| observer(Event::End));
    }
}

/// All cores, and nobody who follows.
impl Default for Work {
    fn default() -> Self {
        Self {
            threads: Self::cores(),
            kernel: Kernel::fastest(),
            cancel: Cancel::default(),
            job_cancel: Cancel::default(),
            observer: None,
            topics: Arc::default(),
            inputs: Arc::default(),
            rehearsal: Arc::default(),
            thread_wrapper: None,
            idle_threads: Arc::default(),
        }
    }
}

impl Work {
    /// How often a wait looks whether it is still wanted.
    pub const TICK: Duration = Duration::from_millis(20);

    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn check_cancel(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// A part of the job that can be cancelled alone, and must be told when the whole is.
    pub fn part(&self) -> Self {
        Self { cancel: Cancel::default(), ..self.clone() }
    }

    /// For a try whose notes may not be those of the job.
    pub fn without_notes(&self) -> Self {
        let work = self.clone();
        let observer = move |event| {
            if !matches!(event, Event::Note(_)) {
                work.tell(event);
            }
        };
        Self { observer: Some(Arc::new(observer)), topics: Arc::default(), ..self.clone() }
    }

    /// Does a part of the job, and cancels that part once `is_over` says so.
    pub fn until<T>(&self, is_over: impl Fn() -> bool + Sync, task: impl FnOnce(&Self) -> T) -> T {
        let part = &self.part();
        let (running, ended) = channel::<()>();
        let is_over = &is_over;
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(Self::TICK) == Err(RecvTimeoutError::Timeout) {
                    if self.cancel.is_cancelled() || is_over() {
                        part.cancel.cancel();
                    }
                }
            });
            let _running = running;
            task(part)
        })
    }

    /// Keeps the job's outputs from replacing this file.
    pub fn reads(&self, path: &Path) {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
    }

    pub fn inputs(&self) -> BTreeSet<PathBuf> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn tell(&self, event: Event) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }

    /// The phase lasts until what is returned is dropped.
    #[must_use]
    pub fn begin(&self, phase: Phase, total: Option<u64>, done: u64) -> Ongoing {
        self.tell(Event::Begin { phase, total, done, threads: self.threads, kernel: self.kernel });
        Ongoing(self.observer.clone())
    }

    /// A phase of unknown length.
    #[must_use]
    pub fn busy(&self, phase: Phase) -> Ongoing {
        self.begin(phase, None, 0)
    }

    pub fn advance(&self, steps: u64) {
        self.tell(Event::Advance(steps));
    }

    pub fn note(&self, note: impl Into<Note>) {
        let note = note.into();
        self.note_on(note.text.clone(), note);
    }

    /// Only the first note on a topic is passed on.
    pub fn note_on(&self, topic: String, note: impl Into<Note>) {
        if self.topics.lock().unwrap_or_else(PoisonError::into_inner).insert(topic) {
            self.tell(Event::Note(note.into()));
        }
    }
}
