//! Lets a job that resumes keep the defaults that it began with, whatever new jobs have come to prefer.

use std::path::Path;

use super::{Options, Output};
use crate::error::Result;
use crate::store::outputs::Checkpoint;
use crate::store::{Settings, outputs};
use crate::strategy::{Catalogue, Defaults};
use crate::system::Work;

/// What a checkpoint says of how its job began.
pub(super) struct Begun {
    pub settings: Settings,
    /// Releases before 0.3 did not store them.
    pub defaults: Option<Defaults>,
}

/// The job's catalogue. `read` opens the text of a checkpoint, and `settings` prepares the job to see
/// what its settings would be with some catalogue.
pub(super) fn catalogue(
    options: &Options,
    read: fn(&str) -> Result<Begun>,
    settings: &dyn Fn(&Catalogue, Work) -> Result<Settings>,
) -> Result<Catalogue> {
    let latest = options.catalogue();
    if !options.resume || options.defaults.is_some() {
        return Ok(latest);
    }
    let work = options.work()?.without_notes();
    let settings_with = |defaults| settings(&latest.with_defaults(defaults), work.clone()).ok();
    // A checkpoint that cannot be read is reported when the job comes to it.
    let stored = |path: &Path| Checkpoint::read(path).and_then(|text| read(&text)).ok();
    let found = if options.checkpoint.is_none() && options.out == Output::NewFile {
        Defaults::ALL.into_iter().find(|&defaults| {
            let path =
                settings_with(defaults).map(|it| outputs::unnamed_checkpoint(&it.fingerprint()));
            let begun = path.and_then(|path| stored(&path));
            begun.is_some_and(|it| it.defaults.is_none_or(|own| own == defaults))
        })
    } else {
        let begun = options.named_files().checkpoint_or_beside().and_then(|path| stored(&path));
        begun.map(|begun| {
            // The latest are tried last, as they may have to learn weights first.
            let mut releases = [Defaults::V0_2, Defaults::V0_1, Defaults::LATEST].into_iter();
            let is_same =
                |&defaults: &Defaults| settings_with(defaults).as_ref() == Some(&begun.settings);
            begun.defaults.or_else(|| releases.find(is_same)).unwrap_or(Defaults::V0_2)
        })
    };
    work.check_cancel()?;
    Ok(latest.with_defaults(found.unwrap_or(Defaults::LATEST)))
}
