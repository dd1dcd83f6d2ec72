//! What a tuning has measured. The optimiser is a pure function of its seed and these wins, so they
//! are all that a checkpoint needs.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::study::Settings;
use crate::study::sealed::Format;

const FORMAT: Format = Format { name: "aggravation-tuning", version: 1 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub settings: Settings,
    /// Of each candidate so far.
    pub wins: Vec<u64>,
    pub is_finished: bool,
}

impl History {
    pub fn to_text(&self) -> String {
        FORMAT.seal(self)
    }

    pub fn from_text(text: &str) -> Result<Self> {
        FORMAT.unseal(text)
    }

    /// Whether a stored history holds no unfinished work.
    pub fn is_spent(text: &str) -> bool {
        Self::from_text(text).is_ok_and(|history| history.is_finished || history.wins.is_empty())
    }
}
