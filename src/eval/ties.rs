//! Which of several equally good moves is made.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Chances, Evaluator};
use crate::error::{Error, Result};
use crate::game::Position;

/// How searches and analyses choose among moves to which an evaluator gives the same chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ties {
    /// They take the first in the list of moves.
    First,
    /// They break the tie as `greedy` does: for the marble that has come further, and then for the
    /// further target.
    Greedy,
}

impl Ties {
    /// The same evaluator, with this way to break ties.
    pub(crate) fn apply(self, evaluator: Arc<dyn Evaluator>) -> Arc<dyn Evaluator> {
        if evaluator.ties() == self { evaluator } else { Arc::new(WithTies(evaluator, self)) }
    }
}

impl fmt::Display for Ties {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::First => "first",
            Self::Greedy => "greedy",
        })
    }
}

impl FromStr for Ties {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_meant = |ties: &Self| ties.to_string().eq_ignore_ascii_case(text.trim());
        let found = [Self::First, Self::Greedy].into_iter().find(is_meant);
        found.ok_or_else(|| Error::unknown("value", text, ["first", "greedy"]))
    }
}

struct WithTies(Arc<dyn Evaluator>, Ties);

impl Evaluator for WithTies {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        self.0.evaluate(positions, chances);
    }

    fn batch_size(&self) -> usize {
        self.0.batch_size()
    }

    fn ties(&self) -> Ties {
        self.1
    }

    fn simulated_moves(&self) -> u64 {
        self.0.simulated_moves()
    }
}
