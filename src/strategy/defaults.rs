//! Which release's defaults a job has. A stored job keeps those that it began with.

use serde::{Deserialize, Serialize};

/// What a request gets where it leaves a choice open: the weights of `auto`, the text of a built-in
/// formula, how a search breaks ties, the dice of copies, and the hypotheses of a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Defaults {
    #[serde(rename = "0.1")]
    V0_1,
    #[serde(rename = "0.2")]
    V0_2,
    #[default]
    #[serde(rename = "0.3")]
    V0_3,
}

impl Defaults {
    /// Those of new jobs.
    pub const LATEST: Self = Self::V0_3;

    /// The latest come first.
    pub const ALL: [Self; 3] = [Self::V0_3, Self::V0_2, Self::V0_1];
}
