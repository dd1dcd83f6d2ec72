//! What a tuning has measured. The optimiser is a pure function of its seed and these, so they
//! are all that a checkpoint needs.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::lab::files::Retention;
use crate::lab::files::format::Format;
use crate::lab::study::Settings;

const FORMAT: Format = Format { name: "aggravation-tuning", version: 2 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub settings: Settings,
    pub candidates: Vec<Fitness>,
    pub is_finished: bool,
}

/// What one candidate achieved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fitness {
    pub wins: u64,
    pub unfinished: u64,
    /// By any side.
    pub faults: u64,
    /// What is to be made high, unless that is the wins: the rate less luck, or minus the loss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merit: Option<f64>,
}

impl History {
    pub fn to_text(&self) -> String {
        FORMAT.encode(self)
    }

    pub fn from_text(text: &str) -> Result<Self> {
        FORMAT.decode(text)
    }

    /// Of a stored history, when another search starts in its place.
    pub fn retention_of(text: &str) -> Result<Retention> {
        Ok(match Self::from_text(text)? {
            Self { candidates, .. } if candidates.is_empty() => Retention::Replace,
            Self { is_finished: true, .. } => Retention::KeepMeanwhile,
            _ => Retention::Keep,
        })
    }
}
