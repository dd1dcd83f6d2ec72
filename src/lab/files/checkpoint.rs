//! The file that lets interrupted work go on.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::format;
use crate::error::{Error, Result, ensure};
use crate::system::{Note, Work, files, read_text};

const MAX_MEGABYTES: u64 = 256;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// The pause is at least this many times what saving took, however slow the disk.
const PAUSE_PER_SAVE: u32 = 50;

/// What becomes of the work in a checkpoint when other work starts in its place.
pub(crate) enum Retention {
    /// There is none, or it will be done again.
    Replace,
    /// It goes with a finished result, and stays until that is replaced.
    KeepMeanwhile,
    Keep,
}

pub(crate) struct Checkpoint {
    /// With none, nothing is kept.
    path: Option<PathBuf>,
    resumes: bool,
    due: Instant,
    /// Where [`Retention::KeepMeanwhile`] put the earlier one.
    earlier: Option<PathBuf>,
}

impl Checkpoint {
    pub fn new(path: Option<PathBuf>, resumes: bool) -> Result<Self> {
        ensure!(
            in "resume", path.is_some() || !resumes, "it needs a checkpoint: name a file for the result or for that"
        );
        if let Some(path) = &path {
            ensure!(
                !files::is_standard_stream(path) && !files::is_special(path),
                "a checkpoint cannot go to `{}`: name a file",
                path.display()
            );
            files::check_writable(path)?;
        }
        Ok(Self { path, resumes, due: Instant::now(), earlier: None })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The state to go on from, if that is asked for, as `read` makes it from the stored text.
    pub fn resume<State>(
        &self,
        read: impl FnOnce(&str) -> Result<State>,
        work: &Work,
    ) -> Result<Option<State>> {
        let Some(path) = self.path.as_ref().filter(|_| self.resumes) else { return Ok(None) };
        let name = format!("checkpoint `{}`", path.display());
        if !path.exists() {
            work.note(format!("there is no {name}, so this starts from the beginning"));
            return Ok(None);
        }
        let state = read(&read_text(path, MAX_MEGABYTES)?);
        state.map(Some).map_err(|error| error.within(name).in_setting("resume"))
    }

    /// Unless the work is resumed, makes room for its checkpoint. An earlier one is judged by
    /// `retention`, and kept if that cannot read it.
    pub fn make_room(
        &mut self,
        retention: impl FnOnce(&str) -> Result<Retention>,
        work: &Work,
    ) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|path| !self.resumes && path.exists()) else {
            return Ok(());
        };
        let text = read_text(path, MAX_MEGABYTES)?;
        ensure!(
            text.is_empty() || text.starts_with(format::PREFIX),
            "`{}` is not a checkpoint, and would be replaced by one: name another file",
            path.display()
        );
        let mut copies = (1..).map(|copy| files::with_ending(path, &format!("old{copy}")));
        let aside = copies.find(|aside| !aside.exists()).unwrap_or_default();
        match retention(&text).unwrap_or(Retention::Keep) {
            Retention::Replace => return Ok(()),
            Retention::KeepMeanwhile => self.earlier = Some(aside.clone()),
            Retention::Keep => work.note(where_to_find(&aside)),
        }
        fs::rename(path, &aside).map_err(|error| Error::writing(&aside, error))
    }

    /// Call it once the work has ended, finished or not.
    pub fn close(&mut self, is_finished: bool, work: &Work) {
        match self.earlier.take() {
            // Left behind, it would do no harm.
            Some(earlier) if is_finished => drop(fs::remove_file(earlier)),
            Some(earlier) => work.note(where_to_find(&earlier)),
            None => {}
        }
    }

    /// Says how much of the work is done, and how to do the rest.
    pub fn note_shortfall(&self, text: String, work: &Work) {
        work.note(Note {
            text,
            remedy: self.path.as_ref().map(|_| ("finish it", vec![("resume", None)])),
        });
    }

    pub fn is_due(&self) -> bool {
        self.path.is_some() && Instant::now() >= self.due
    }

    pub fn save(&mut self, text: impl FnOnce() -> Result<String>) -> Result<()> {
        let began = Instant::now();
        let text = text()? + "\n";
        self.path.as_ref().map_or(Ok(()), |path| files::write_whole(path, text.as_bytes()))?;
        self.due = Instant::now() + SHORTEST_PAUSE.max(began.elapsed() * PAUSE_PER_SAVE);
        Ok(())
    }
}

fn where_to_find(aside: &Path) -> Note {
    let fields = vec![("resume", None), ("checkpoint", Some(aside.display().to_string()))];
    let text = format!("an earlier checkpoint is set aside as `{}`", aside.display());
    Note { text, remedy: Some(("go on from it", fields)) }
}
