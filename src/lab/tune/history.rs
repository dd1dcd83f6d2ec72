//! What a tuning has measured, and where its search has been. A checkpoint stores exactly this.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::lab::driver::State;
use crate::lab::signature;
use crate::lab::signature::Signature;
use crate::store::Settings;
use crate::store::format::Format;
use crate::store::outputs::{Earlier, Relation};
use crate::strategy::Defaults;

const FORMAT: Format = Format { name: "aggravation-tuning", version: 3 };

/// The fields with defaults came with format 3.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub settings: Settings,
    #[serde(default)]
    pub defaults: Option<Defaults>,
    #[serde(default)]
    pub signatures: Vec<Signature>,
    pub candidates: Vec<Candidate>,
    /// Where the search stood after each generation.
    #[serde(default)]
    pub centres: Vec<Centre>,
    /// How many generations came before the optimiser that is at work now.
    #[serde(default)]
    pub restart: usize,
    /// The most generations and games that it was asked for.
    #[serde(default)]
    pub effort: (usize, u64),
    pub is_finished: bool,
}

/// One setting of the parameters, and what it achieved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Candidate {
    /// Those of the searched parameters. Earlier formats lack them.
    #[serde(default)]
    pub values: Vec<f64>,
    pub wins: u64,
    pub unfinished: u64,
    /// The games that any side forfeited.
    pub faults: u64,
    /// What is to be made high, unless that is the wins: the rate less luck, or minus the loss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merit: Option<f64>,
}

/// The middle of the optimiser's distribution, in its own coordinates, and how wide that is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Centre {
    pub point: Vec<f64>,
    pub sigma: f64,
}

impl State for History {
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
        self.defaults
    }

    fn stage(&self) -> Earlier {
        Earlier::new(self.is_finished || !self.candidates.is_empty(), self.is_finished)
    }

    fn relation_to(&self, earlier: &Self) -> Relation {
        let is_same_job = earlier.settings == self.settings
            && earlier.defaults == self.defaults
            && signature::check_same(&earlier.signatures, &self.signatures).is_ok();
        let is_as_long = self.candidates.len() >= earlier.candidates.len()
            && self.effort.0 >= earlier.effort.0
            && self.effort.1 >= earlier.effort.1;
        Relation::new(is_same_job, is_as_long)
    }
}

impl History {
    /// Whether a stored history can be of a search with so many parameters and candidates in a generation.
    pub(super) fn fits(&self, parameters: usize, population: usize) -> bool {
        let is_sound = |centre: &Centre| centre.point.len() == parameters && centre.sigma > 0.0;
        self.restart <= self.centres.len()
            && self.centres.len() * population <= self.candidates.len()
            && self.centres.iter().all(is_sound)
            && self.candidates.iter().all(|it| [0, parameters].contains(&it.values.len()))
    }
}
