//! The name of the evaluator `rollout`. The evaluator itself needs the engine, so a job hands it in.

use std::sync::Arc;

use super::{Param, Value, syntax};
use crate::error::{Error, Result, bad_input, quote};
use crate::eval::Evaluator;
use crate::game::Game;
use crate::system::Work;

pub(crate) const ROLLOUT: &str = "rollout";
/// The bare name means this many for ever, as results hold it.
const USUAL_GAMES: u32 = 16;
const GAMES: Param =
    Param::integer("games", USUAL_GAMES as i64, 1..=100_000, "games from each position").effort();

/// Makes the evaluator that plays so many games from each position.
pub(crate) type BuildRollout = fn(&Game, u32, &Work) -> Arc<dyn Evaluator>;

/// Whether the name is `rollout`, with or without its key.
pub(crate) fn is_named(name: &str) -> bool {
    name.split(':').next().is_some_and(|first| first.trim().eq_ignore_ascii_case(ROLLOUT))
}

/// The games of a name such as `rollout:games=100`.
pub(super) fn games_in(name: &str) -> Result<u32> {
    let Some((_, setting)) = name.split_once(':') else { return Ok(USUAL_GAMES) };
    let (key, text) = setting
        .split_once('=')
        .ok_or_else(|| bad_input!("{} is not key=value: write `games=100`", quote(setting)))?;
    if !key.trim().eq_ignore_ascii_case(GAMES.key) {
        return Err(Error::unknown("key", key, [GAMES.key]));
    }
    match GAMES.parse(&syntax::unquoted(text.trim()))? {
        Value::Integer(games) => Ok(games as u32),
        _ => unreachable!("the parameter is a whole number"),
    }
}

pub(super) fn name_for(games: u32) -> String {
    match games {
        USUAL_GAMES => ROLLOUT.to_owned(),
        _ => format!("{ROLLOUT}:{}={games}", GAMES.key),
    }
}

/// What `doubt=auto` means with it, whatever the budget. At the usual budget, a search then goes on while
/// two moves are within about two standard errors of each other.
pub(super) fn doubt_for(games: u32) -> f64 {
    const OF_ONE_GAME: f64 = 0.2;
    OF_ONE_GAME / f64::from(games).sqrt()
}
