//! What a tuning found, and its rows.

use super::space::{Space, number};
use super::{Term, Trial};
use crate::strategy::{Param, Spec, Value};

/// What a [`Tune`](super::Tune) found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TuneResult {
    /// What the search found, if the trial favours that, and else the start.
    pub spec: String,
    /// These are the values in that spec of all parameters that are numbers, searched or not.
    pub parameters: Vec<(String, Number)>,
    /// The history of the search.
    pub generations: Vec<Generation>,
    /// `None` only in partial results.
    pub trial: Option<Trial>,
    /// What each parameter is worth, if that was asked for.
    pub terms: Vec<Term>,
    /// The parameters that never change a move, and so keep their values.
    pub idle: Vec<String>,
}

/// The value of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// The parameter takes only whole numbers.
    Whole(i64),
    /// The parameter takes any number.
    Real(f64),
}

/// One generation of a tuning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// The games so far.
    pub games: u64,
    /// This is the mean of its candidates' win rates or, by [`Objective::Loss`](super::Objective::Loss), the loss for one decision.
    pub mean: f64,
    /// That of its best candidate.
    pub best: f64,
    /// Its games that reached `max_rolls`.
    pub unfinished: u64,
    /// Its games that either side forfeited.
    pub faults: u64,
    /// How widely the search then looks, as a share of each range.
    pub sigma: f64,
    /// The centre of the search after it.
    pub parameters: Vec<(String, f64)>,
}

impl Generation {
    /// It has its centre, and nothing is measured yet.
    pub(super) fn at(space: &Space, centre: &Spec) -> Self {
        let parameters = space.keys().map(|key| (key.to_owned(), number(centre, key))).collect();
        Self { games: 0, mean: 0.0, best: 0.0, unfinished: 0, faults: 0, sigma: 0.0, parameters }
    }
}

/// Returns the parameters of a spec that are numbers.
pub(super) fn numbers_of(spec: &Spec) -> Vec<(String, Number)> {
    let number = |param: &Param| match spec.get(param.key)? {
        Value::Integer(whole) => Some((param.key.to_owned(), Number::Whole(*whole))),
        Value::Real(real) => Some((param.key.to_owned(), Number::Real(*real))),
        Value::Text(_) => None,
    };
    spec.bot.params.iter().filter_map(number).collect()
}
