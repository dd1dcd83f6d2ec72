//! Flat playouts from each move.

use aggravation::Result;
use aggravation::search::FlatPlayouts;
use aggravation::strategy::{Bot, Param, Policy, Setup, Strategy, Weights};

const PLAYOUTS: Param =
    Param::integer("playouts", 48, 1..=1_000_000, "playouts for each move").effort();
const ROLLS: Param =
    Param::integer("rolls", 2, 1..=10_000, "rolls in a playout, before it is evaluated").effort();
const POLICY: Param =
    Param::word("policy", &["heuristic", "greedy", "random"], "how playouts are played");

pub const BOT: Bot = Bot::new(
    "montecarlo",
    "short playouts from each move, on shared dice",
    &[PLAYOUTS, ROLLS, POLICY, Param::EVALUATOR],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let policy = match setup.text(&POLICY)? {
        "random" => Policy::Uniform,
        "greedy" => Policy::Weighted(Weights::GREEDY),
        _ => Policy::Weighted(Weights::TUNED),
    };
    let playouts = setup.integer(&PLAYOUTS)? as usize;
    let rolls = setup.integer(&ROLLS)? as u16;
    Ok(Box::new(FlatPlayouts::new(setup, setup.evaluator()?, policy, playouts, rolls)))
}
