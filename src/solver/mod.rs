//! Exact chances of small two-player games. `docs/solver.md` explains the method.
//!
//! ```
//! use aggravation::game::Game;
//! use aggravation::solver::Table;
//!
//! let game = Game::new(&"czech:marbles=1".parse()?, 2, 1)?;
//! let table = Table::solve(&game)?;
//! assert!((table.win(&game.start()) - 0.518531).abs() < 1e-5);
//! # Ok::<(), aggravation::Error>(())
//! ```

mod bounds;
mod cache;
mod file;
mod layout;
mod pair;

mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod transitions;

pub use table::Table;

/// Every chance in a [`Table`] is nearer than this to the true one.
pub const TOLERANCE: f64 = 1e-5;
