//! Which release's defaults a job has. A stored job keeps those that it began with.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Spec, Value};
use crate::error::{Error, Result};
use crate::eval::Ties;

/// What a request gets where it leaves a choice open: the weights of `auto`, the parameters of a bot, the
/// text of a built-in formula, how a search breaks ties, the dice of copies, and the hypotheses of a test.
///
/// It is written and parsed as the number of its release, such as `0.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Defaults {
    /// The defaults of release 0.1.0.
    #[serde(rename = "0.1")]
    V0_1,
    /// The defaults of release 0.2.0.
    #[serde(rename = "0.2")]
    V0_2,
    /// The defaults of release 0.3.0.
    #[serde(rename = "0.3")]
    V0_3,
}

impl Defaults {
    /// New jobs have these.
    pub const LATEST: Self = Self::V0_3;
    /// The latest come first.
    pub(crate) const ALL: [Self; 3] = [Self::V0_3, Self::V0_2, Self::V0_1];

    /// Whether `auto` learns weights where no built-in ones fit. Otherwise it takes `race`.
    pub(crate) fn learn_weights(self) -> bool {
        self >= Self::V0_3
    }

    /// Whether a formula may hold the few things that Python refuses, but that earlier releases took.
    pub(crate) fn forgive_formulas(self) -> bool {
        self < Self::V0_3
    }

    /// The parameters of a built-in bot whose defaults were others then, each with its value.
    pub(crate) fn earlier_values(self, bot: &str) -> &'static [(&'static str, &'static str)] {
        match bot {
            _ if self >= Self::V0_3 => &[],
            "mcts" => &[("doubt", "0.001")],
            "montecarlo" => &[("policy", "heuristic")],
            _ => &[],
        }
    }

    /// How a search breaks ties under a user's own evaluator.
    pub(crate) fn ties(self) -> Ties {
        if self >= Self::V0_3 { Ties::Greedy } else { Ties::First }
    }

    pub(crate) fn give_copies_fresh_dice(self) -> bool {
        self >= Self::V0_3
    }

    /// The lead in Elo that a test looks for when luck is taken out.
    pub(crate) fn elo_with_luck(self) -> f64 {
        if self >= Self::V0_3 { 1.0 } else { 5.0 }
    }

    /// Whether a tuning simply returns the last centre of its search, with no scan before that.
    pub(crate) fn tune_to_last_centre(self) -> bool {
        self < Self::V0_3
    }

    fn name(self) -> &'static str {
        match self {
            Self::V0_1 => "0.1",
            Self::V0_2 => "0.2",
            Self::V0_3 => "0.3",
        }
    }
}

impl fmt::Display for Defaults {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Defaults {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().trim_end_matches(".0");
        let found = Self::ALL.into_iter().find(|defaults| defaults.name() == number);
        found.ok_or_else(|| Error::unknown("release", text, Self::ALL.map(Self::name)))
    }
}

/// The parameters of a built-in bot whose defaults follow another's value, each with its default.
///
/// A playout that keeps its luck says much less, so many more are needed.
pub(super) fn implied_values(spec: &Spec) -> &'static [(&'static str, &'static str)] {
    match (spec.bot.name(), spec.get("policy")) {
        ("montecarlo", Some(Value::Text(policy))) if policy != "learned" => &[("playouts", "48")],
        _ => &[],
    }
}
