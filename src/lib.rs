//! A research toolkit for Aggravation, the marble race game.

pub mod draw;
mod error;
mod files;
pub mod game;
mod report;
pub mod solver;
mod stats;

pub use error::{Error, Result};
