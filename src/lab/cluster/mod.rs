//! A run or an experiment whose shards other machines play.

mod state;

use std::path::{Path, PathBuf};

use super::driver::{Content, Driver, Job, Progress, Step};
use super::study::Merger;
use super::{Defaults, MergeResult, Options, Played, Shard};
use crate::error::{Result, bad_input};
use crate::store::outputs::Checkpoint;
use crate::store::{Settings, paths, read_text};
use crate::strategy::formula;
use crate::system::{Ongoing, Work};
use state::Collected;

/// Hands the shards of a job to [`Workers`], and joins them. The checkpoint keeps the finished ones.
///
/// It builds no bot, so settings that differ from the checkpoint's show when the first new shard arrives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cluster {
    /// The job is cut into this many shards, unless it resumes with another number.
    pub shards: u64,
    /// These are the job's line-ups, or its document. No file that they name is replaced.
    pub texts: Vec<String>,
    /// Files that the document names may also be in this folder.
    pub folder: PathBuf,
}

/// The machines that play a [`Cluster`]'s shards.
pub trait Workers {
    /// Sets them to work. It is called once.
    fn start(&self, assignment: &Assignment) -> Result<()>;

    /// Waits for any shard to finish, and returns the cell `tallies` of its first row.
    fn next_tallies(&self) -> Result<String>;
}

/// What [`Workers`] need beside the request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assignment {
    /// These are still to play. There is at least one.
    pub shards: Vec<Shard>,
    /// The workers must play with these [`Options::defaults`].
    pub defaults: Defaults,
    /// The formula files that the job names, with their texts. A worker may not have them.
    pub formulas: Vec<(String, String)>,
}

impl Cluster {
    /// A job of this many shards.
    pub fn new(shards: u64) -> Self {
        Self { shards, texts: Vec::new(), folder: PathBuf::new() }
    }

    /// Has the workers play every shard that the checkpoint lacks, and writes the whole result.
    pub fn play(&self, workers: &dyn Workers, options: &Options) -> Played<MergeResult> {
        Shard::new(1, self.shards).map_err(|error| error.in_setting("shards"))?;
        let driver = Driver::open(options, &|catalogue, work| {
            Ok(Collection {
                request: self,
                workers,
                defaults: catalogue.defaults,
                formulas: self.read_formulas(work),
                collected: Collected::Shards(Merger::default()),
            })
        })?;
        driver.run(|collection| {
            let Collected::Whole(whole) = collection.collected else {
                unreachable!("only a finished collection has a result")
            };
            let (result, rows) = MergeResult::with_rows(whole, false);
            (result, Content::Rows(rows))
        })
    }

    /// It also tells `work` of every file that the texts name.
    fn read_formulas(&self, work: &Work) -> Vec<(String, String)> {
        let text = self.texts.join("\n");
        let named = paths::named_in(&text, Path::new(""));
        named.iter().chain(&paths::named_in(&text, &self.folder)).for_each(|path| work.reads(path));
        let with_text = |path: &PathBuf| {
            let name = path.to_str().filter(|name| formula::names_file(name))?;
            Some((name.to_owned(), read_text(path, 1).ok()?))
        };
        named.iter().filter_map(with_text).collect()
    }
}

/// Each step adds one shard.
struct Collection<'a> {
    request: &'a Cluster,
    workers: &'a dyn Workers,
    defaults: Defaults,
    formulas: Vec<(String, String)>,
    collected: Collected,
}

impl Collection<'_> {
    fn count(&self) -> u64 {
        self.collected.merger().and_then(Merger::count).unwrap_or(self.request.shards)
    }

    fn has(&self, number: u64) -> bool {
        self.collected.merger().is_none_or(|merger| merger.sources.contains_key(&number))
    }
}

impl Job for Collection<'_> {
    type State = Collected;

    fn title(&self) -> String {
        "cluster".to_owned()
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.add("texts", self.request.texts.join("\n"));
        settings
    }

    fn resume(&mut self, stored: Collected) -> Result<()> {
        if stored.merger().is_none() {
            return Err(bad_input!(
                "it holds a finished job, or one from a single machine, and a cluster goes on only from its own shards: \
                 resume without `client`, or start anew without `resume`"
            ));
        }
        self.collected = stored;
        Ok(())
    }

    fn begin(&mut self) -> Result<Option<Ongoing>> {
        let count = self.count();
        let missing = (1..=count).filter(|&number| !self.has(number));
        let shards = missing.map(|number| Shard { number, count }).collect();
        let formulas = std::mem::take(&mut self.formulas);
        self.workers.start(&Assignment { shards, defaults: self.defaults, formulas })?;
        Ok(None)
    }

    fn step(&mut self, _: &mut Checkpoint) -> Result<Step> {
        let tallies = self.workers.next_tallies()?;
        self.collected.add(&tallies).map_err(|error| error.in_setting("resume"))?;
        Ok(Step::done_if(self.collected.merger().is_none()))
    }

    fn state(&mut self) -> Result<Option<Collected>> {
        Ok((self.progress().done > 0).then(|| self.collected.clone()))
    }

    fn progress(&self) -> Progress {
        let count = self.count();
        let done = self.collected.merger().map_or(count, |merger| merger.sources.len() as u64);
        Progress { done, planned: Some(count), unit: "shards" }
    }

    /// Some shards alone make no result.
    fn has_result(&self) -> bool {
        self.collected.merger().is_none()
    }
}
