//! How a job works, and which files it writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Shard, built_in_bots, parse};
use crate::error::{Result, ensure};
use crate::eval::CustomEvaluator;
use crate::game::Rules;
use crate::strategy::{Bot, Catalogue, Defaults};
use crate::system::{Cancel, Event, Kernel, Work};

const MAX_THREADS: usize = 1024;

/// How a job works, and which files it writes. By default it uses all cores, and writes nothing.
///
/// ```
/// use std::sync::Arc;
///
/// use aggravation::Error;
/// use aggravation::lab::{Event, Options, Output, Run};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let mut options = Options::default();
/// options.out = Output::File(folder.path().join("long.csv"));
/// let cancel = options.cancel.clone();
/// options.observer = Some(Arc::new(move |event| match event {
///     Event::Advance(_) => cancel.cancel(),
///     Event::Note(note) => eprintln!("{}", note.text),
///     _ => {}
/// }));
///
/// let mut run = Run::new("greedy,random");
/// run.games = Some(100_000);
/// let failure = run.play(&options).unwrap_err();
/// assert!(matches!(failure.error, Error::Interrupted));
/// assert!(failure.results.is_some_and(|partial| partial.standings[0].games < 100_000));
///
/// options.resume = true;
/// options.observer = None;
/// options.cancel = Default::default();
/// assert_eq!(run.play(&options)?.standings[0].games, 100_000);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Bots of your own, which requests may then name. They come before built-in ones of one name.
    pub bots: Vec<Bot>,
    /// Evaluators of your own, likewise.
    pub evaluators: Vec<CustomEvaluator>,
    /// By default one for each core. It never changes a result.
    pub threads: Option<usize>,
    /// By default the fastest. It never changes a result.
    pub kernel: Option<Kernel>,
    /// Where the result goes.
    pub out: Output,
    /// Where the checkpoint is kept. By default beside the result, if that is a file.
    pub checkpoint: Option<PathBuf>,
    /// Whether to go on from the checkpoint: to finish interrupted work, or extend finished work.
    pub resume: bool,
    /// The share of the games to play. [`Merge`](super::Merge) joins the shares.
    pub shard: Option<Shard>,
    /// The release whose defaults apply, for shards that must merge with shards of that release. By
    /// default a job has the latest, or those that it began with if it resumes.
    pub defaults: Option<Defaults>,
    /// A CSV file to write a row for each game to.
    pub game_records: Option<PathBuf>,
    /// A CSV file to write a row for each decision to.
    pub decision_records: Option<PathBuf>,
    /// A CSV file to write each entrant's landings and captures to, by place.
    pub board_records: Option<PathBuf>,
    /// Is told of progress and notes, on any thread.
    pub observer: Option<Arc<dyn Fn(Event) + Send + Sync>>,
    /// Stops the job. What has been played is kept.
    pub cancel: Cancel,
    inputs: Vec<PathBuf>,
}

/// Where a result goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// It is only returned.
    #[default]
    Nowhere,
    /// To this file, or for `-` to standard output.
    File(PathBuf),
    /// To a numbered file under `results/` that does not exist yet.
    NewFile,
}

impl Output {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl Options {
    /// Reads a preset with any switches, such as `czech:hop=off`, or a rules file. No job with
    /// these options then replaces that file.
    pub fn read_rules(&mut self, text: &str) -> Result<Rules> {
        let reads = |path: &Path| self.inputs.push(path.to_owned());
        parse::rules(text, Path::new(""), reads).map_err(|error| error.in_setting("rules"))
    }

    /// Keeps any job with these options from replacing these files.
    pub fn protect(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.inputs.extend(files);
    }

    pub(crate) fn work(&self) -> Result<Work> {
        let mut work = Work::default();
        let threads = self.threads.unwrap_or(work.threads.min(MAX_THREADS));
        ensure!(in "threads", (1..=MAX_THREADS).contains(&threads), "cannot use `{threads}`: use 1 to {MAX_THREADS}");
        work.threads = threads;
        work.kernel = self.kernel.unwrap_or(work.kernel);
        work.cancel = self.cancel.clone();
        work.observer = self.observer.clone();
        work.job_cancel = self.cancel.clone();
        self.inputs.iter().for_each(|path| work.reads(path));
        Ok(work)
    }

    pub(crate) fn catalogue(&self) -> Catalogue {
        let bots = [self.bots.clone(), built_in_bots()].concat();
        let latest = Catalogue::new(bots, self.evaluators.clone());
        latest.with_defaults(self.defaults.unwrap_or(Defaults::LATEST))
    }
}
