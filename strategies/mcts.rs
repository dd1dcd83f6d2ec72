//! A tree search that spends its budget on the close decisions.

use aggravation::Result;
use aggravation::search::Mcts;
use aggravation::strategy::{Bot, Param, Setup, Strategy};

const BUDGET: Param =
    Param::integer("budget", 40, 1..=1_000_000, "positions to evaluate for one decision").effort();
const EXPLORATION: Param =
    Param::real("exploration", 0.02, 0.0..=1.0, "the bonus for a move that is not yet searched");
const DOUBT: Param =
    Param::real("doubt", 0.001, 0.0..=1.0, "a lead of doubt × √budget ends the search").effort();

pub const BOT: Bot = Bot::new(
    "mcts",
    "Monte Carlo tree search with chance nodes",
    &[BUDGET, EXPLORATION, DOUBT, Param::EVALUATOR],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let budget = setup.integer(&BUDGET)? as usize;
    Ok(Box::new(Mcts::new(
        setup.evaluator()?,
        budget,
        setup.real(&EXPLORATION)?,
        setup.real(&DOUBT)?,
    )))
}
