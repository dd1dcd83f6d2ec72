//! How a job works, and which files it writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Shard, built_in_bots, parse};
use crate::error::{Result, ensure};
use crate::eval::CustomEvaluator;
use crate::game::Rules;
use crate::search::Rollout;
use crate::store::Output;
use crate::store::outputs::{Files, Named, Naming};
use crate::strategy::{Bot, Catalogue, Defaults};
use crate::system::{Cancel, Event, Kernel, ThreadWrapper, Work};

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
    /// By default there is one for each core. It never changes a result.
    pub threads: Option<usize>,
    /// By default it is the fastest. It never changes a result.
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
    /// Each thread that may ask your bots or evaluators runs within this. Use it to set up what they
    /// need on a thread, such as an interpreter's state.
    pub thread_wrapper: Option<ThreadWrapper>,
    /// Stops the job. What has been played is kept.
    pub cancel: Cancel,
    inputs: Vec<PathBuf>,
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
        work.thread_wrapper = self.thread_wrapper.clone();
        work.job_cancel = self.cancel.clone();
        self.inputs.iter().for_each(|path| work.reads(path));
        Ok(work)
    }

    /// The files that these options name.
    pub(crate) fn named_files(&self) -> Named {
        Named {
            out: self.out.clone(),
            checkpoint: self.checkpoint.clone(),
            resumes: self.resume,
            records: [self.game_records.clone(), self.decision_records.clone()],
            others: self.board_records.iter().map(|path| (path.clone(), "csv")).collect(),
        }
    }

    /// Checks the paths before bots are built or a game is solved for nothing. It leaves no file.
    pub(crate) fn check_files(&self, extension: &str, work: &Work) -> Result<()> {
        Files::check(&self.named_files(), extension, work)
    }

    /// Claims the file of a job that writes its result and nothing else.
    pub(crate) fn claim_result(&self, title: &str, extension: &str, work: &Work) -> Result<Files> {
        self.refuse_all_but(&[])?;
        Files::claim(&self.named_files(), Naming { title, extension, fingerprint: None }, work)
    }

    /// Refuses any option about files that is set, unless it is one that the job uses.
    pub(crate) fn refuse_all_but(&self, used: &[&str]) -> Result<()> {
        for (name, is_set) in [
            ("checkpoint", self.checkpoint.is_some()),
            ("resume", self.resume),
            ("shard", self.shard.is_some()),
            ("game_records", self.game_records.is_some()),
            ("decision_records", self.decision_records.is_some()),
            ("board_records", self.board_records.is_some()),
        ] {
            ensure!(in name, !is_set || used.contains(&name), "this job has no use for it: leave it out");
        }
        Ok(())
    }

    pub(crate) fn catalogue(&self) -> Catalogue {
        let bots = [self.bots.clone(), built_in_bots()].concat();
        let latest = Catalogue::new(bots, self.evaluators.clone(), Rollout::shared);
        latest.with_defaults(self.defaults.unwrap_or(Defaults::LATEST))
    }
}

/// Writes the bytes of a CSV file as a job would write its result: whole or not at all, and with any
/// other contents of that file set aside.
pub fn write_csv(path: &Path, bytes: &[u8], options: &Options) -> Result<()> {
    let options = Options { out: Output::File(path.to_owned()), ..options.clone() };
    options.claim_result("", "csv", &options.work()?)?.finish_with((), bytes, Ok(()))?;
    Ok(())
}
