//! The evaluator on its own.

use aggravation::search::Expectiminimax;
use aggravation::strategy::{Bot, Param};

pub const BOT: Bot = Bot::new(
    "learned",
    "the move that the learned evaluator likes best, with no search",
    &[Param::EVALUATOR],
    |setup| Ok(Box::new(Expectiminimax::new(setup.evaluator()?, 0))),
);
