//! A listed position with each roll, as the decisions that a strategy is asked.

use std::sync::atomic::AtomicBool;

use crate::analysis::Positions;
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, Kind, Move, Moves, Position, Roll};
use crate::strategy::{Decision, Stream};

/// One position with one roll.
pub(super) struct Rolled<'a> {
    pub index: usize,
    game: &'a Game,
    position: &'a Position,
    pub roll: Option<Roll>,
    pub moves: Moves,
    stream: Stream,
}

impl<'a> Rolled<'a> {
    /// Every roll of the position with this index.
    pub fn all(positions: &'a Positions, index: usize, seed: u64) -> impl Iterator<Item = Self> {
        let (game, position) = positions.get(index);
        let key = Key::new(seed, Purpose::Bots).child(index as u64);
        (0..).zip(game.choices(position)).map(move |(rolls, (roll, moves))| Self {
            index,
            game,
            position,
            roll,
            moves,
            stream: Stream { key, rolls },
        })
    }

    pub fn decision(&'a self, cancelled: &'a AtomicBool) -> Decision<'a> {
        let &Self { game, position, roll, ref moves, stream, .. } = self;
        Decision { game, position, roll, moves, stream, cancelled }
    }
}

/// A pass and a third six's penalty have no score. A give has one.
pub(super) fn has_score(mv: Move) -> bool {
    mv.plays_a_marble() || mv.kind() == Kind::Give
}
