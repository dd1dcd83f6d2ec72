//! Steps, saves, resumes and stops every long job.
//!
//! A request makes a [`Job`], and the [`Driver`] does the rest: it claims the files, goes on from a
//! checkpoint, saves between steps, and writes a partial result if the work is cut short.

mod defaults;
mod job;

pub(crate) use job::{Content, Job, Progress, State, Step};

use super::{Options, Played};
use crate::error::{Error, Result};
use crate::store::outputs::{Checkpoint, Files, Named, Naming};
use crate::strategy::Catalogue;
use crate::system::{Phase, Work};

/// Checks a request, and makes its job. It is called again after a rehearsal, and to find a stored
/// job's defaults by trying.
pub(crate) type Prepare<'a, J> = &'a dyn Fn(&Catalogue, &Work) -> Result<J>;

pub(crate) struct Driver<J> {
    pub job: J,
    files: Files,
    work: Work,
}

/// Makes the job, with the defaults that it began with if it resumes. It touches no file.
pub(crate) fn prepare<J: Job>(options: &Options, prepare: Prepare<J>, work: &Work) -> Result<J> {
    options.refuse_all_but(J::OPTIONS)?;
    options.check_files(J::EXTENSION, work)?;
    let defaults = defaults::of_job(options, prepare)?;
    let job = prepare(&options.catalogue().with_defaults(defaults), work)?;
    // Only now is it known what the job reads, which no output may replace.
    Files::check(&named_files(options, &job), J::EXTENSION, work)?;
    Ok(job)
}

/// Refuses what opening the checkpoint would refuse, and lets the job go on from it. No file is touched.
pub(crate) fn try_checkpoint<J: Job>(options: &Options, job: &mut J, work: &Work) -> Result<()> {
    let mut checkpoint = Checkpoint::of(&options.named_files(), &job.settings().fingerprint())?;
    checkpoint.to_replace()?;
    let resume = |text: &str| {
        let stored = J::State::from_text(text)?;
        // A job with stand-ins cannot be compared with the stored one.
        if work.has_put_off() {
            return Ok(());
        }
        job.sign().and_then(|()| job.resume(stored))
    };
    checkpoint.resume(resume, &work.without_notes()).map(drop)
}

fn named_files(options: &Options, job: &impl Job) -> Named {
    let mut named = options.named_files();
    named.others.extend(job.other_outputs());
    named
}

impl<J: Job> Driver<J> {
    /// Makes the job, claims its files, and takes over its checkpoint if the options ask for that.
    pub fn open(options: &Options, make_job: Prepare<J>) -> Result<Self> {
        let work = options.work()?;
        let mut job = work.prepare(|| {
            let mut job = prepare(options, make_job, &work)?;
            if work.has_put_off() {
                try_checkpoint(options, &mut job, &work)?;
            }
            Ok(job)
        })?;

        let named = named_files(options, &job);
        let title = job.title();
        let fingerprint = job.settings().fingerprint();
        let naming =
            Naming { title: &title, extension: J::EXTENSION, fingerprint: Some(&fingerprint) };
        let mut files = Files::claim(&named, naming, &work)?;

        if files.checkpoint.path().is_some() || options.shard.is_some() {
            job.sign()?;
        }
        let resume = |text: &str| job.resume(J::State::from_text(text)?);
        if files.checkpoint.resume(resume, &work)?.is_some() {
            work.note(format!("resuming after {}", job.progress()));
        }
        Ok(Self { job, files, work })
    }

    /// Does the work that is left. `conclude` turns the job into its result, which is a partial one
    /// after an error or a stop.
    pub fn run<T>(mut self, conclude: impl FnOnce(J) -> (T, Content)) -> Played<T> {
        self.files.make_room(|text| Ok(J::State::from_text(text)?.stage()))?;
        let phase = self.job.begin()?;
        let stepped = self.step_to_end();
        drop(phase);

        let _writing = self.work.busy(Phase::Writing);
        let ended = match stepped {
            Ok(()) => self.finish(),
            // What went wrong first matters more than a failure to save after it.
            Err(error) => {
                let _ = self.save();
                if self.job.has_result() {
                    let _ = self.job.write_partial_others(&mut self.files);
                }
                Err(error)
            }
        };
        if let Err(error) = &ended {
            self.note_shortfall(error);
        }
        let ended = match ended {
            Err(error) if !self.job.has_result() => return Err(error.into()),
            ended => ended,
        };
        match conclude(self.job) {
            (value, Content::Rows(rows)) => self.files.finish(value, rows, ended),
            (value, Content::Bytes(bytes)) => self.files.finish_with(value, &bytes, ended),
        }
    }

    fn step_to_end(&mut self) -> Result<()> {
        loop {
            if self.files.checkpoint.is_due() {
                self.save()?;
            }
            self.work.check_cancel()?;
            if self.job.step(&mut self.files.checkpoint)? == Step::Done {
                return Ok(());
            }
        }
    }

    /// Returns the state that it saved.
    fn save(&mut self) -> Result<Option<J::State>> {
        let state = self.job.state()?;
        if let Some(state) = &state {
            self.files.checkpoint.save(|| state.to_text())?;
        }
        Ok(state)
    }

    fn finish(&mut self) -> Result<()> {
        if let Some(state) = self.save()? {
            self.files
                .compare_with_earlier(|text| Ok(state.relation_to(&J::State::from_text(text)?)));
        }
        self.job.write_others(&mut self.files)
    }

    fn note_shortfall(&self, error: &Error) {
        let Self { job, files, work } = self;
        let progress = job.progress();
        if job.has_result() {
            files.checkpoint.note_shortfall(format!("the result is partial: {progress}"), work);
        } else if progress.done > 0 && files.checkpoint.path().is_some() {
            files.checkpoint.note_shortfall(format!("{progress} are kept"), work);
        } else if matches!(error, Error::Interrupted) && !work.job_cancel.has_cause() {
            work.note("interrupted so early that there is not even a partial result");
        }
    }
}
