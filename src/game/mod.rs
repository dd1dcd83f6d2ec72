//! The game itself: rules, board, positions, moves and dice. No I/O, threads or state.
//!
//! ```
//! use aggravation::game::{Game, Roll, Rules};
//!
//! let (game, position) = Game::at_position(&Rules::czech(), 1, "0:b.b.5.7/3:b.b.5.61@0")?;
//! let moves = game.moves(&position, Roll::ALL[2]);
//! assert_eq!(game.move_text(moves[0]), "5x47");
//! assert_eq!(game.position_text(&game.after(&position, moves[0])), "0:b.b.7.47/3:b.b.b.61@3");
//! # Ok::<(), aggravation::Error>(())
//! ```

mod board;
mod choices;
mod count;
pub(crate) mod dice;
mod every_roll;
mod legal;
mod moves;
mod notation;
mod perft;
mod position;
#[cfg(test)]
pub(crate) mod random;
mod routes;
mod rules;
mod rules_text;
mod switches;
mod table;
#[cfg(test)]
mod tests;
mod turn;

pub use board::{Board, Place};
pub use moves::{Kind, Move, Moves, Roll};
pub use position::{Position, Stage};
pub use rules::Rules;
pub use table::Game;

pub(crate) use board::{ENTRY_PROGRESS, PLACES};
pub(crate) use choices::{Branches, Choices};
pub(crate) use count::MAX_COUNT;
pub(crate) use moves::MAX_MOVES;
pub(crate) use position::Marbles;
pub(crate) use rules::{Centre, CentreIn, CentreOut, Duty, Hop, Safe, Six, ThirdSix};
pub(crate) use rules_text::{line_of, toml_error};

/// The most arms that a board has, and so the most players.
pub const MAX_ARMS: usize = 6;
/// The most marbles that a player has.
pub const MAX_MARBLES: usize = 4;
