//! A formula that fits on the command line.

use aggravation::strategy::{Bot, Param, formula};

const SCORE: Param = Param::text("score", "move.gain", "an expression of docs/formulas.md");

pub const BOT: Bot =
    Bot::of_expression("formula", "the move with the highest score", &[SCORE], |setup| {
        formula::from_score(setup.text(&SCORE)?, setup)
    });
