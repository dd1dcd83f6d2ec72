//! Joins shards into the result of the whole.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::{Files, Outputs};
use super::sheet::{Reader, column, place};
use super::study::{Form, Settings, Shard, Study};
use super::{ExperimentResult, LeagueResult, Options, Played, RunResult};
use crate::error::{Result, bad_input, ensure};
use crate::system::Work;

/// Joins the shards of a run, a league or an experiment. It needs none of their bots.
///
/// ```
/// use aggravation::lab::{Merge, Options, Output, Run, Shard};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let (run, mut options) = (Run::new("greedy,random"), Options::default());
/// let files = [1, 2].map(|number| folder.path().join(format!("{number}.csv")));
/// for (number, file) in (1..).zip(&files) {
///     (options.shard, options.out) = (Some(Shard::new(number, 2)?), Output::File(file.clone()));
///     run.play(&options)?;
/// }
/// let whole = Merge::new(files).join(&Options::default())?;
/// assert_eq!(whole.csv(), run.play(&Options::default())?.csv());
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merge {
    /// The shards' CSV files, in any order.
    pub files: Vec<PathBuf>,
    /// Further shards, each as the cell `tallies` of its first row.
    pub tallies: Vec<String>,
    /// For a league: whether the CSV has the rows of each table, in place of the crosstable.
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
    /// Of these files.
    pub fn new(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { files: files.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Joins them. With its checkpoint the whole can be extended, like any finished job.
    pub fn join(&self, options: &Options) -> Played<MergeResult> {
        let work = options.work()?;
        self.files.iter().for_each(|path| work.reads(path));
        Files::check("csv", options, &work)?;
        let read = self.files.iter().map(|path| Ok((place(path), tallies_in(path, &work)?)));
        let given = (1..)
            .zip(&self.tallies)
            .map(|(number, text)| Ok((format!("part {number}"), text.clone())));
        let whole = merge(read.chain(given))?;
        if self.by_table && !matches!(whole.form, Form::League(_)) {
            return Err(bad_input!("these are no shards of a league")
                .in_setting("by_table")
                .into());
        }
        let fingerprint = whole.settings().fingerprint();
        let outputs = Outputs {
            title: "merged",
            extension: "csv",
            fingerprint: Some(&fingerprint),
            ..Outputs::default()
        };
        let mut files = Files::claim(outputs, options, &work)?;
        files.checkpoint.make_room(|text| whole.retention_of(text), &work)?;
        files.checkpoint.save(|| Ok(whole.to_text()))?;
        files.checkpoint.close(true, &work);
        let rows = whole.rows();
        let result = MergeResult::of(whole);
        let rows = match &result {
            MergeResult::League(league) if !self.by_table => league.crosstable(),
            _ => rows,
        };
        files.finish(result, rows, Ok(()))
    }
}

impl MergeResult {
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

/// The whole study, from the tallies of all its shards, each with the name of its source.
fn merge(shards: impl Iterator<Item = Result<(String, String)>>) -> Result<Study> {
    let mut whole: Option<(String, Settings, Study)> = None;
    let mut sources = BTreeMap::new();
    for shard in shards {
        let (source, text) = shard?;
        let study = Study::from_text(&text).map_err(|error| error.within(&source))?;
        let shard = study.shard.ok_or_else(|| bad_input!("{source} is not a shard"))?;
        let settings = settings_of_all_shards(&study, shard);
        if let Some((first, expected, _)) = &whole
            && let Some(difference) = expected.difference(&settings)
        {
            return Err(bad_input!(
                "{source} belongs to another run than {first}: it has {difference}"
            ));
        }
        ensure!(study.is_finished(), "{source}, shard {shard}, is partial: resume it first");
        if let Some(earlier) = sources.insert(shard.number, source.clone()) {
            return Err(bad_input!(
                "shard {shard} is repeated, in {earlier} and {source}: drop one"
            ));
        }
        match &mut whole {
            Some((_, _, whole)) => {
                let cells = whole.cells.iter_mut().zip(&study.cells);
                cells.for_each(|(sum, part)| sum.counts.merge(&part.counts));
            }
            None => whole = Some((source, settings, study)),
        }
    }
    let (_, _, whole) = whole.ok_or_else(|| bad_input!("name the shards' files"))?;
    check_none_is_missing(whole.shard.map_or(0, |shard| shard.count), &sources)?;
    Ok(Study { shard: None, records: [None; 2], ..whole })
}

fn settings_of_all_shards(study: &Study, shard: Shard) -> Settings {
    let mut settings = study.settings();
    settings.add("a shard count of", shard.count);
    for cell in &study.cells {
        settings.add("games", cell.max_games());
        settings.add("rows by", if cell.by_seat { "seat" } else { "entrant" });
        settings.add("factors", format!("{:?}", cell.factors));
    }
    settings
}

fn check_none_is_missing(count: u64, found: &BTreeMap<u64, String>) -> Result<()> {
    const MAX_NAMED: usize = 50;
    let missing = (1..=count).filter(|number| !found.contains_key(number));
    let mut names: Vec<String> =
        missing.clone().take(MAX_NAMED).map(|number| Shard { number, count }.to_string()).collect();
    names.extend(missing.skip(MAX_NAMED).map(|_| "…".to_owned()).next());
    ensure!(
        names.is_empty(),
        "missing shards: {}. Play them, or add their files",
        names.join(", ")
    );
    Ok(())
}
