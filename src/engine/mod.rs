//! Plays games: who sits where, the plain engine, the vector kernels, and the threads.

mod contest;
mod deal;
pub(crate) mod luck;
mod meter;
mod outcome;
mod plain;
mod referee;
pub(crate) mod simd;
mod threads;
mod watcher;

pub(crate) use contest::{Contest, Entrant};
pub use deal::Dice;
pub(crate) use deal::{Deal, Dealer};
pub(crate) use meter::{GameCounts, Leads, Meter};
pub(crate) use outcome::Outcome;
pub(crate) use plain::GameState;
pub use plain::Ply;
pub(crate) use referee::{Answer, Forfeit, Referee};
pub(crate) use threads::{Worker, play_blocks};
pub(crate) use watcher::{Decisions, Watcher};
