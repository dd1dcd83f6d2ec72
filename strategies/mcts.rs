//! A tree search that spends its budget on the close decisions.

use aggravation::Result;
use aggravation::search::Mcts;
use aggravation::strategy::{Bot, Param, Setup, Strategy};

const EXPLORATION: Param =
    Param::real("exploration", 0.02, 0.0..=1.0, "the bonus for a move that is not yet searched");

pub const BOT: Bot = Bot::new(
    "mcts",
    "Monte Carlo tree search with chance nodes",
    &[Param::BUDGET, EXPLORATION, Param::DOUBT, Param::EVALUATOR],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let budget = setup.integer(&Param::BUDGET)? as usize;
    Ok(Box::new(Mcts::new(
        setup.evaluator()?,
        budget,
        setup.real(&EXPLORATION)?,
        setup.real(&Param::DOUBT)?,
    )))
}
