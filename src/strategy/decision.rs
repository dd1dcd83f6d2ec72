//! The question that a strategy is asked, and its answer.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::formula::move_random;
use crate::game::dice::Key;
use crate::game::{Game, Move, Position, Roll};

/// A move, or why there is none.
pub type Choice = Result<Move, Fault>;

/// Why a strategy gave no move.
#[derive(Debug)]
#[non_exhaustive]
pub enum Fault {
    /// This game is lost and counted under `faults`. The run goes on, and shows the first reason.
    Forfeit(String),
    /// The run stops with this error.
    Abort(Box<dyn std::error::Error + Send + Sync>),
    /// This is a forfeit of an outside program, with its kind and its reason.
    Program(FaultKind, String),
}

/// What a game was forfeited for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FaultKind {
    /// The strategy said so itself.
    #[default]
    Resigned,
    /// Its answer was no legal move.
    Illegal,
    /// The program took too long.
    Timeout,
    /// The program ended, or could not be started again.
    Crash,
    /// The program wrote too much.
    Flood,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Where a decision's random numbers come from. It holds nothing of the real dice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stream {
    /// It comes from the seed, the block and the game.
    pub key: Key,
    /// How many rolls the game has had.
    pub rolls: u32,
}

impl Stream {
    /// Added to an arm's channel for a give, which comes at the same count as the move after it.
    pub const GIVE_CHANNEL: u8 = 8;

    /// The key of the decision that is made now on this channel. A move's channel is its mover's arm.
    #[inline]
    pub fn key_on(self, channel: u8) -> Key {
        self.key.child(u64::from(self.rolls) << 8 | u64::from(channel))
    }
}

/// A choice to make: a move for a roll, or a teammate to give the next roll to.
#[derive(Clone, Copy)]
pub struct Decision<'a> {
    pub(crate) game: &'a Game,
    pub(crate) position: &'a Position,
    pub(crate) roll: Option<Roll>,
    pub(crate) moves: &'a [Move],
    pub(crate) stream: Stream,
    pub(crate) cancelled: &'a AtomicBool,
}

/// A [`Decision`] that is kept to be asked later.
#[derive(Clone)]
pub(crate) struct SavedDecision {
    pub position: Position,
    pub roll: Option<Roll>,
    pub moves: Vec<Move>,
    stream: Stream,
}

impl SavedDecision {
    pub fn new(position: Position, roll: Option<Roll>, moves: &[Move], stream: Stream) -> Self {
        Self { position, roll, moves: moves.to_vec(), stream }
    }

    pub fn decision<'a>(&'a self, game: &'a Game, cancelled: &'a AtomicBool) -> Decision<'a> {
        let Self { position, roll, moves, stream } = self;
        Decision { game, position, roll: *roll, moves, stream: *stream, cancelled }
    }
}

impl<'a> Decision<'a> {
    /// The rules and the table.
    pub fn game(&self) -> &'a Game {
        self.game
    }

    /// The position. The strategy plays for its [mover](Position::mover).
    pub fn position(&self) -> &'a Position {
        self.position
    }

    /// The roll to play, or `None` when a teammate is to be named.
    pub fn roll(&self) -> Option<Roll> {
        self.roll
    }

    /// The legal choices. Never empty.
    pub fn moves(&self) -> &'a [Move] {
        self.moves
    }

    /// The side that the strategy plays for.
    pub fn side(&self) -> usize {
        self.game.side_of(self.position.mover())
    }

    /// The position after one of the moves.
    pub fn after(&self, mv: Move) -> Position {
        self.game.after(self.position, mv)
    }

    /// The move with the highest score; of equals, the first.
    pub fn best_by<Score: PartialOrd>(&self, mut score: impl FnMut(Move) -> Score) -> Move {
        let mut best = (score(self.moves[0]), self.moves[0]);
        for &mv in &self.moves[1..] {
            let candidate = score(mv);
            if candidate > best.0 {
                best = (candidate, mv);
            }
        }
        best.1
    }

    /// Random numbers for this decision alone. Each call starts the same stream anew.
    pub fn rng(&self) -> impl rand::Rng + use<> {
        rand_pcg::Pcg64Mcg::seed_from_u64(self.seed())
    }

    /// What a formula gets as `move.random` for the move with this index: a number from 0 up to 1.
    pub fn random_for(&self, index: usize) -> f32 {
        move_random::of_move(self.key(), index)
    }

    /// What [`Decision::rng`] is seeded with. It tells nothing of the dice.
    pub fn seed(&self) -> u64 {
        self.key().bits()
    }

    /// Whether the run has been stopped. A long search should then return any move at once.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The position and the roll, as a message shows them.
    pub(crate) fn text(&self) -> String {
        let roll = self.roll.map_or(String::new(), |roll| format!(" with a roll of {roll}"));
        format!("`{}`{roll}", self.game.position_text(self.position))
    }

    pub(crate) fn saved(&self) -> SavedDecision {
        SavedDecision::new(*self.position, self.roll, self.moves, self.stream)
    }

    pub(crate) fn key(&self) -> Key {
        self.stream.key_on(self.channel())
    }

    /// A uniform draw of one move, which a lane can compute too.
    #[inline]
    pub(crate) fn any_move(&self) -> Move {
        self.moves[usize::from(self.stream.key.draw(
            self.channel(),
            self.stream.rolls,
            self.moves.len() as u8,
        ))]
    }

    fn channel(&self) -> u8 {
        self.position.mover + if self.roll.is_some() { 0 } else { Stream::GIVE_CHANNEL }
    }
}
