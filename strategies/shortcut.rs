//! `greedy` with a taste for the stars and the centre.

use aggravation::Result;
use aggravation::strategy::{Bot, Feature, Param, Policy, Setup, Strategy, Weights};

const LOVE: Param =
    Param::integer("love", 10, -200..=200, "holes that a shortcut, or landing on a star, is worth");

pub const BOT: Bot =
    Bot::new("shortcut", "greedy, but loves the stars and the centre", &[LOVE], build);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let love = setup.integer(&LOVE)?;
    // Leaving a star gives its bonus back, so a shortcut counts twice to come out ahead.
    let weights = Weights::GREEDY.with(Feature::Star, love).with(Feature::Shortcut, 2 * love);
    Ok(Box::new(Policy::Weighted(weights)))
}
