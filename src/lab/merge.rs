//! Joins shards into the result of the whole.

use std::path::{Path, PathBuf};

use super::driver::State;
use super::study::{Form, Merger, Study};
use super::{ExperimentResult, LeagueResult, Options, Played, RunResult};
use crate::error::{Result, bad_input};
use crate::store::Row;
use crate::store::outputs::{Files, Naming};
use crate::store::sheet::{Reader, column, csv_bytes, place};
use crate::system::{Phase, Work};

/// Joins the shards of a run, a league or an experiment. It needs none of their bots.
///
/// ```
/// use aggravation::lab::{Merge, Options, Output, Run, Shard};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let run = Run::new("greedy,random");
/// let mut options = Options::default();
/// let files = [1, 2].map(|number| folder.path().join(format!("{number}.csv")));
/// for (number, file) in (1..).zip(&files) {
///     options.shard = Some(Shard::new(number, 2)?);
///     options.out = Output::File(file.clone());
///     run.play(&options)?;
/// }
/// let whole = Merge::new(files).join(&Options::default())?;
/// assert_eq!(whole.csv(), run.play(&Options::default())?.csv());
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merge {
    /// The shards' CSV files, in any order.
    pub files: Vec<PathBuf>,

    /// For a league, this says whether the CSV has the rows of each table, in place of the crosstable.
    pub by_table: bool,
}

/// What the shards of a [`Merge`] were of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MergeResult {
    /// A run.
    Run(RunResult),
    /// A league.
    League(LeagueResult),
    /// An experiment.
    Experiment(ExperimentResult),
}

impl Merge {
    /// Merges these files.
    pub fn new(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { files: files.into_iter().map(Into::into).collect(), by_table: false }
    }

    /// Joins them. With its checkpoint the whole can be extended, like any finished job.
    pub fn join(&self, options: &Options) -> Played<MergeResult> {
        options.refuse_all_but(&["checkpoint", "board_records"])?;
        let work = options.work()?;
        self.files.iter().for_each(|path| work.reads(path));
        options.check_files("csv", &work)?;
        let mut merger = Merger::default();
        let reading = work.begin(Phase::Reading, Some(self.files.len() as u64), 0);
        for path in &self.files {
            merger.add(place(path), &tallies_in(path, &work)?)?;
            work.advance(1);
        }
        drop(reading);
        let whole = merger.whole()?;
        if self.by_table && !matches!(whole.form, Form::League(_)) {
            return Err(bad_input!("these are no shards of a league")
                .in_setting("by_table")
                .into());
        }
        if options.board_records.is_some() && !whole.counts_places() {
            return Err(bad_input!("these shards kept none: play them again with board records")
                .in_setting("board_records")
                .into());
        }
        let fingerprint = whole.settings().fingerprint();
        let naming = Naming { title: "merged", extension: "csv", fingerprint: Some(&fingerprint) };
        let mut files = Files::claim(&options.named_files(), naming, &work)?;
        files.make_room(|text| Ok(Study::from_text(text)?.stage()))?;
        files.compare_with_earlier(|text| Ok(whole.relation_to(&Study::from_text(text)?)));
        let _writing = work.busy(Phase::Writing);
        if let Some(path) = &options.board_records {
            files.write(path, &csv_bytes(&whole.board_rows()?))?;
        }
        files.checkpoint.save(|| whole.to_text())?;
        let (result, rows) = MergeResult::with_rows(whole, self.by_table);
        files.finish(result, rows, Ok(()))
    }
}

impl MergeResult {
    pub(super) fn with_rows(whole: Study, by_table: bool) -> (Self, Vec<Row>) {
        let rows_by_table = whole.rows();
        let result = Self::of(whole);
        let rows = match &result {
            Self::League(league) if !by_table => league.crosstable(),
            _ => rows_by_table,
        };
        (result, rows)
    }

    pub(crate) fn of(study: Study) -> Self {
        match study.form {
            Form::Run => Self::Run(RunResult::of(study)),
            Form::League(_) => Self::League(LeagueResult::of(study, &[])),
            Form::Experiment => Self::Experiment(ExperimentResult::of(study)),
        }
    }
}

fn tallies_in(path: &Path, work: &Work) -> Result<String> {
    let mut rows = Reader::open(path, work)?;
    while let Some(row) = rows.next_row().map_err(|error| error.within(place(path)))? {
        if !row.text(column::TALLIES).is_empty() {
            return Ok(row.text(column::TALLIES).to_owned());
        }
    }
    Err(bad_input!(
        "{} is not a shard: it holds no tallies. Pass the results of shards",
        place(path)
    ))
}
