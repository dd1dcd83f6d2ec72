//! Ways to look ahead. Each plays for its side's chance of winning, so teams and gives need no special
//! care. All but [`Uct`] take any [`Evaluator`](crate::eval::Evaluator).
//!
//! Each works on many games' decisions together, and gathers their positions into one call of the
//! evaluator, or their playouts into lanes.
//!
//! Budgets count positions or simulations, never time: a search makes the same move on every machine.

mod expectiminimax;
mod flat;
mod guided;
mod judge;
mod mcts;
mod rollout;
mod star1;
#[cfg(test)]
mod tests;
mod uct;

pub use expectiminimax::Expectiminimax;
pub use flat::FlatPlayouts;
pub use guided::GuidedPlayouts;
pub(crate) use judge::{Judge, Ruling};
pub use mcts::Mcts;
pub(crate) use rollout::Rollout;
pub use uct::Uct;

use crate::eval::{Chances, Ties, best_for};
use crate::game::Move;
use crate::strategy::{Choice, Decision, Policy, Strategy};

/// Any evaluator gains from the positions of this many games in a call.
const GAMES_AT_ONCE: usize = 128;

/// A search answers one decision as it does many.
fn choose_one(search: &mut impl Strategy, decision: &Decision) -> Choice {
    search.choose_many(&[*decision]).pop().unwrap_or(Ok(decision.moves()[0]))
}

/// Every search takes the first of equal moves, so `choose` gets the moves in the order in which ties go.
fn breaking(
    ties: Ties,
    decisions: &[Decision],
    choose: impl FnOnce(&[Decision]) -> Vec<Choice>,
) -> Vec<Choice> {
    let mut sorted_moves: Vec<Vec<Move>> = Vec::new();
    let mut sorted = Vec::new();
    if ties == Ties::Greedy {
        for decision in decisions {
            let mut moves = decision.moves().to_vec();
            Policy::sort_for_ties(decision.game(), decision.position(), &mut moves);
            sorted_moves.push(moves);
        }
        sorted.extend(
            decisions.iter().zip(&sorted_moves).map(|(it, moves)| Decision { moves, ..*it }),
        );
    }
    choose(if ties == Ties::Greedy { &sorted } else { decisions })
}

/// Appends each decision's best move. `chances` begins with those after all their moves, in order.
fn add_best(decisions: &[Decision], mut chances: &[Chances], choices: &mut Vec<Choice>) {
    choices.extend(decisions.iter().map(|decision| {
        let own;
        (own, chances) = chances.split_at(decision.moves().len());
        Ok(decision.moves()[best_for(decision.side(), own)])
    }));
}
