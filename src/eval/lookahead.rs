//! One step of looking ahead: what can follow a position, and what that makes it worth.

use super::{Chances, Evaluator};
use crate::game::{Branches, Choices, Game, Move, Position, Stage};

/// The successors of this many positions go into one call of the evaluator.
const EXPANDED_AT_ONCE: usize = 256;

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
            *best = self.best_in(branch, successors, side);
        }
        best
    }

    #[inline(always)]
    pub(crate) fn best_in(&self, branch: usize, successors: &[Chances], side: usize) -> usize {
        self.get(branch).start + best_for(side, &successors[self.get(branch)])
    }
}

/// Visits each index of a list that is not empty, and says whether the index is new. A short list repeats
/// its last index, so that nearly every loop has the same length, which the CPU can foresee.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn each_padded(count: usize, mut visit: impl FnMut(usize, bool)) {
    const USUAL: usize = 4;
    for index in 0..USUAL {
        visit(index.min(count - 1), index < count);
    }
    for index in USUAL..count {
        visit(index, true);
    }
}

/// The index of the chances that are highest for `side`; of equals, the first.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn best_for(side: usize, chances: &[Chances]) -> usize {
    let mut best = 0;
    each_padded(chances.len(), |index, _| best = best.max(ranked(chances[index].of(side), index)));
    index_of(best)
}

/// One number that is greater for a higher chance, and then for a lower index.
#[inline]
fn ranked(chance: i32, index: usize) -> u32 {
    (chance as u32) << u8::BITS | u32::from(!(index as u8))
}

#[inline]
fn index_of(ranked: u32) -> usize {
    usize::from(!(ranked as u8))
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
        self.choices.expand(game, position, &mut self.positions)
    }

    /// Evaluates all that has been appended since the last time, as one batch.
    pub fn evaluate(&mut self, evaluator: &dyn Evaluator) {
        if self.chances.len() < self.positions.len() {
            evaluator.evaluate(&self.positions[self.chances.len()..], &mut self.chances);
        }
    }

    /// Starts over, and appends to `worths` what each position is worth after the best answer to every roll.
    pub fn look_one_roll_ahead(
        &mut self,
        game: &Game,
        evaluator: &dyn Evaluator,
        positions: &[Position],
        worths: &mut Vec<Chances>,
    ) {
        for positions in positions.chunks(EXPANDED_AT_ONCE) {
            self.truncate(0);
            let mut all_branches = [Branches::default(); EXPANDED_AT_ONCE];
            for (position, branches) in positions.iter().zip(&mut all_branches) {
                if position.stage() != Stage::Over {
                    *branches = self.expand(game, position);
                }
            }
            self.evaluate(evaluator);
            let mut successors = &self.chances[..];
            for (position, branches) in positions.iter().zip(all_branches) {
                let side = game.side_of(position.mover());
                let finished = Chances::of_finished(game, position);
                worths.push(finished.unwrap_or_else(|| branches.worth(successors, side)));
                successors = &successors[branches.total()..];
            }
        }
    }
}
