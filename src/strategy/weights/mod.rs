//! Weights by their name: built in, in a file, or learned for the game at hand.

pub(crate) mod adapt;
mod built_in;

use std::path::Path;
use std::sync::Arc;

pub(super) use built_in::{best_fitting, by_release, names};

use super::syntax;
use crate::error::{Error, Result, ensure, quote};

use crate::eval::network::Network;
use crate::eval::scope::Scope;
use crate::eval::{fit, weights_file};
use crate::system::{Work, files};

pub(crate) struct NamedWeights {
    /// Without a checksum.
    pub source: String,
    /// Finds the same weights again, or fails: the source, an `@`, and their checksum.
    pub name: String,
    pub network: Arc<Network>,
}

impl NamedWeights {
    fn new(source: &str, bytes: &[u8]) -> Result<Self> {
        let network = weights_file::shared(bytes).map_err(|error| error.within(quote(source)))?;
        Ok(Self { source: source.to_owned(), name: full_name(source, bytes), network })
    }

    /// Whether a training can begin with these.
    pub fn check_start(&self, scope: &Scope) -> Result<()> {
        let (own, name) = (&self.network.scope.rules, quote(&self.source));
        ensure!(
            fit::have_same_track(own, &scope.rules),
            "{name} is for the board of `{own}`, not of `{}`: leave it out",
            scope.rules
        );
        Ok(())
    }
}

fn full_name(source: &str, bytes: &[u8]) -> String {
    format!("{source}@{:08x}", weights_file::fingerprint(bytes))
}

/// Whether it names built-in weights or a file.
pub(super) fn is_name(source: &str) -> bool {
    names().any(|name| name.eq_ignore_ascii_case(source.trim()))
        || source.contains(['.', '/', '\\'])
        || Path::new(source).exists()
}

/// Built-in weights, or a file's. With a checksum, only those.
pub(crate) fn find(name: &str, work: &Work) -> Result<NamedWeights> {
    let (source, wanted) = syntax::without_checksum(name);
    if !is_name(source) {
        return Err(Error::unknown("weights", source, names().chain(["a weights file"])));
    }
    let found = match built_in::named(source, wanted, work) {
        Some(built_in) => built_in.load()?,
        None => {
            work.reads(Path::new(source));
            if weights_file::is_partial(Path::new(source)) {
                work.note(format!(
                    "the weights {} are of a training that was cut short",
                    quote(source)
                ));
            }
            NamedWeights::new(
                source,
                &files::read_bytes(Path::new(source), weights_file::MAX_MEGABYTES)?,
            )?
        }
    };
    check_checksum(name, &found.name).map(|()| found)
}

/// Fails if `asked` has another checksum than `found`.
pub(super) fn check_checksum(asked: &str, found: &str) -> Result<()> {
    let Some(wanted) = syntax::without_checksum(asked).1 else { return Ok(()) };
    ensure!(
        found.ends_with(&format!("{wanted:08x}")),
        "{} asks for other weights than {}: drop `@{wanted:08x}` to use these",
        quote(asked),
        quote(found)
    );
    Ok(())
}
