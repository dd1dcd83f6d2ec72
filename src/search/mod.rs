//! Ways to look ahead. Each takes any [`Evaluator`](crate::eval::Evaluator), and plays for its
//! side's chance of winning, so teams and gives need no special care.
//!
//! Budgets count positions, never time: a search makes the same move on every machine.

mod expectiminimax;
mod flat;
mod lookahead;
mod mcts;
#[cfg(test)]
mod tests;

pub use expectiminimax::Expectiminimax;
pub use flat::FlatPlayouts;
pub use mcts::Mcts;

pub(crate) use lookahead::{Lookahead, best_for};
