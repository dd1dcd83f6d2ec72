//! The few private facts about files, games and strategies that a host needs.

use std::path::Path;

use crate::error::Result;
use crate::files;
use crate::game::{Game, Rules};
use crate::runner::parse;
use crate::strategy::Decision;
use crate::study::Experiment;

/// Reads whatever `--rules` takes.
pub fn read_rules(text: &str) -> Result<Rules> {
    let rules = parse::rules(text, Path::new(""))?;
    rules.check()?;
    Ok(rules)
}

/// Reads an experiment file as `sim run` does.
pub fn read_experiment(path: &Path) -> Result<String> {
    files::read_text(path, Experiment::MOST_MEGABYTES)
}

/// The number of rolls at which a game is cut off.
pub fn max_rolls(game: &Game) -> u32 {
    game.rules().max_rolls
}

/// What [`Decision::rng`] is seeded with.
pub fn decision_seed(decision: &Decision) -> u64 {
    decision.key().bits()
}

/// The names of the built-in strategies.
pub fn strategy_names() -> Vec<String> {
    crate::strategies::built_in().into_iter().map(|bot| bot.name.into_owned()).collect()
}
