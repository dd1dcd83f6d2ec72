//! The one owner of a job's files: it checks them all before the work, and writes the result.

mod checkpoint;
pub(super) mod format;
mod output;
mod record_file;

use std::path::{Path, PathBuf};

pub(crate) use checkpoint::{Checkpoint, Retention};
pub(crate) use output::{print, unless_reader_left};
pub(super) use record_file::{RecordFile, Written};

use super::sheet::{self, Row, column};
use super::{Failure, Options, Played, Results};
use crate::error::{Result, ensure};
use crate::system::{Work, files};
use output::Destination;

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
    /// The file for a league's tables.
    pub tables: Option<&'a Path>,
}

pub(crate) struct Files {
    out: Destination,
    pub checkpoint: Checkpoint,
    /// The per-game and the per-decision records.
    pub records: [Option<PathBuf>; 2],
    pub tables: Option<PathBuf>,
}

impl Files {
    /// For a job that writes its result and nothing else.
    pub fn single(title: &str, extension: &str, options: &Options, work: &Work) -> Result<Self> {
        Self::claim(Outputs { title, extension, ..Outputs::default() }, options, work)
    }

    /// What can be checked of the paths at once, and without making any file.
    pub fn check(extension: &str, options: &Options, work: &Work) -> Result<()> {
        let out = options.out.path().filter(|path| !files::is_standard_stream(path));
        let records =
            || options.game_records.iter().chain(&options.decision_records).map(|it| &**it);
        check_clashes(&Vec::from_iter(out.into_iter().chain(records())), work)?;
        out.map_or(Ok(()), |path| output::check_file(path, extension))?;
        records().try_for_each(output::check_further_file)
    }

    /// Call it once `work` has read the job's inputs.
    pub fn claim(outputs: Outputs, options: &Options, work: &Work) -> Result<Self> {
        let (keeps_checkpoint, is_study) = (outputs.fingerprint.is_some(), outputs.is_study);
        for (name, is_set, applies) in [
            ("checkpoint", options.checkpoint.is_some(), keeps_checkpoint),
            ("resume", options.resume, keeps_checkpoint),
            ("shard", options.shard.is_some(), is_study),
            ("game_records", options.game_records.is_some(), is_study),
            ("decision_records", options.decision_records.is_some(), is_study),
        ] {
            ensure!(in name, applies || !is_set, "this job has no use for it: leave it out");
        }
        let records = [options.game_records.clone(), options.decision_records.clone()];
        Self::check(outputs.extension, options, work)?;
        outputs.tables.map_or(Ok(()), output::check_further_file)?;
        let out = Destination::new(&options.out, outputs.title, outputs.extension)?;
        let checkpoint = match (&options.checkpoint, outputs.fingerprint) {
            (None, Some(fingerprint)) => out.checkpoint(fingerprint)?,
            (named, _) => named.clone(),
        };
        let checkpoint = Checkpoint::new(checkpoint, options.resume)?;

        let further = records.iter().flatten().map(|path| &**path).chain(outputs.tables);
        check_clashes(
            &Vec::from_iter(options.out.path().into_iter().chain(checkpoint.path()).chain(further)),
            work,
        )?;
        Ok(Self { out, checkpoint, records, tables: outputs.tables.map(Path::to_owned) })
    }

    /// Writes the rows of a job that has `ended` so. Those of one that failed are marked partial.
    pub fn finish<T>(self, value: T, rows: Vec<Row>, ended: Result<()>) -> Played<T> {
        let marked = |row: Row| if ended.is_ok() { row } else { row.with(column::PARTIAL, "true") };
        let rows: Vec<Row> = rows.into_iter().map(marked).collect();
        let bytes = if matches!(self.out, Destination::Nowhere) {
            Vec::new()
        } else {
            sheet::csv_bytes(&rows)
        };
        self.deliver(Results { value, rows, file: None }, &bytes, ended)
    }

    /// [`Files::finish`] for a result that is no CSV file.
    pub fn finish_with<T>(self, value: T, bytes: &[u8], ended: Result<()>) -> Played<T> {
        self.deliver(Results { value, rows: Vec::new(), file: None }, bytes, ended)
    }

    fn deliver<T>(self, mut results: Results<T>, bytes: &[u8], ended: Result<()>) -> Played<T> {
        let written =
            if ended.is_ok() { self.out.write(bytes) } else { self.out.write_partial(bytes) };
        match written.map(|file| results.file = file).or_else(unless_reader_left).and(ended) {
            Ok(()) => Ok(results),
            Err(error) => Err(Failure { error, results: Some(Box::new(results)) }),
        }
    }
}

fn check_clashes(written: &[&Path], work: &Work) -> Result<()> {
    files::check_distinct(written.iter().copied())?;
    work.inputs()
        .iter()
        .try_for_each(|input| files::check_distinct(written.iter().copied().chain([&**input])))
}
