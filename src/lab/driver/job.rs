//! What a long job must say and do, so that the driver can step, save, resume and stop it.

use std::fmt;
use std::path::PathBuf;

use crate::error::Result;
use crate::store::outputs::{Checkpoint, Earlier, Files, Relation};
use crate::store::{Row, Settings};
use crate::strategy::Defaults;
use crate::system::Ongoing;

/// A request that has been checked, and the work that has been done on it.
pub(crate) trait Job {
    type State: State;
    /// This is the ending of its result's format.
    const EXTENSION: &str = "csv";
    /// These are the options about files that it has a use for.
    const OPTIONS: &[&str] = &["checkpoint", "resume"];

    /// A result that the user has not named gets this in its name.
    fn title(&self) -> String;

    /// These settings tell the job's checkpoint from those of other jobs.
    fn settings(&self) -> Settings;

    /// The files that it writes beside those of the options, each with the ending of its format.
    fn other_outputs(&self) -> Vec<(PathBuf, &'static str)> {
        Vec::new()
    }

    /// Notes how its bots play. The driver calls this only if the state will be stored.
    fn sign(&mut self) -> Result<()> {
        Ok(())
    }

    /// Takes over a stored state, or says why that is of another job.
    fn resume(&mut self, stored: Self::State) -> Result<()>;

    /// Gets ready for the first step. A phase that it returns lasts until the last one.
    fn begin(&mut self) -> Result<Option<Ongoing>>;

    /// Does the next part of the work. A step that takes long saves to the checkpoint when that is due.
    fn step(&mut self, checkpoint: &mut Checkpoint) -> Result<Step>;

    /// The state as it is now. With `None`, the last checkpoint stands.
    fn state(&mut self) -> Result<Option<Self::State>>;

    fn progress(&self) -> Progress;

    /// Whether it has enough to show for a partial result.
    fn has_result(&self) -> bool {
        self.progress().done > 0
    }

    /// Writes what a finished job has beside its result.
    fn write_others(&mut self, _files: &mut Files) -> Result<()> {
        Ok(())
    }

    /// Writes as much of that as a job has that was cut short.
    fn write_partial_others(&self, _files: &mut Files) -> Result<()> {
        Ok(())
    }
}

/// What a checkpoint holds.
pub(crate) trait State: Sized {
    fn to_text(&self) -> String;

    fn from_text(text: &str) -> Result<Self>;

    /// The [`Job::settings`] of the job that stored it.
    fn job_settings(&self) -> Settings;

    /// The defaults that the job began with. Releases before 0.3 did not store them.
    fn defaults(&self) -> Option<Defaults>;

    /// How far that job had come.
    fn stage(&self) -> Earlier;

    /// How this finished job stands to an earlier one whose place it takes.
    fn relation_to(&self, _earlier: &Self) -> Relation {
        Relation::Unrelated
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    More,
    Done,
}

impl Step {
    pub fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::More }
    }
}

/// How far a job has come. It prints as `3 of 50 generations`.
pub(crate) struct Progress {
    pub done: u64,
    /// A job that decides its own length has no plan.
    pub planned: Option<u64>,
    pub unit: &'static str,
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { done, planned, unit } = self;
        match planned {
            Some(planned) => write!(out, "{done} of {planned} {unit}"),
            None => write!(out, "{done} {unit}"),
        }
    }
}

/// What goes into a job's result file.
pub(crate) enum Content {
    Rows(Vec<Row>),
    Bytes(Vec<u8>),
}
