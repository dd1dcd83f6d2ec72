//! One step of looking ahead: what can follow a position, and what that makes it worth.

use crate::eval::{Chances, Evaluator};
use crate::game::{Game, Move, Moves, Position};

/// Which successors belong to which roll. A give has one branch, and a roll has six.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Branches {
    /// Branch `n` is `bounds[n]..bounds[n + 1]`.
    bounds: [u8; 7],
    count: u8,
}

impl Branches {
    pub fn count(&self) -> usize {
        self.count.into()
    }

    pub fn get(&self, branch: usize) -> std::ops::Range<usize> {
        self.bounds[branch].into()..self.bounds[branch + 1].into()
    }

    /// The position's worth if `side` takes the best successor in each branch.
    #[inline]
    pub fn worth(&self, successors: &[Chances], side: usize) -> Chances {
        let best = |branch| {
            let range = self.get(branch);
            successors[range.start + best_for(side, &successors[range])]
        };
        if self.count == 1 { best(0) } else { Chances::mean(&std::array::from_fn(best)) }
    }
}

/// The index of the chances that are highest for `side`; of equals, the first.
#[inline]
pub(crate) fn best_for(side: usize, chances: &[Chances]) -> usize {
    let mut best = (i32::MIN, 0);
    for (index, chances) in chances.iter().enumerate() {
        best = if chances.of(side) > best.0 { (chances.of(side), index) } else { best };
    }
    best.1
}

/// Each is played where it will lie: to copy a position that has just changed stalls the CPU.
#[inline]
fn add_successors(positions: &mut Vec<Position>, game: &Game, position: &Position, moves: &[Move]) {
    for &mv in moves {
        let next = positions.len();
        positions.push(*position);
        game.play(&mut positions[next], mv);
    }
}

/// Evaluated positions, in a list that grows.
pub(crate) struct Lookahead {
    pub positions: Vec<Position>,
    pub chances: Vec<Chances>,
    moves: Moves,
}

impl Lookahead {
    pub fn new() -> Self {
        Self { positions: Vec::new(), chances: Vec::new(), moves: Moves::new() }
    }

    pub fn truncate(&mut self, count: usize) {
        self.positions.truncate(count);
        self.chances.truncate(count);
    }

    /// Starts over with the position after each move.
    pub fn begin(
        &mut self,
        game: &Game,
        evaluator: &dyn Evaluator,
        position: &Position,
        moves: &[Move],
    ) {
        self.truncate(0);
        add_successors(&mut self.positions, game, position, moves);
        evaluator.evaluate(&self.positions, &mut self.chances);
    }

    /// Appends all successors of a position that is not over, and evaluates them as one batch.
    pub fn expand(
        &mut self,
        game: &Game,
        evaluator: &dyn Evaluator,
        position: &Position,
    ) -> Branches {
        let first = self.positions.len();
        let mut branches = Branches::default();
        game.list_each_choice(position, &mut self.moves, |moves| {
            add_successors(&mut self.positions, game, position, moves);
            branches.count += 1;
            branches.bounds[branches.count()] = (self.positions.len() - first) as u8;
        });
        evaluator.evaluate(&self.positions[first..], &mut self.chances);
        branches
    }
}
