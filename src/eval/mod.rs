//! Evaluators: each side's chance of winning from a position.
//!
//! All arithmetic is on integers, so every machine and kernel gives the same answer.

mod active;
mod chances;
mod custom;
pub(crate) mod fit;
mod hidden;
mod inference;
mod inputs;
pub(crate) mod learned;
pub(crate) mod learning;
mod lookahead;

pub(crate) mod network;
pub(crate) mod race;
pub(crate) mod scope;
#[cfg(test)]
mod tests;
mod threats;
mod ties;
pub(crate) mod weights_file;

pub use chances::Chances;
pub(crate) use chances::LOGIT_UNIT;
pub use custom::CustomEvaluator;
pub(crate) use lookahead::{Lookahead, best_for, each_padded};
pub use ties::Ties;

use crate::game::Position;

/// Judges positions of one game, many at a time. Every search takes any evaluator.
///
/// ```
/// use aggravation::eval::{Chances, Evaluator};
/// use aggravation::game::{Game, Position};
///
/// /// Whoever has come further is likelier to win.
/// struct Ahead(Game);
///
/// impl Evaluator for Ahead {
///     fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
///         chances.extend(positions.iter().map(|position| {
///             let mut odds = vec![1; self.0.sides()];
///             for &arm in self.0.arms() {
///                 odds[self.0.side_of(arm)] += self.0.progress(position, arm);
///             }
///             Chances::of_finished(&self.0, position).unwrap_or(Chances::from_odds(&odds))
///         }));
///     }
/// }
/// ```
pub trait Evaluator: Send + Sync {
    /// Appends one entry to `chances` for each position. A finished game is certain for its winner.
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>);

    /// How many games to keep going at once, for an evaluator that gains from large batches. A search
    /// gathers the positions of them all into each call.
    fn batch_size(&self) -> usize {
        1
    }

    /// How a search chooses among moves that this evaluator cannot tell apart.
    fn ties(&self) -> Ties {
        Ties::Greedy
    }

    /// The moves that it has played out in all its calls so far, if it plays any. They count towards a
    /// bot's effort.
    fn simulated_moves(&self) -> u64 {
        0
    }
}
