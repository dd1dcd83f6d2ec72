//! A weighted sum of things that a person would look at. This is the bot to tune.

use aggravation::Result;
use aggravation::strategy::{Bot, Feature, Param, Policy, Setup, Strategy, Weights};

const TERMS: [(&str, Feature, &str); 14] = [
    ("progress", Feature::Progress, "each hole gained"),
    ("capture", Feature::Capture, "each hole that a captured opponent had come"),
    ("hit", Feature::Hit, "a capture as such"),
    ("danger", Feature::Danger, "each hole at stake where an opponent can land"),
    ("exposure", Feature::Exposure, "standing where an opponent can land"),
    ("chase", Feature::Chase, "standing up to 6 holes behind an opponent"),
    ("enter", Feature::Enter, "entering a marble"),
    ("approach", Feature::Approach, "standing up to 6 holes before a star, but not the last"),
    ("star", Feature::Star, "standing on a star, but not the last"),
    ("hops", Feature::Hops, "on a star, each star ahead"),
    ("shortcut", Feature::Shortcut, "a hop, or a move into or out of the centre"),
    ("centre", Feature::Centre, "standing in the centre"),
    ("home", Feature::Home, "bringing a marble home"),
    ("depth", Feature::Depth, "each hole further into home"),
];

const PARAMS: [Param; TERMS.len()] = {
    let mut params = [Param::EVALUATOR; TERMS.len()];
    let mut index = 0;
    while index < TERMS.len() {
        let (key, feature, about) = TERMS[index];
        params[index] = Param::weight(key, feature, &Weights::TUNED, about);
        index += 1;
    }
    params
};

pub const BOT: Bot =
    Bot::new("heuristic", "the best move by named weights, with no search", &PARAMS, build);

fn build(setup: &Setup) -> Result<Box<dyn Strategy>> {
    let mut weights = Weights::ZERO;
    for (param, (_, feature, _)) in PARAMS.iter().zip(TERMS) {
        weights = weights.with(feature, setup.integer(param)?);
    }
    Ok(Box::new(Policy::Weighted(weights)))
}
