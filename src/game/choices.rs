//! All that can be chosen in a position, for every roll, in one list.

use std::ops::Range;

use super::{Game, MAX_MOVES, Move, PLACES, Position, Stage};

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
pub(crate) struct Choices([Move; 6 * MAX_MOVES]);

impl Choices {
    pub fn new() -> Self {
        Self([Move::pass(false); _])
    }

    /// Appends the position after each give, or else after the moves of one roll after another. The
    /// position must not be over.
    #[inline]
    pub fn expand(
        &mut self,
        game: &Game,
        position: &Position,
        positions: &mut Vec<Position>,
    ) -> Branches {
        if position.stage == Stage::Give {
            let gives = game.gives(position);
            game.add_successors(position, &gives, positions);
            return Branches { bounds: [0, gives.len() as u8, 0, 0, 0, 0, 0], count: 1 };
        }
        let mut owners = [Move::NOBODY; PLACES];
        game.mark_owners(position, &mut owners);
        let ends = match game.open_routes(position) {
            Some(moves) => {
                let ends = moves.ends();
                game.play_each(position, moves, |mv| owners[mv.to.index()], positions);
                ends
            }
            None => {
                let ends = game.list_every_roll(position, &owners, &mut self.0);
                game.add_successors(position, &self.0[..ends[5].into()], positions);
                ends
            }
        };
        let mut bounds = [0; 7];
        bounds[1..].copy_from_slice(&ends);
        Branches { bounds, count: 6 }
    }
}
