//! Finds the defaults that a stored job began with, so that it keeps them when it resumes.

use std::path::Path;

use super::{Job, Prepare, State};
use crate::error::Result;
use crate::lab::{Options, Output};
use crate::store::Settings;
use crate::store::outputs::{Checkpoint, unnamed_checkpoint};
use crate::strategy::Defaults;

pub(super) fn of_job<J: Job>(options: &Options, prepare: Prepare<J>) -> Result<Defaults> {
    if !options.resume || options.defaults.is_some() {
        return Ok(options.defaults.unwrap_or(Defaults::LATEST));
    }
    // A mistake in the request, or a checkpoint that cannot be read, is reported when the job comes to it.
    let work = options.work()?.without_notes();
    let settings_with = |defaults| {
        let job = prepare(&options.catalogue().with_defaults(defaults), &work);
        job.ok().map(|job| job.settings())
    };
    let found = match options.named_files().checkpoint_or_beside() {
        Some(path) => read::<J::State>(&path).map(|stored| of_stored(&stored, &settings_with)),
        None if options.out == Output::NewFile => of_unnamed::<J::State>(&settings_with),
        None => None,
    };
    work.check_cancel()?;
    Ok(found.unwrap_or(Defaults::LATEST))
}

/// The settings that the job would have under some defaults.
type SettingsWith<'a> = &'a dyn Fn(Defaults) -> Option<Settings>;

fn read<S: State>(path: &Path) -> Option<S> {
    Checkpoint::read(path).and_then(|text| S::from_text(&text)).ok()
}

/// A checkpoint that does not name its defaults is of release 0.2, unless its settings are those of 0.1.
fn of_stored(stored: &impl State, settings_with: SettingsWith) -> Defaults {
    let has_same_settings =
        |&defaults: &Defaults| settings_with(defaults) == Some(stored.job_settings());
    // The latest are tried last, as they may have to learn weights first.
    let mut releases = [Defaults::V0_2, Defaults::V0_1, Defaults::LATEST].into_iter();
    stored.defaults().or_else(|| releases.find(has_same_settings)).unwrap_or(Defaults::V0_2)
}

/// A checkpoint with no name is found by the job's settings, which depend on the defaults.
fn of_unnamed<S: State>(settings_with: SettingsWith) -> Option<Defaults> {
    Defaults::ALL.into_iter().find(|&defaults| {
        let path = settings_with(defaults).map(|it| unnamed_checkpoint(&it.fingerprint()));
        let stored = path.and_then(|path| read::<S>(&path));
        stored.is_some_and(|stored| stored.defaults().is_none_or(|own| own == defaults))
    })
}
