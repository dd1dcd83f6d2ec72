//! A full-width search through rolls and moves.

use aggravation::Result;
use aggravation::search::Expectiminimax;
use aggravation::strategy::{Bot, Param, Setup, Strategy};

const DEPTH: Param =
    Param::integer("depth", 1, 0..=6, "rolls to look ahead; each costs about ten times more")
        .effort();

pub const BOT: Bot = Bot::new(
    "expectiminimax",
    "every roll and move to a fixed depth",
    &[DEPTH, Param::EVALUATOR],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    Ok(Box::new(Expectiminimax::new(setup.evaluator()?, setup.integer(&DEPTH)? as u32)))
}
