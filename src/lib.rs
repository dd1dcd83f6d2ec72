//! A research toolkit for Aggravation, the marble race game: fast games between pluggable
//! strategies, and win rates with honest intervals.
//!
//! - [`Simulation`] is the short way to play some games.
//! - [`lab`] does what the `sim` command does: runs, tests, leagues, experiments, tuning, training.
//! - [`analysis`] looks closely at a position, a game or a bot, and lets people play.
//! - [`env`](mod@env) has games as arrays, for machine learning.
//! - [`game`] has the rules, positions and moves.
//! - [`strategy`] is what a bot implements; [`eval`] and [`search`] are parts to build one from.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `tune` | `lab::Tune` |
//! | `report` | `report::Report`: pages and charts |
//! | `cli` (default) | the `sim` command, and both of those |

// Without the command line, the parts that only it calls are left over.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The files in `strategies/` name this crate as any user would.
extern crate self as aggravation;

pub mod analysis;
#[cfg(feature = "cli")]
pub mod cli;
mod engine;
pub mod env;
mod error;
pub mod eval;
#[cfg(test)]
mod fuzz;
pub mod game;
pub mod lab;
pub mod report;
pub mod search;
pub mod solver;
mod stats;
mod store;
pub mod strategy;
mod system;

pub use error::{Error, Result};
pub use lab::{Simulation, Standing};
/// The version of `rand` whose traits [`Decision::rng`](strategy::Decision::rng) implements.
pub use rand;

#[cfg(doctest)]
#[doc = include_str!("../docs/bots.md")]
struct BotsPage;

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
