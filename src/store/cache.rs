//! The folder for what takes long to work out, and can be worked out again.
//!
//! No job fails for the cache's sake: a damaged file is made again, and one that cannot be saved is
//! simply not kept.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Lock;
use crate::error::{Error, Result, bad_input};
use crate::system::{Event, Phase, Work};

const FOLDER_VARIABLE: &str = "AGGRAVATION_CACHE";
/// The job that holds the lock may be suspended, so after this long each job does the work itself.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// One file of the cache.
pub(crate) trait Cached {
    type Content;

    fn file_name(&self) -> String;

    /// Fails if the file is damaged, or holds anything else.
    fn load(&self, path: &Path) -> Result<Self::Content>;

    fn make(&self) -> Result<Self::Content>;

    fn save(&self, content: &Self::Content, path: &Path) -> Result<()>;

    /// Whether a rehearsal must do without it, as it would have to be made first.
    fn is_to_be_put_off(&self, work: &Work) -> bool {
        let is_there = || place().is_ok_and(|folder| folder.join(self.file_name()).is_file());
        work.is_rehearsal() && !is_there()
    }

    /// Loads the content, or makes and saves it. Of many jobs that start at once, one does the work
    /// while the others wait. The flag says whether the content is in the cache afterwards.
    fn fetch(&self, work: &Work) -> Result<(Self::Content, bool)> {
        let path = folder().map(|folder| folder.join(self.file_name()));
        let mut _lock = None;
        if let Ok(path) = &path {
            work.reads(path);
            let load = || path.is_file().then(|| self.load(path).ok()).flatten();
            if let Some(content) = load() {
                return Ok((content, true));
            }
            _lock = wait_for_turn(path, work)?;
            if let Some(content) = load() {
                return Ok((content, true));
            }
        }
        let content = self.make()?;
        let saved = path.and_then(|path| self.save(&content, &path));
        if let Err(error) = &saved {
            let remedy = format!("To keep it, name another folder in `{FOLDER_VARIABLE}`");
            let text = format!("the next job must do that work again: {error}. {remedy}");
            work.note_on(FOLDER_VARIABLE.to_owned(), text);
        }
        Ok((content, saved.is_ok()))
    }
}

fn place() -> Result<PathBuf> {
    let chosen = std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty());
    let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("aggravation")));
    folder.ok_or_else(|| bad_input!("there is no cache folder"))
}

/// The folder is made if need be.
fn folder() -> Result<PathBuf> {
    let folder = place()?;
    std::fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, error))?;
    Ok(folder)
}

/// Returns no lock if the folder cannot be written, or if the wait was too long.
fn wait_for_turn(path: &Path, work: &Work) -> Result<Option<Lock>> {
    let began = Instant::now();
    let mut waiting = None;
    loop {
        match Lock::take(path) {
            Err(Error::Busy { .. }) if began.elapsed() < LONGEST_WAIT => work.check_cancel()?,
            taken => return Ok(taken.ok()),
        }
        if waiting.is_none() {
            waiting = Some(work.busy(Phase::Preparing));
            work.tell(Event::Status("another job is filling the cache".to_owned()));
        }
        std::thread::sleep(Work::TICK);
    }
}
