//! What a discovery found, and its rows.

use super::discovery::Discovery;
use crate::game::{Move, Position, Roll};
use crate::lab::Trial;
use crate::store::sheet::{Datum, MILLION, Row, column};

/// What a [`Discover`](super::Discover) found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DiscoverResult {
    /// The text of the formula. If terms were to be added to one, and the trial does not favour them, it is
    /// that formula's own text.
    pub source: String,
    /// That formula, as a spec. It is empty in partial results.
    pub spec: String,
    /// The terms that were found. The weightiest come first.
    pub terms: Vec<FoundTerm>,
    /// This is the loss for one decision of the formula to which terms were added, if there is one.
    pub start_loss: Option<f64>,
    /// The losses were measured on this many decisions, which were not fitted.
    pub decisions: u64,
    /// `None` only in partial results. Its start is the formula to which terms were added, or else `greedy`.
    pub trial: Option<Trial>,
    /// The labels of the start, and of the opponents.
    pub(crate) labels: Vec<String>,
}

/// One term of a formula.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FoundTerm {
    /// The name of its parameter.
    pub name: String,
    /// What it counts, in words.
    pub meaning: String,
    /// The value of its parameter.
    pub weight: f64,
    /// This is the chance that is given away in one decision, by a fit of this term and those before it.
    pub loss: f64,
    /// A decision in which it leads to the best move, if one was seen.
    pub example: Option<Example>,
}

/// A decision that one term of a formula changes for the better.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The position.
    pub position: Position,
    /// The mover's roll.
    pub roll: Roll,
    /// The formula's move, which is also the judge's.
    pub with: Move,
    /// The move that the formula would make without the term.
    pub without: Move,
    /// The difference between their chances of winning.
    pub gain: f64,
}

impl DiscoverResult {
    /// There is one for each term. The last also has the trial.
    pub(super) fn rows(&self, discovery: &Discovery) -> Vec<Row> {
        let Discovery { game, heading, judge, .. } = discovery;
        let row = |(size, term): (usize, &FoundTerm)| {
            let example = term.example;
            let row = Row::default()
                .with(column::TERMS, size)
                .with(column::TERM, &*term.name)
                .with(column::LOSS, MILLION * term.loss)
                .with(column::WEIGHT, Datum::Score(term.weight as f32))
                .with(column::MEANING, &*term.meaning)
                .with(column::START_LOSS, self.start_loss.map(|loss| MILLION * loss))
                .with(column::POSITION, example.map(|it| game.position_text(&it.position)))
                .with(column::ROLL, example.map(|it| u64::from(it.roll.pips())))
                .with(column::PLAYED_MOVE, example.map(|it| game.move_text(it.without)))
                .with(column::BETTER_MOVE, example.map(|it| game.move_text(it.with)))
                .with(column::MOVE_LOSS, example.map(|it| MILLION * it.gain))
                .with(column::LINEUP, heading.lineup())
                .followed_by(heading.table_cells())
                .with(column::JUDGE, &*judge.name);
            match self.trial.as_ref().filter(|_| size == self.terms.len()) {
                Some(trial) => row.followed_by(trial.cells(&self.spec, discovery.request_words())),
                None => row,
            }
        };
        (1..).zip(&self.terms).map(row).collect()
    }
}
