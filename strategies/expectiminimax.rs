//! A full-width search through rolls and moves.

use aggravation::Result;
use aggravation::search::Expectiminimax;
use aggravation::strategy::{Bot, Param, Setup, Strategy};

const DEPTH: Param =
    Param::integer("depth", 1, 0..=6, "rolls to look ahead; each costs about ten times more")
        .effort();
const RIVALS: Param = Param::word(
    "rivals",
    &["selfish", "paranoid"],
    "whether two or more rivals play for themselves (max-n), or against this bot",
);

pub const BOT: Bot = Bot::new(
    "expectiminimax",
    "every roll and move to a fixed depth",
    &[DEPTH, RIVALS, Param::EVALUATOR],
    build,
);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let search = Expectiminimax::new(setup.evaluator()?, setup.integer(&DEPTH)? as u32);
    Ok(Box::new(if setup.text(&RIVALS)? == "paranoid" { search.paranoid() } else { search }))
}
