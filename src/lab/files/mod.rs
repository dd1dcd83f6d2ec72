//! The one owner of a job's files. It knows what the job reads and writes, refuses clashes, holds
//! the locks, and sets aside or clears up together what belongs together.

mod aside;
mod checkpoint;
mod endings;
pub(super) mod format;
mod output;
mod record_file;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) use aside::{Earlier, Relation};
pub(crate) use checkpoint::Checkpoint;
pub(crate) use endings::check_ending;
pub(crate) use output::{named_checkpoint, unless_reader_left, unnamed_checkpoint};
pub(super) use record_file::RecordFile;

use super::sheet::{self, Row, column};
use super::{Failure, Options, Output, Played, Results};
use crate::error::{Result, ensure};
use crate::system::files::Digest;
use crate::system::{Lock, Work, files, paths};
use aside::Predecessor;
use output::Destination;

/// A checkpoint remembers this many outputs, the latest ones.
const MAX_LISTED: usize = 32;

/// What a job writes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outputs<'a> {
    /// For the name of a new file.
    pub title: &'a str,
    /// That of the result's format.
    pub extension: &'a str,
    /// Tells its settings from others, if the job keeps a checkpoint.
    pub fingerprint: Option<&'a str>,
    /// Whether it can be cut into shards, and keep records.
    pub is_study: bool,
    pub is_merge: bool,
    /// Further results, such as a league's tables, each with the ending of its format.
    pub others: &'a [(&'a Path, &'a str)],
}

pub(crate) struct Files {
    out: Destination,
    pub checkpoint: Checkpoint,
    /// The per-game and the per-decision records.
    pub records: [Option<PathBuf>; 2],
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
    /// For a job that writes its result and nothing else.
    pub fn single(title: &str, extension: &str, options: &Options, work: &Work) -> Result<Self> {
        Self::claim(Outputs { title, extension, ..Outputs::default() }, options, work)
    }

    /// Checks the paths that the options name, before bots are built or a game is solved for
    /// nothing. It leaves no file.
    pub fn check(extension: &str, options: &Options, work: &Work) -> Result<()> {
        check(&named(extension, options, options.checkpoint.as_deref(), &[]), work)
    }

    /// Call it once `work` has read the job's inputs.
    pub fn claim(outputs: Outputs, options: &Options, work: &Work) -> Result<Self> {
        let Outputs { title, extension, fingerprint, is_study, is_merge, others } = outputs;
        for (name, is_set, applies) in [
            ("checkpoint", options.checkpoint.is_some(), fingerprint.is_some()),
            ("resume", options.resume, fingerprint.is_some()),
            ("shard", options.shard.is_some(), is_study),
            ("game_records", options.game_records.is_some(), is_study),
            ("decision_records", options.decision_records.is_some(), is_study),
            ("board_records", options.board_records.is_some(), is_study || is_merge),
        ] {
            ensure!(in name, applies || !is_set, "this job has no use for it: leave it out");
        }
        check(&named(extension, options, options.checkpoint.as_deref(), others), work)?;
        let out = Destination::new(&options.out, title, extension, fingerprint)?;
        let checkpoint = match &options.checkpoint {
            None if fingerprint.is_some() => out.checkpoint()?,
            named => named.clone(),
        };
        let written = named(extension, options, checkpoint.as_deref(), others);
        check(&written, work)?;
        let locked = written.iter().filter(|(path, _)| !paths::is_stream(path));
        Ok(Self {
            _locks: locked.map(|(path, _)| Lock::take(path)).collect::<Result<_>>()?,
            out,
            checkpoint: Checkpoint::new(checkpoint.clone(), options.resume)?,
            records: [options.game_records.clone(), options.decision_records.clone()],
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
        let marked = |row: Row| if ended.is_ok() { row } else { row.with(column::PARTIAL, "true") };
        let rows: Vec<Row> = rows.into_iter().map(marked).collect();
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

/// Writes the bytes of a CSV file as a job would write its result.
pub fn write_csv(path: &Path, bytes: &[u8], options: &Options) -> Result<()> {
    let mut options = options.clone();
    options.out = Output::File(path.to_owned());
    Files::single("", "csv", &options, &options.work()?)?.finish_with((), bytes, Ok(()))?;
    Ok(())
}

/// Each path that a job writes, with the ending of its format.
fn named<'a>(
    extension: &'a str,
    options: &'a Options,
    checkpoint: Option<&'a Path>,
    others: &[(&'a Path, &'a str)],
) -> Vec<(PathBuf, &'a str)> {
    let records = [&options.game_records, &options.decision_records].into_iter().flatten();
    let drafts = records.clone().filter(|path| !paths::is_stream(path));
    let mut all = Vec::from_iter(options.out.path().map(|path| (path.to_owned(), extension)));
    all.extend(checkpoint.map(|path| (path.to_owned(), "checkpoint")));
    all.extend(records.chain(&options.board_records).cloned().map(|path| (path, "csv")));
    all.extend(others.iter().map(|&(path, extension)| (path.to_owned(), extension)));
    all.extend(drafts.map(|path| (record_file::draft_of(path), "csv")));
    all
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
    work.inputs().iter().map(real).collect()
}
