//! The file that lets interrupted work go on.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::destination::{checkpoint_beside, unnamed_checkpoint};
use super::{Named, Output};
use crate::error::{Result, ensure};
use crate::store::files::Digest;
use crate::store::{files, format, paths, read_text};
use crate::system::{Note, Phase, Work};

/// Several times that of the largest experiment.
const MAX_MEGABYTES: u64 = 2048;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// The pause is at least this many times what saving took, however slow the disk.
const PAUSE_PER_SAVE: u32 = 50;

pub(crate) struct Checkpoint {
    /// With none, nothing is kept.
    path: Option<PathBuf>,
    resumes: bool,
    due: Instant,
    /// The state that was saved last.
    encoded: Option<String>,
    /// The files that this job has written, also before a break. It may replace them.
    pub(super) outputs: Vec<Digest>,
    /// Whether it goes on from a checkpoint of a release that did not list those.
    pub(super) lacks_outputs: bool,
}

impl Checkpoint {
    pub(super) fn new(path: Option<PathBuf>, resumes: bool) -> Result<Self> {
        ensure!(in "resume", path.is_some() || !resumes, "it needs a checkpoint: name a file for the result or for that");
        Ok(Self {
            path,
            resumes,
            due: Instant::now(),
            encoded: None,
            outputs: Vec::new(),
            lacks_outputs: false,
        })
    }

    /// The checkpoint that a job with these files would have. Nothing is made or locked.
    pub fn of(named: &Named, fingerprint: &str) -> Result<Self> {
        let usual = match &named.out {
            Output::File(path) if !paths::is_stream(path) => Some(checkpoint_beside(path)),
            Output::NewFile => Some(unnamed_checkpoint(fingerprint)),
            _ => None,
        };
        Self::new(named.checkpoint.clone().or(usual), named.resumes)
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn read(path: &Path) -> Result<String> {
        ensure!(!paths::is_stream(path), "`{}` is no file", path.display());
        read_text(path, MAX_MEGABYTES)
    }

    /// The text of the checkpoint beside a result, if it is that of the job which wrote this result.
    pub fn of_result(result: &Path, work: &Work) -> Option<String> {
        let text = Self::read(&checkpoint_beside(result)).ok()?;
        let digest = Digest::of_file(result, work).ok()?;
        format::outputs_in(&text)?.contains(&digest).then_some(text)
    }

    /// The state to go on from, if that is asked for, as `read` makes it from the stored text.
    pub fn resume<State>(
        &mut self,
        read: impl FnOnce(&str) -> Result<State>,
        work: &Work,
    ) -> Result<Option<State>> {
        let Some(path) = self.path.as_ref().filter(|_| self.resumes) else { return Ok(None) };
        let name = format!("checkpoint `{}`", path.display());
        let _reading = work.busy(Phase::Reading);
        if !path.exists() {
            work.note(format!("there is no {name}, so this starts from the beginning"));
            return Ok(None);
        }
        let text = Self::read(path)?;
        let outputs = format::outputs_in(&text);
        self.lacks_outputs = outputs.is_none();
        self.outputs = outputs.unwrap_or_default();
        let state = read(&text);
        state.map(Some).map_err(|error| error.within(name).in_setting("resume"))
    }

    /// The path and the text of an earlier checkpoint that is in the way.
    pub fn to_replace(&self) -> Result<Option<(PathBuf, String)>> {
        let Some(path) = self.path.clone().filter(|path| !self.resumes && path.exists()) else {
            return Ok(None);
        };
        let text = Self::read(&path)?;
        ensure!(
            text.is_empty() || text.starts_with(format::PREFIX),
            "`{}` is not a checkpoint, and would be replaced by one: name another file",
            path.display()
        );
        Ok(Some((path, text)))
    }

    /// Says how much of the work is done, and how to do the rest.
    pub fn note_shortfall(&self, text: String, work: &Work) {
        let note = Note::from(text);
        work.note(if self.path.is_some() {
            note.with_remedy("finish it", vec![("resume", None)])
        } else {
            note
        });
    }

    pub fn is_due(&self) -> bool {
        self.path.is_some() && Instant::now() >= self.due
    }

    pub fn save(&mut self, text: impl FnOnce() -> String) -> Result<()> {
        if self.path.is_none() {
            return Ok(());
        }
        let began = Instant::now();
        self.encoded = Some(text());
        self.write()?;
        self.due = Instant::now() + SHORTEST_PAUSE.max(began.elapsed() * PAUSE_PER_SAVE);
        Ok(())
    }

    /// Writes the last state again, with the outputs as they are now.
    pub(super) fn write(&self) -> Result<()> {
        let Some((path, encoded)) = self.path.as_ref().zip(self.encoded.as_ref()) else {
            return Ok(());
        };
        files::write_whole(path, (format::with_outputs(encoded, &self.outputs) + "\n").as_bytes())
    }
}
