//! Lets a job that resumes use the weights that it began with, whatever `auto` has come to prefer.

use std::sync::Arc;

use super::files::{self, Checkpoint};
use super::{Options, Output};
use crate::error::Result;
use crate::strategy::evaluator;
use crate::system::{Event, Work};

/// How the job works. `fingerprint` prepares it, and is only called if that names the checkpoint.
pub(super) fn work(
    options: &Options,
    fingerprint: impl Fn(Work) -> Result<String>,
) -> Result<Work> {
    let work = options.work()?;
    let with = |names: Vec<String>| work.clone().going_on_with(names);
    if !options.resume {
        return Ok(work);
    }
    if options.checkpoint.is_some() || options.out != Output::NewFile {
        // A checkpoint that cannot be read is reported when the job comes to it.
        let text = files::named_checkpoint(options).and_then(|path| Checkpoint::read(&path).ok());
        return Ok(with(evaluator::named_in(&text.unwrap_or_default())));
    }
    let has_checkpoint = |names: &Vec<String>| {
        let probe = without_notes(options).map(|work| work.going_on_with(names.clone()));
        probe
            .and_then(|work| fingerprint(work).ok())
            .is_some_and(|it| files::unnamed_checkpoint(&it).exists())
    };
    Ok(evaluator::by_release().find(has_checkpoint).map_or(work.clone(), with))
}

/// For a try whose notes may not be those of the job.
fn without_notes(options: &Options) -> Option<Work> {
    let mut work = options.work().ok()?;
    let observer = work.observer.take();
    work.observer = Some(Arc::new(move |event| {
        if let Some(observer) = observer.as_ref().filter(|_| !matches!(event, Event::Note(_))) {
            observer(event);
        }
    }));
    Some(work)
}
