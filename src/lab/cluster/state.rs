//! What the checkpoint of a job on a cluster holds.

use crate::error::Result;
use crate::lab::driver::State;
use crate::lab::study::{Merger, Study};
use crate::store::Settings;
use crate::store::format::{Format, damaged};
use crate::store::outputs::{Earlier, Relation};
use crate::strategy::Defaults;

const FORMAT: Format = Format { name: "aggravation-shards", version: 2 };

#[derive(Clone)]
pub(super) enum Collected {
    /// At least one shard is still to play.
    Shards(Merger),
    /// This is stored as the checkpoint of a job on one machine, which can extend it.
    Whole(Study),
}

impl Collected {
    pub fn merger(&self) -> Option<&Merger> {
        match self {
            Self::Shards(merger) => Some(merger),
            Self::Whole(_) => None,
        }
    }

    pub fn add(&mut self, tallies: &str) -> Result<()> {
        let Self::Shards(merger) = self else { return Ok(()) };
        merger.add("this job".to_owned(), tallies)?;
        if merger.count() == Some(merger.sources.len() as u64) {
            *self = Self::Whole(merger.clone().whole()?);
        }
        Ok(())
    }
}

impl State for Collected {
    fn to_text(&self) -> String {
        match self {
            Self::Shards(merger) => FORMAT.encode(merger),
            Self::Whole(study) => study.to_text(),
        }
    }

    fn from_text(text: &str) -> Result<Self> {
        if let Ok(study) = Study::from_text(text) {
            return Ok(Self::Whole(study));
        }
        let Merger { sum, mut sources } = FORMAT.decode(text)?;
        sources.values_mut().for_each(|source| "the checkpoint".clone_into(source));
        let merger = Merger { sum: sum.map(Study::checked).transpose()?, sources };
        let count = merger.count().ok_or_else(damaged)?;
        let lacks_some = (merger.sources.len() as u64) < count;
        let is_sound = lacks_some && merger.sources.keys().all(|it| (1..=count).contains(it));
        if is_sound { Ok(Self::Shards(merger)) } else { Err(damaged()) }
    }

    /// The shards themselves are compared, as they arrive.
    fn job_settings(&self) -> Settings {
        Settings::default()
    }

    /// Clusters came with release 0.2.
    fn defaults(&self) -> Option<Defaults> {
        let sum = self.merger().and_then(|merger| merger.sum.as_ref());
        Some(sum.and_then(|sum| sum.defaults).unwrap_or(Defaults::V0_2))
    }

    fn stage(&self) -> Earlier {
        match self {
            Self::Shards(_) => Earlier::Unfinished,
            Self::Whole(study) => study.stage(),
        }
    }

    fn relation_to(&self, earlier: &Self) -> Relation {
        match (self, earlier) {
            (Self::Whole(own), Self::Whole(earlier)) => own.relation_to(earlier),
            _ => Relation::Unrelated,
        }
    }
}
