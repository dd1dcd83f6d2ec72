//! Plays the blocks of a contest on all cores, and adds them up.

mod heading;
mod lineup;
pub(crate) mod luck;
mod machine;
pub(crate) mod parse;
mod simulation;
mod spread;
mod standing;
mod tally;
#[cfg(test)]
mod tests;
mod watch;

pub use simulation::Simulation;
pub use standing::Standing;
pub use watch::Watch;

pub(crate) use heading::Heading;
pub(crate) use lineup::Entry;
pub(crate) use machine::Machine;
pub(crate) use simulation::{MOST_GAMES, blocks_for, tally_blocks};
pub(crate) use spread::{Worker, spread};
pub(crate) use tally::Tally;
pub(crate) use watch::Explained;
