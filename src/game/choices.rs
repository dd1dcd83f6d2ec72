//! All that can be chosen in a position, for every roll, in one list.

use std::ops::Range;

use super::{Game, MAX_MOVES, Move, Moves, Position, Roll, Stage};

/// Which choices belong to which roll. A give has one branch, and a roll has six.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Branches {
    /// Branch `n` is `bounds[n]..bounds[n + 1]`.
    bounds: [u8; 7],
    count: u8,
}

impl Branches {
    #[inline]
    pub fn count(&self) -> usize {
        self.count.into()
    }

    #[inline]
    pub fn get(&self, branch: usize) -> Range<usize> {
        self.bounds[branch].into()..self.bounds[branch + 1].into()
    }

    /// The choices in all branches together.
    #[inline]
    pub fn total(&self) -> usize {
        self.bounds[self.count()].into()
    }
}

/// Room for listing them, to be used again.
pub(crate) struct Choices {
    by_roll: [Moves; 6],
    all: [Move; 6 * MAX_MOVES],
}

impl Choices {
    pub fn new() -> Self {
        Self { by_roll: Roll::ALL.map(|_| Moves::new()), all: [Move::pass(false); _] }
    }

    /// The gives, or else the moves of one roll after another. The position must not be over.
    #[inline]
    pub fn list(&mut self, game: &Game, position: &Position) -> (Branches, &[Move]) {
        if position.stage == Stage::Give {
            let gives = &mut self.by_roll[0];
            *gives = game.gives(position);
            return (Branches { bounds: [0, gives.len() as u8, 0, 0, 0, 0, 0], count: 1 }, gives);
        }
        game.list_every_roll(position, &mut self.by_roll);
        let mut bounds = [0; 7];
        let mut total = 0;
        for (end, moves) in bounds[1..].iter_mut().zip(&self.by_roll) {
            moves.copy_to(&mut self.all[total..]);
            total += moves.len();
            *end = total as u8;
        }
        (Branches { bounds, count: 6 }, &self.all[..total])
    }
}
