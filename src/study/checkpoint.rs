//! The file that lets interrupted work go on.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Settings, sealed};
use crate::error::{Error, Result, bad_input, ensure};
use crate::files;
use crate::runner::Watch;

const MOST_MEGABYTES: u64 = 256;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// The pause is at least this many times what saving took, however slow the disk.
const PAUSE_PER_SAVE: u32 = 50;

/// What becomes of the work in a checkpoint when other work starts in its place.
pub(crate) enum Fate {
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
    /// Where [`Fate::KeepMeanwhile`] put the earlier one.
    earlier: Option<PathBuf>,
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
        Ok(Self { path, resumes, due: Instant::now(), earlier: None })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The state to go on from, as `resume` makes it from the stored text.
    ///
    /// When work starts anew, `fate` judges that text instead. One that it cannot read is kept.
    pub fn open<State>(
        &mut self,
        resume: impl FnOnce(&str) -> Result<State>,
        fate: impl FnOnce(&str) -> Result<Fate>,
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
        let text = files::read_text(path, MOST_MEGABYTES)?;
        if self.resumes {
            return resume(&text).map(Some).map_err(|error| error.within(name));
        }
        ensure!(
            text.is_empty() || text.starts_with(sealed::PREFIX),
            "`{}` is not a checkpoint, and would be replaced by one: name another file",
            path.display()
        );
        let mut copies = (1..).map(|copy| files::with_ending(path, &format!("old{copy}")));
        let aside = copies.find(|aside| !aside.exists()).unwrap_or_default();
        match fate(&text).unwrap_or(Fate::Keep) {
            Fate::Replace => return Ok(None),
            Fate::KeepMeanwhile => self.earlier = Some(aside.clone()),
            Fate::Keep => watch.note(&where_to_find(&aside)),
        }
        fs::rename(path, &aside).map(|()| None).map_err(|error| Error::writing(&aside, error))
    }

    /// Call it once the work has ended, finished or not.
    pub fn close(self, is_finished: bool, watch: &dyn Watch) {
        match self.earlier {
            // Left behind, it would do no harm.
            Some(earlier) if is_finished => drop(fs::remove_file(earlier)),
            Some(earlier) => watch.note(&where_to_find(&earlier)),
            None => {}
        }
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

fn where_to_find(aside: &Path) -> String {
    format!(
        "an earlier checkpoint is set aside. To go on from it, add `--resume --checkpoint {}` to its command",
        aside.display()
    )
}
