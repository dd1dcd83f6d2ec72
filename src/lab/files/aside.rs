//! Makes room for new work: what an earlier job left is set aside together, under one number.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Files, record_file};
use crate::error::{Error, Result};
use crate::system::{Note, paths};

/// What becomes of the work in a checkpoint when other work starts in its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Retention {
    /// There is none.
    Replace,
    /// It goes with a finished result, and stays until that is replaced.
    KeepMeanwhile,
    Keep,
}

/// `NAME.old1` and so on.
pub(super) fn aside(path: &Path, number: u32) -> PathBuf {
    paths::with_ending(path, &format!("old{number}"))
}

/// The first number that is free for all these files.
pub(super) fn free_number(files: &[PathBuf]) -> u32 {
    (1..).find(|&number| files.iter().all(|path| !aside(path, number).exists())).unwrap_or_default()
}

impl Files {
    /// Does nothing if the job resumes. An earlier checkpoint is judged by `retention`, and kept if
    /// that cannot read it.
    pub fn make_room(&mut self, retention: impl FnOnce(&str) -> Result<Retention>) -> Result<()> {
        let Some((checkpoint, text)) = self.checkpoint.to_replace()? else { return Ok(()) };
        let retention = retention(&text).unwrap_or(Retention::Keep);
        if retention == Retention::Replace {
            return Ok(());
        }
        let records = self.records.iter().flatten().filter(|path| !paths::is_stream(path));
        let records: Vec<PathBuf> = records.map(|path| paths::target(path)).collect();
        let partials: Vec<PathBuf> = self.out.partials();
        let number =
            free_number(&[&records[..], &partials, std::slice::from_ref(&checkpoint)].concat());
        let set_aside =
            |from: &Path, name: &Path, step: fn(&Path, &Path) -> std::io::Result<()>| {
                step(from, &aside(name, number))
                    .map_err(|error| Error::writing(&aside(name, number), error))
            };
        // A copy, so that the new checkpoint keeps the mode of this one, and any link to it.
        set_aside(&checkpoint, &checkpoint, |from, to| fs::copy(from, to).map(drop))?;
        if retention == Retention::KeepMeanwhile {
            self.earlier = Some(aside(&checkpoint, number));
            return Ok(());
        }
        for path in &records {
            match record_file::draft_of(path) {
                draft if draft.is_file() => {
                    set_aside(&draft, path, |from, to| fs::rename(from, to))?
                }
                // Finished records stay in place too, until the new ones replace them.
                _ if path.is_file() => set_aside(path, path, |from, to| {
                    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
                })?,
                _ => {}
            }
        }
        for path in &partials {
            set_aside(path, path, |from, to| fs::copy(from, to).map(drop))?;
        }
        self.work.note(where_to_find(&aside(&checkpoint, number)));
        Ok(())
    }

    /// Once the result is written, what it makes needless goes. Left behind, that would do no harm.
    pub(super) fn clear_up(&mut self) {
        let partials =
            if self.checkpoint.path().is_some() { self.out.partials() } else { Vec::new() };
        let inputs = super::real_inputs(&self.work);
        for path in partials.into_iter().chain(self.earlier.take()) {
            let _ = inputs.contains(&paths::target(&path)) || fs::remove_file(path).is_ok();
        }
    }
}

/// If the job did not finish, the earlier checkpoint stays.
impl Drop for Files {
    fn drop(&mut self) {
        self.earlier.iter().for_each(|path| self.work.note(where_to_find(path)));
    }
}

fn where_to_find(aside: &Path) -> Note {
    let fields = vec![("resume", None), ("checkpoint", Some(aside.display().to_string()))];
    let text = format!("an earlier checkpoint is set aside as `{}`", aside.display());
    Note::from(text).with_remedy("go on from it", fields)
}
