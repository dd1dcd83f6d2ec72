//! Plays the blocks of a contest on all cores, and adds them up.

mod lineup;
mod machine;
mod simulation;
mod spread;
mod standing;
mod tally;
#[cfg(test)]
mod tests;

pub use simulation::Simulation;
pub use standing::Standing;

pub(crate) use lineup::Entry;
pub(crate) use machine::{Machine, Watch};
pub(crate) use simulation::{MOST_GAMES, blocks_for};
pub(crate) use spread::{Worker, spread};
pub(crate) use tally::Tally;
