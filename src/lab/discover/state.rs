//! How far a discovery has come. A checkpoint stores exactly this.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::lab::driver::State;
use crate::lab::signature::{self, Signature};
use crate::store::Settings;
use crate::store::format::Format;
use crate::store::outputs::{Earlier, Relation};
use crate::strategy::Defaults;

const FORMAT: Format = Format { name: "aggravation-discovery", version: 1 };

/// Terms by their names, each with its weight.
pub(super) type Named = Vec<(String, f64)>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stored {
    pub settings: Settings,
    pub defaults: Defaults,
    pub signatures: Vec<Signature>,
    /// How many rounds are over. Each has decisions of its own, so that no term stays just because it suits
    /// one sample.
    pub round: usize,
    pub stage: Stage,
    /// The decisions of this round are from the games of this formula. If it is empty they are the judge's.
    pub player: Named,
    pub terms: Named,
    /// How many swaps this round has had.
    pub swaps: usize,
    /// The games that were asked for in the trial.
    pub games: u64,
    pub is_finished: bool,
}

/// The parts of a round. Terms that only work together are found by taking too many, and keeping the best.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Stage {
    /// It adds more terms than are wanted.
    Grow,
    /// It drops those that are missed least.
    Prune,
    /// It swaps terms for better or shorter ones.
    Swap,
}

impl State for Stored {
    fn to_text(&self) -> String {
        FORMAT.encode(self)
    }

    fn from_text(text: &str) -> Result<Self> {
        FORMAT.decode(text)
    }

    fn job_settings(&self) -> Settings {
        self.settings.clone()
    }

    fn defaults(&self) -> Option<Defaults> {
        Some(self.defaults)
    }

    fn stage(&self) -> Earlier {
        Earlier::new(!self.terms.is_empty(), self.is_finished)
    }

    fn relation_to(&self, earlier: &Self) -> Relation {
        let is_same_job = earlier.settings == self.settings
            && earlier.defaults == self.defaults
            && signature::check_same(&earlier.signatures, &self.signatures).is_ok();
        Relation::new(is_same_job, self.games >= earlier.games)
    }
}
