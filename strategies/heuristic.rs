//! A weighted sum of things that a person would look at. This is the bot to tune.

use aggravation::Result;
use aggravation::rand::seq::IndexedRandom;
use aggravation::strategy::{
    Bot, Choice, Decision, Effort, Feature, Param, Policy, Setup, Strategy, Weights,
};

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

const GIVE: Param = Param::word(
    "give",
    &["behind", "ahead", "random"],
    "which of two teammates gets its rolls once it has finished",
);

const PARAMS: [Param; TERMS.len() + 1] = {
    let mut params = [GIVE; _];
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
    let policy = Policy::Weighted(weights);
    Ok(match setup.text(&GIVE)? {
        "behind" => Box::new(policy),
        whom => Box::new(Giving { policy, at_random: whom == "random" }),
    })
}

/// A policy gives to the teammate who is behind, so any other choice is made outside the lanes.
struct Giving {
    policy: Policy,
    at_random: bool,
}

impl Strategy for Giving {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let progress = |arm| decision.game().progress(decision.position(), arm);
        match (decision.roll(), decision.moves().choose(&mut decision.rng())) {
            (Some(_), _) => self.policy.choose(decision),
            (None, Some(&any)) if self.at_random => Ok(any),
            (None, _) => Ok(decision.best_by(|give| give.named().map(progress))),
        }
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        let sign = match decision.roll() {
            Some(_) => 1.0,
            None if self.at_random => 0.0,
            None => -1.0,
        };
        Some(self.policy.scores(decision)?.into_iter().map(|score| sign * score).collect())
    }

    fn effort(&self) -> Effort {
        Effort::ScoresEachMove
    }
}
