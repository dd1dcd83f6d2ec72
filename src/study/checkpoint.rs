//! The file that lets interrupted work go on.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Settings;
use crate::error::{Error, Result, bad_input, ensure};
use crate::files;
use crate::runner::Watch;

const MOST_MEGABYTES: u64 = 256;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// The pause is at least this many times what saving took, however slow the disk.
const PAUSE_PER_SAVE: u32 = 50;

pub(crate) struct Checkpoint {
    /// With none, nothing is kept.
    path: Option<PathBuf>,
    resumes: bool,
    due: Instant,
}

impl Checkpoint {
    pub fn new(path: Option<PathBuf>, resumes: bool) -> Result<Self> {
        ensure!(
            path.is_some() || !resumes,
            "--resume needs a checkpoint: name a file with --out or --checkpoint"
        );
        if let Some(path) = &path {
            ensure!(
                !files::is_standard_stream(path) && !files::is_special(path),
                "a checkpoint cannot go to `{}`: name a file",
                path.display()
            );
            files::check_writable(path)?;
        }
        Ok(Self { path, resumes, due: Instant::now() })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The state to go on from, as `resume` makes it from the stored text.
    ///
    /// When work starts anew, a file that `is_spent` does not vouch for is set aside, not replaced.
    pub fn open<State>(
        &self,
        resume: impl FnOnce(&str) -> Result<State>,
        is_spent: impl FnOnce(&str) -> bool,
        watch: &dyn Watch,
    ) -> Result<Option<State>> {
        let Some(path) = &self.path else { return Ok(None) };
        let name = format!("checkpoint `{}`", path.display());
        if !path.exists() {
            if self.resumes {
                watch.note(&format!("there is no {name}, so this starts from the beginning"));
            }
            return Ok(None);
        }
        let text = files::read_text(path, MOST_MEGABYTES);
        if self.resumes {
            return text
                .and_then(|text| resume(&text))
                .map(Some)
                .map_err(|error| error.within(name));
        }
        if !text.is_ok_and(|text| is_spent(&text)) {
            let aside = (1..).map(|copy| files::with_ending(path, &format!("old{copy}")));
            let aside = aside.into_iter().find(|aside| !aside.exists()).unwrap_or_default();
            fs::rename(path, &aside).map_err(|error| Error::writing(&aside, error))?;
            watch.note(&format!(
                "starting anew. To finish the earlier work, add `--resume --checkpoint {}` to its command",
                aside.display()
            ));
        }
        Ok(None)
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

    /// Refuses stored settings that differ from the `wanted` ones.
    pub fn check(wanted: &Settings, stored: &Settings) -> Result<()> {
        wanted.difference(stored).map_or(Ok(()), |difference| {
            Err(bad_input!("it has {difference}. Use its settings, or start anew without --resume"))
        })
    }
}
