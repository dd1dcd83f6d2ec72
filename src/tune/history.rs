//! What a tuning has measured. The optimiser is a pure function of its seed and these wins, so they
//! are all that a checkpoint needs.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::runner::Standing;
use crate::study::sealed::Format;
use crate::study::{Fate, Settings};

const FORMAT: Format = Format { name: "aggravation-tuning", version: 1 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub settings: Settings,
    pub candidates: Vec<Score>,
    pub is_finished: bool,
}

/// One candidate's games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub wins: u64,
    pub unfinished: u64,
    /// By any side.
    pub faults: u64,
}

impl Score {
    pub fn of(standings: &[Standing]) -> Self {
        let faults = standings.iter().map(|standing| standing.faults).sum();
        Self { wins: standings[0].wins, unfinished: standings[0].unfinished, faults }
    }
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
            Self { candidates, .. } if candidates.is_empty() => Fate::Replace,
            Self { is_finished: true, .. } => Fate::KeepMeanwhile,
            _ => Fate::Keep,
        })
    }
}
