//! The native part of the Python package. `aggravation/_native.pyi` has its types.

mod arrays;
mod batch;
mod cluster;
mod commands;
mod errors;
mod game;
mod keywords;
mod moves;
mod position;
mod strategy;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        batch::Batch,
        cluster::Gathering,
        commands::{league, main, read_experiment, run, simulate, sprt, tune, write_csv},
        game::Game,
        moves::Move,
        position::Position,
        strategy::{Decision, check_formula},
    };

    #[pymodule_export]
    const ACTIONS: usize = aggravation::lab::env::Encoding::ACTIONS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
