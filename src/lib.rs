//! A research toolkit for Aggravation, the marble race game: fast games between pluggable
//! strategies, and win rates with honest intervals.
//!
//! - [`Simulation`] plays games, as the `sim` command does.
//! - [`game`] has the rules, positions and moves.
//! - [`strategy`] is what a bot implements; [`eval`] and [`search`] are parts to build one from.

// The files in `strategies/` name this crate as any user would.
extern crate self as aggravation;

mod analysis;
#[doc(hidden)]
pub mod cli;
mod cpu;
mod dice;
mod draw;
#[doc(hidden)]
pub mod embed;
mod error;
pub mod eval;
mod external;
mod files;
#[cfg(test)]
mod fuzz;
pub mod game;
mod play;
mod report;
mod runner;
pub mod search;
mod sheet;
mod simd;
pub mod solver;
mod stats;
mod strategies;
pub mod strategy;
mod study;
mod train;
mod tune;

pub use error::{Error, Result};
/// The version of `rand` whose traits [`Decision::rng`](strategy::Decision::rng) implements.
pub use rand;
pub use runner::{Simulation, Standing};

#[cfg(test)]
#[path = "../tests/common/mod.rs"]
mod random_games;

#[cfg(doctest)]
#[doc = include_str!("../docs/bots.md")]
struct BotsPage;
