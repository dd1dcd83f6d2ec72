//! Weights with their name: built in, in a file, or learned for the game at hand.

mod built_in;
mod tailored;

use std::path::Path;
use std::sync::Arc;

pub(super) use built_in::{BuiltIn, names};
pub(super) use tailored::Tailored;
pub(crate) use tailored::adapt_training;

use super::doubt::USUAL_DOUBT;
use super::evaluator::AUTO;
use crate::error::{Result, quote};
use crate::eval::network::Network;
use crate::eval::{fit, weights_file};
use crate::game::Game;
use crate::store::files;
use crate::system::Work;

pub(crate) struct NamedWeights {
    /// The name without a checksum.
    pub source: String,
    /// It finds the same weights again, or fails: the source, an `@`, and their checksum.
    pub name: String,
    pub network: Arc<Network>,
    /// What `doubt=auto` means with them, at the usual budget.
    pub doubt: f64,
}

impl NamedWeights {
    fn new(source: &str, bytes: &[u8]) -> Result<Self> {
        let network = weights_file::shared(bytes).map_err(|error| error.within(quote(source)))?;
        let name = format!("{source}@{:08x}", weights_file::fingerprint(bytes));
        Ok(Self { source: source.to_owned(), name, network, doubt: USUAL_DOUBT })
    }

    pub(super) fn read(file: &str, work: &Work) -> Result<Self> {
        let path = Path::new(file);
        work.reads(path);
        if weights_file::is_partial(path) {
            work.note(format!("the weights {} are of a training that was cut short", quote(file)));
        }
        Self::new(file, &files::read_bytes(path, weights_file::MAX_MEGABYTES)?)
    }

    /// Refuses a game that they cannot play. If they were learned for another, a note says so.
    pub fn check_fit(&self, game: &Game, work: &Work) -> Result<()> {
        let scope = &self.network.scope;
        let source = quote(&self.source);
        fit::check_fit(scope, game).map_err(|error| error.within(&source))?;
        if let Some(learned) =
            fit::difference(scope, game).filter(|_| !built_in::serves(scope, game))
        {
            work.note(format!(
                "the weights {source} were learned {learned}; `{AUTO}` fits this game"
            ));
        }
        Ok(())
    }

    /// As a training takes them.
    pub fn as_start(&self) -> (&str, &Network) {
        (&self.name, &self.network)
    }
}

/// The checksum of the weights in a file, if it holds any.
pub(super) fn checksum_at(path: &Path) -> Option<u32> {
    let read = || files::read_bytes(path, weights_file::MAX_MEGABYTES).ok();
    let bytes = weights_file::is_at(path).then(read)??;
    Some(weights_file::fingerprint(&bytes))
}
