//! The native part of the Python package. `aggravation/_native.pyi` has its types.

mod analysis;
mod arrays;
mod batch;
mod bots;
mod cluster;
mod commands;
mod errors;
mod game;
mod keywords;
mod measures;
mod moves;
mod position;
mod strategy;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        analysis::{analyse, choose, encode, evaluate, loss, observe, play, replay, solve},
        batch::Batch,
        bots::{bot_names, check_formula, evaluator_names},
        cluster::play_on_cluster,
        commands::{
            discover, league, main, read_experiment, run, simulate, sprt, train, tune, write_csv,
        },
        game::Game,
        measures::{Marble, Player},
        moves::Move,
        position::Position,
        strategy::Decision,
    };

    #[pymodule_export]
    const ACTIONS: usize = aggravation::env::Encoding::ACTIONS;
    #[pymodule_export]
    const FAR: i32 = aggravation::strategy::measures::FAR;
    #[pymodule_export]
    const MAX_MARBLES: usize = aggravation::game::MAX_MARBLES;
    #[pymodule_export]
    const PASS: usize = aggravation::env::Encoding::PASS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
