//! One step of looking ahead: what can follow a position, and what that makes it worth.

use super::{Chances, Evaluator};
use crate::game::{Branches, Choices, Game, Move, Position};

impl Branches {
    /// The position's worth if `side` takes the best successor in each branch.
    #[inline]
    pub(crate) fn worth(&self, successors: &[Chances], side: usize) -> Chances {
        let best = self.best(successors, side);
        if self.count() == 1 {
            successors[best[0]]
        } else {
            Chances::mean(best.map(|best| &successors[best]))
        }
    }

    /// For each branch, this gives the successor that [`best_for`] picks.
    #[inline(always)]
    pub(crate) fn best(&self, successors: &[Chances], side: usize) -> [usize; 6] {
        let mut best = [0; 6];
        for (branch, best) in best.iter_mut().enumerate().take(self.count()) {
            *best = self.get(branch).start + best_for(side, &successors[self.get(branch)]);
        }
        best
    }
}

/// The index of the chances that are highest for `side`; of equals, the first.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn best_for(side: usize, chances: &[Chances]) -> usize {
    // Nearly always there are no more than this, and then no loop ends where it cannot be foreseen.
    const USUAL: usize = 4;
    let rank = |index: usize| ranked(chances[index].of(side), index);
    let last = chances.len() - 1;
    let usual = (0..USUAL).map(|index| rank(index.min(last))).fold(0, u64::max);
    index_of((USUAL..chances.len()).map(rank).fold(usual, u64::max))
}

/// One number that is greater for a higher chance, and then for a lower index.
#[inline]
fn ranked(chance: i32, index: usize) -> u64 {
    u64::from(chance as u32) << 32 | u64::from(!(index as u32))
}

#[inline]
fn index_of(ranked: u64) -> usize {
    !(ranked as u32) as usize
}

/// Positions in a list that grows, and the chances of those that have been evaluated.
pub(crate) struct Lookahead {
    pub positions: Vec<Position>,
    pub chances: Vec<Chances>,
    choices: Choices,
}

impl Lookahead {
    pub fn new() -> Self {
        Self { positions: Vec::new(), chances: Vec::new(), choices: Choices::new() }
    }

    pub fn truncate(&mut self, count: usize) {
        self.positions.truncate(count);
        self.chances.truncate(count);
    }

    /// Appends the position after each move.
    #[inline]
    pub fn add_moves(&mut self, game: &Game, position: &Position, moves: &[Move]) {
        game.add_successors(position, moves, &mut self.positions);
    }

    /// Appends all successors of a position that is not over.
    #[inline]
    pub fn expand(&mut self, game: &Game, position: &Position) -> Branches {
        let (branches, moves) = self.choices.list(game, position);
        game.add_successors(position, moves, &mut self.positions);
        branches
    }

    /// Evaluates all that has been appended since the last time, as one batch.
    pub fn evaluate(&mut self, evaluator: &dyn Evaluator) {
        if self.chances.len() < self.positions.len() {
            evaluator.evaluate(&self.positions[self.chances.len()..], &mut self.chances);
        }
    }
}
