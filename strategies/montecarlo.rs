//! Short playouts from each move.

use aggravation::Result;
use aggravation::search::{FlatPlayouts, GuidedPlayouts};
use aggravation::strategy::{Bot, Param, Policy, Setup, Strategy};

const PLAYOUTS: Param =
    Param::integer("playouts", 6, 1..=1_000_000, "playouts for each move; 48 with a simple policy")
        .effort();
const ROLLS: Param =
    Param::integer("rolls", 2, 1..=10_000, "rolls in a playout, before it is evaluated").effort();
const POLICY: Param =
    Param::word("policy", &["learned", "heuristic", "greedy", "random"], "who plays the playouts");

pub const BOT: Bot = Bot::new(
    "montecarlo",
    "short playouts from each close move, with the luck taken out",
    &[PLAYOUTS, ROLLS, POLICY, Param::EVALUATOR],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let evaluator = setup.evaluator()?;
    let playouts = setup.integer(&PLAYOUTS)? as usize;
    let rolls = setup.integer(&ROLLS)? as u16;
    Ok(match Policy::of_bot(setup.text(&POLICY)?) {
        Some(policy) => Box::new(FlatPlayouts::new(setup, evaluator, policy, playouts, rolls)),
        None => Box::new(GuidedPlayouts::new(evaluator, playouts, rolls)),
    })
}
