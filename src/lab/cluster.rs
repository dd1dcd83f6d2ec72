//! Gathers shards that other machines play, and keeps the finished ones in the checkpoint.

use std::path::{Path, PathBuf};

use super::study::{Merger, Study};
use super::{MergeResult, Options, Played};
use crate::error::{Result, ensure};
use crate::store::format::{Format, damaged};
use crate::store::outputs::{Files, Naming};
use crate::store::{paths, read_text};
use crate::strategy::formula;
use crate::system::Work;

const FORMAT: Format = Format { name: "aggravation-shards", version: 2 };

/// The caller's part of a job on a cluster. It builds no bot, so settings that differ from the
/// checkpoint's show when the first new shard is added. One is always left to play.
pub struct Gathering {
    merger: Merger,
    count: u64,
    files: Files,
    work: Work,
    /// The formula files that the job names, with their texts: a worker may not have them.
    pub formulas: Vec<(String, String)>,
}

impl Gathering {
    /// The job is cut into `count` shards, unless it resumes with another number. `words` are its
    /// line-ups or its document, and `folder` is that document's: no file that they name is replaced.
    pub fn open(count: u64, words: &str, folder: &Path, options: &Options) -> Result<Self> {
        let naming = Naming { title: "cluster", extension: "csv", fingerprint: Some("cluster") };
        let work = options.work()?;
        let named = paths::named_in(words, Path::new(""));
        named.iter().chain(&paths::named_in(words, folder)).for_each(|path| work.reads(path));
        let with_text = |path: &PathBuf| {
            let name = path.to_str().filter(|name| formula::names_file(name))?;
            Some((name.to_owned(), read_text(path, 1).ok()?))
        };
        let formulas = named.iter().filter_map(with_text).collect();
        let mut files = Files::claim(&options.named_files(), naming, &work)?;
        let merger = files.checkpoint.resume(read, &work)?.unwrap_or_default();
        if let Some(count) = merger.count() {
            work.note(format!("resuming after {} of {count} shards", merger.sources.len()));
        }
        files.make_room(Study::earlier_work)?;
        Ok(Self { count: merger.count().unwrap_or(count), merger, files, work, formulas })
    }

    /// The shards that are still to play, each as its number and the count.
    pub fn missing(&self) -> Vec<(u64, u64)> {
        let numbers = (1..=self.count).filter(|number| !self.merger.sources.contains_key(number));
        numbers.map(|number| (number, self.count)).collect()
    }

    /// Adds a shard, from the cell `tallies` of its first row.
    pub fn add(&mut self, tallies: &str) -> Result<()> {
        self.merger
            .add("this job".to_owned(), tallies)
            .map_err(|error| error.in_setting("resume"))?;
        if self.files.checkpoint.is_due() { self.save() } else { Ok(()) }
    }

    /// Writes the whole result.
    pub fn finish(mut self) -> Played<MergeResult> {
        let whole = self.merger.whole()?;
        self.files.compare_with_earlier(|text| whole.relation_to(text));
        MergeResult::write(whole, false, self.files)
    }

    /// Keeps the shards so far.
    pub fn abandon(mut self) -> Result<()> {
        let done = self.merger.sources.len();
        let count = self.count;
        if done > 0 && self.files.checkpoint.path().is_some() {
            self.save()?;
            self.files
                .checkpoint
                .note_shortfall(format!("{done} of {count} shards are kept"), &self.work);
        }
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let is_whole = self.merger.sources.len() as u64 == self.count;
        if is_whole { Ok(()) } else { self.files.checkpoint.save(|| FORMAT.encode(&self.merger)) }
    }
}

fn read(text: &str) -> Result<Merger> {
    ensure!(
        Study::from_text(text).is_err(),
        "it holds a finished job, or one from a single machine, and a cluster goes on only from its own shards: \
         resume without `client`, or start anew without `resume`"
    );
    let Merger { sum, mut sources } = FORMAT.decode(text)?;
    sources.values_mut().for_each(|source| "the checkpoint".clone_into(source));
    let merger = Merger { sum: sum.map(Study::checked).transpose()?, sources };
    let count = merger.count().ok_or_else(damaged)?;
    let is_sound = (merger.sources.len() as u64) < count
        && merger.sources.keys().all(|it| (1..=count).contains(it));
    if is_sound { Ok(merger) } else { Err(damaged()) }
}
