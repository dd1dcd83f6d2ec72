//! The bots in `strategies/`, which the build script lists.

use crate::strategy::{Bot, formula};

include!(concat!(env!("OUT_DIR"), "/strategies.rs"));

/// The bots whose games no release may change. Any other file in `strategies/` is somebody's work in
/// progress, so a stored job checks that it still plays the same.
const PINNED: [&str; 11] = [
    "expectiminimax",
    "formula",
    "greedy",
    "heuristic",
    "learned",
    "mcts",
    "montecarlo",
    "perfect",
    "random",
    "shortcut",
    "uct",
];

/// The bots that every job knows.
pub fn built_in_bots() -> Vec<Bot> {
    let mut bots = [BOTS, formula::built_in()].concat();
    bots.iter_mut().for_each(|bot| bot.is_pinned = PINNED.contains(&bot.name()));
    bots
}
