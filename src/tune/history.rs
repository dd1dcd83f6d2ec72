//! What a tuning has measured. The optimiser is a pure function of its seed and these wins, so they
//! are all that a checkpoint needs.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::study::sealed::Format;
use crate::study::{Fate, Settings};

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

    /// Of a stored history, when another search starts in its place.
    pub fn fate_of(text: &str) -> Result<Fate> {
        Ok(match Self::from_text(text)? {
            Self { wins, .. } if wins.is_empty() => Fate::Replace,
            Self { is_finished: true, .. } => Fate::KeepMeanwhile,
            _ => Fate::Keep,
        })
    }
}
