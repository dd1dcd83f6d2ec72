//! Checks a job before its long preparations, such as learning weights, are done.
//!
//! In a rehearsal each of those is put off, and a stand-in takes the place of what it would make.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Phase, Work};
use crate::error::Result;

/// A timer tells from a moment's work how long a preparation would take.
pub(crate) type Timer = Box<dyn Fn(&Work) -> Result<Duration> + Send>;

/// The preparations that have been put off are kept here by name. Outside a rehearsal this is `None`.
#[derive(Default)]
pub(super) struct Rehearsal(Mutex<Option<BTreeMap<String, Timer>>>);

impl Work {
    /// Rehearses the task, so that any mistake shows first. If that put anything off, it is done again
    /// in earnest.
    pub fn prepare<T>(&self, task: impl Fn() -> Result<T>) -> Result<T> {
        let _preparing = self.busy(Phase::Preparing);
        let (rehearsed, put_off) = self.rehearse(&task);
        let rehearsed = rehearsed?;
        if put_off.is_empty() { Ok(rehearsed) } else { task() }
    }

    /// Does the task as a rehearsal. It also returns what was put off.
    pub fn rehearse<T>(&self, task: impl FnOnce() -> T) -> (T, Vec<Timer>) {
        *self.put_off_so_far() = Some(BTreeMap::new());
        let done = task();
        let put_off = self.put_off_so_far().take().unwrap_or_default();
        (done, put_off.into_values().collect())
    }

    pub fn is_rehearsal(&self) -> bool {
        self.put_off_so_far().is_some()
    }

    /// Whether a stand-in may be in use.
    pub fn has_put_off(&self) -> bool {
        self.put_off_so_far().as_ref().is_some_and(|all| !all.is_empty())
    }

    /// A preparation counts once, however often it is asked for under this name.
    pub fn put_off(&self, name: String, timer: Timer) {
        if let Some(all) = &mut *self.put_off_so_far() {
            all.insert(name, timer);
        }
    }

    fn put_off_so_far(&self) -> MutexGuard<'_, Option<BTreeMap<String, Timer>>> {
        self.rehearsal.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
