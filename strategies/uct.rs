//! The textbook's tree search, as a baseline. Its play is fixed.

use aggravation::Result;
use aggravation::search::Uct;
use aggravation::strategy::{Bot, Param, Policy, Setup, Strategy};

const SIMULATIONS: Param =
    Param::integer("simulations", 100, 1..=1_000_000, "games played to their end for one decision")
        .effort();
const EXPLORATION: Param =
    Param::real("exploration", 1.0, 0.0..=100.0, "the factor before √(ln N / n); a win counts 1");
const POLICY: Param =
    Param::word("policy", &["random", "greedy", "heuristic"], "who plays the playouts");

pub const BOT: Bot = Bot::new(
    "uct",
    "the textbook's tree search, with whole playouts and no evaluator",
    &[SIMULATIONS, EXPLORATION, POLICY],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let simulations = setup.integer(&SIMULATIONS)? as u32;
    let exploration = setup.real(&EXPLORATION)?;
    let policy = Policy::of_bot(setup.text(&POLICY)?).unwrap_or(Policy::Uniform);
    Ok(Box::new(Uct::new(setup, simulations, exploration, policy)))
}
