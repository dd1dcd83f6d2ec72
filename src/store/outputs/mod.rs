//! The one owner of a job's files. It knows what the job reads and writes, refuses clashes, holds
//! the locks, and sets aside or clears up together what belongs together.

mod aside;
mod checkpoint;
mod destination;
mod endings;
mod named;
mod record_file;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) use aside::{Earlier, Relation};
pub(crate) use checkpoint::Checkpoint;
pub(crate) use destination::{unless_reader_left, unnamed_checkpoint};
pub(crate) use endings::check_ending;
pub(crate) use named::Named;
pub use named::Output;
pub(crate) use record_file::{RecordFile, is_draft};

use super::files::Digest;
use super::sheet::{Row, column};
use super::{Failure, Lock, Played, Results, files, paths, sheet};
use crate::error::{Result, ensure};
use crate::system::Work;
use aside::Predecessor;
use destination::Destination;

/// A checkpoint remembers this many outputs, the latest ones.
const MAX_LISTED: usize = 32;

/// How a job's result is named if the user names no file.
#[derive(Clone, Copy)]
pub(crate) struct Naming<'a> {
    pub title: &'a str,
    /// This is the ending of the result's format.
    pub extension: &'a str,
    /// It tells the job's settings from others. A job without one keeps no checkpoint.
    pub fingerprint: Option<&'a str>,
}

pub(crate) struct Files {
    out: Destination,
    pub checkpoint: Checkpoint,
    /// The per-game and the per-decision records.
    pub records: [Option<PathBuf>; 2],
    /// These are the job's further results.
    others: Vec<PathBuf>,
    predecessor: Option<Predecessor>,
    /// The outputs that have been written since the job began or resumed.
    written: Vec<Digest>,
    /// The new names of the files that it would have overwritten.
    set_aside: Vec<PathBuf>,
    took_stdout: bool,
    work: Work,
    _locks: Vec<Lock>,
}

impl Files {
    /// Fails if one of these files could not be written. It leaves no file.
    pub fn check(named: &Named, extension: &str, work: &Work) -> Result<()> {
        check(&named.all(extension), work)
    }

    /// Checks and locks the files. Call it once `work` has read the job's inputs.
    pub fn claim(named: &Named, naming: Naming, work: &Work) -> Result<Self> {
        Self::check(named, naming.extension, work)?;
        let out = Destination::new(&named.out, naming)?;
        let checkpoint = match &named.checkpoint {
            None if naming.fingerprint.is_some() => out.checkpoint()?,
            own => own.clone(),
        };
        let written =
            Named { checkpoint: checkpoint.clone(), ..named.clone() }.all(naming.extension);
        check(&written, work)?;
        let locked = written.iter().filter(|(path, _)| !paths::is_stream(path));
        Ok(Self {
            _locks: locked.map(|(path, _)| Lock::take(path)).collect::<Result<_>>()?,
            out,
            checkpoint: Checkpoint::new(checkpoint, named.resumes)?,
            records: named.records.clone(),
            others: named.others.iter().map(|(path, _)| path.clone()).collect(),
            predecessor: None,
            written: Vec::new(),
            set_aside: Vec::new(),
            took_stdout: written.iter().any(|(path, _)| paths::is_stdout(path)),
            work: work.clone(),
        })
    }

    /// Writes a result that is still growing, and returns its file.
    pub fn save(&mut self, bytes: &[u8]) -> Result<Option<PathBuf>> {
        let file = self.write_result(bytes)?;
        self.checkpoint.outputs = std::mem::take(&mut self.written);
        if let Some(path) = &file {
            self.out = Destination::Named(path.clone());
        }
        Ok(file)
    }

    /// The result's file, if somebody has changed it since it was [saved](Files::save).
    pub fn edited(&self) -> Option<(&Path, Digest)> {
        let Destination::Named(path) = &self.out else { return None };
        let digest = Digest::of_file(path, &self.work.part()).ok()?;
        (!self.checkpoint.outputs.contains(&digest)).then_some((path, digest))
    }

    /// Writes one of the job's further results.
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.make_way(path, Digest::of(bytes))?;
        files::write_whole(path, bytes)
    }

    /// Writes a further result that is rows. Those of a job that was cut short are marked as partial,
    /// and never replace a finished result.
    pub fn write_rows(&mut self, path: &Path, rows: Vec<Row>, is_whole: bool) -> Result<()> {
        if is_whole {
            return self.write(path, &sheet::csv_bytes(&rows));
        }
        let bytes = sheet::csv_bytes(&marked_partial(rows));
        self.written.push(Digest::of(&bytes));
        Destination::of(path).write_partial(&bytes, &self.own_partials()).map(drop)
    }

    /// Writes a further file, whose name was not known at the start.
    pub fn write_beside(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        // Only a file that exists can be an input, and there may be thousands of both.
        if path.exists() {
            check_no_clash([path], &self.work)?;
        }
        self.write(path, bytes)
    }

    /// Writes the rows of a job that has `ended` so. Those of one that failed are marked partial.
    pub fn finish<T>(self, value: T, rows: Vec<Row>, ended: Result<()>) -> Played<T> {
        let rows = if ended.is_ok() { rows } else { marked_partial(rows) };
        let is_wanted = !matches!(self.out, Destination::Nowhere);
        let bytes = if is_wanted { sheet::csv_bytes(&rows) } else { Vec::new() };
        self.deliver(value, rows, &bytes, ended)
    }

    /// [`Files::finish`] for a result that is no CSV file.
    pub fn finish_with<T>(self, value: T, bytes: &[u8], ended: Result<()>) -> Played<T> {
        self.deliver(value, Vec::new(), bytes, ended)
    }

    fn deliver<T>(
        mut self,
        value: T,
        rows: Vec<Row>,
        bytes: &[u8],
        ended: Result<()>,
    ) -> Played<T> {
        let mut results = Results { value, rows, file: None, took_stdout: self.took_stdout };
        let written =
            if ended.is_ok() { self.write_result(bytes) } else { self.write_partial(bytes) };
        let ended = written.map(|file| results.file = file).or_else(unless_reader_left).and(ended);
        if ended.is_ok() {
            self.clear_up();
        }
        self.list_outputs();
        match ended {
            Ok(()) => Ok(results),
            Err(error) => Err(Failure { error, results: Some(Box::new(results)) }),
        }
    }

    fn write_result(&mut self, bytes: &[u8]) -> Result<Option<PathBuf>> {
        if let Destination::Named(path) = &self.out {
            self.make_way(&path.clone(), Digest::of(bytes))?;
        }
        self.out.write(bytes)
    }

    fn write_partial(&mut self, bytes: &[u8]) -> Result<Option<PathBuf>> {
        self.written.push(Digest::of(bytes));
        self.out.write_partial(bytes, &self.own_partials())
    }

    /// Tells the checkpoint what has been written, so that the job may replace that when it goes on.
    /// If this fails, the worst that can follow is a needless copy.
    fn list_outputs(&mut self) {
        let outputs = &mut self.checkpoint.outputs;
        outputs.retain(|earlier| !self.written.contains(earlier));
        outputs.append(&mut self.written);
        outputs.drain(..outputs.len().saturating_sub(MAX_LISTED));
        let _ = self.checkpoint.write();
    }
}

fn marked_partial(rows: Vec<Row>) -> Vec<Row> {
    rows.into_iter().map(|row| row.with(column::PARTIAL, "true")).collect()
}

fn check(written: &[(PathBuf, &str)], work: &Work) -> Result<()> {
    check_no_clash(written.iter().map(|(path, _)| &**path), work)?;
    for (path, extension) in written {
        let is_checkpoint = *extension == "checkpoint";
        ensure!(
            !is_checkpoint || !paths::is_stream(path),
            "a checkpoint cannot go to `{}`: name a file",
            path.display()
        );
        // One that exists is known by what it holds.
        if !(is_checkpoint && path.exists()) {
            check_ending(path, extension)?;
        }
        files::check_writable(path)?;
    }
    Ok(())
}

fn check_no_clash<'a>(written: impl IntoIterator<Item = &'a Path>, work: &Work) -> Result<()> {
    let inputs = real_inputs(work);
    let mut seen = BTreeSet::new();
    for path in written.into_iter().filter(|path| paths::is_stdout(path) || !paths::is_stream(path))
    {
        let file = if paths::is_stdout(path) { "-".into() } else { paths::target(path) };
        let name = path.display();
        ensure!(
            !inputs.contains(&file),
            "`{name}` is named for two things: this job reads it, so write to another file"
        );
        ensure!(seen.insert(file), "`{name}` is named for two things: give each its own file");
    }
    Ok(())
}

fn real_inputs(work: &Work) -> BTreeSet<PathBuf> {
    let real = |path: &PathBuf| {
        paths::target(if paths::is_dash(path) { Path::new("/dev/stdin") } else { path })
    };
    let mut inputs = BTreeSet::new();
    inputs.extend(work.inputs().iter().map(real));
    inputs
}
