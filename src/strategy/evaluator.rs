//! What an evaluator's name means, wherever it stands: `auto`, `adapt`, `race`, `perfect`, built-in weights,
//! a file of weights, or a formula.

use std::path::Path;
use std::sync::Arc;

use super::weights::adapt::{self, ADAPT};
use super::weights::{self, NamedWeights};
use super::{Spec, formula, syntax};
use crate::error::{Error, Result, quote};
use crate::eval::learned::Learned;
use crate::eval::race::Race;
use crate::eval::{CustomEvaluator, Evaluator, fit, weights_file};
use crate::game::Game;
use crate::solver::Table;
use crate::system::Work;

pub(crate) const AUTO: &str = "auto";
const RACE: &str = "race";
pub(crate) const PERFECT: &str = "perfect";
const REMEDY: &str = "`eval=adapt` learns some for this game";

/// An evaluator at work on one game.
#[derive(Clone)]
pub(crate) struct NamedEvaluator {
    pub evaluator: Arc<dyn Evaluator>,
    /// Chooses the same evaluator again, or fails: weights carry their fingerprint after an `@`.
    pub name: String,
}

/// What a name may be, for messages and help.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    [AUTO, ADAPT, RACE, PERFECT]
        .into_iter()
        .chain(weights::names())
        .chain(["a weights file", "a .bot file"])
}

/// All that `auto` could pick in each release, the latest first.
pub(crate) fn by_release() -> impl Iterator<Item = Vec<String>> {
    weights::by_release().map(|names| [names, vec![RACE.to_owned()]].concat())
}

/// Those of them that stored work names.
pub(crate) fn named_in(stored: &str) -> Vec<String> {
    let words = || stored.split(['=', '"', ':', ',', '+', '\\']);
    by_release()
        .next()
        .into_iter()
        .flatten()
        .filter(|name| words().any(|word| word == name))
        .collect()
}

/// Those of the earliest release that had all that stored work names. None if it names none.
pub(crate) fn known_to(stored: &str) -> Vec<String> {
    let named = named_in(stored);
    let has_all =
        |names: &Vec<String>| !named.is_empty() && named.iter().all(|name| names.contains(name));
    by_release().filter(has_all).last().unwrap_or_default()
}

/// If the evaluator was not made for this game, a note says so.
pub(crate) fn choose(name: &str, game: &Game, work: &Work) -> Result<NamedEvaluator> {
    if let Some(CustomEvaluator { name, build }) = CustomEvaluator::find(name, work) {
        return Ok(NamedEvaluator { evaluator: build(game, work)?, name: name.clone() });
    }
    if let Some(formula) = from_formula(name, game, work)? {
        return Ok(formula);
    }
    let source = syntax::without_checksum(name).0;
    let chosen = match &*source.trim().to_ascii_lowercase() {
        AUTO => best_fitting(game, work)?,
        // A file of weights with that name was there first.
        ADAPT if !weights_file::is_at(Path::new(source)) => {
            from_weights(adapt::weights(game, work)?, game, work)?
        }
        RACE => race(game),
        PERFECT => {
            NamedEvaluator { evaluator: Table::shared_for(game, work)?, name: PERFECT.to_owned() }
        }
        _ if weights::is_name(source) => from_weights(weights::find(name, work)?, game, work)?,
        _ => return Err(Error::unknown("evaluator", source, names())),
    };
    weights::check_checksum(name, &chosen.name).map(|()| chosen)
}

/// With any parameters, as its spec gives them.
fn from_formula(name: &str, game: &Game, work: &Work) -> Result<Option<NamedEvaluator>> {
    let first = syntax::split(name, ':').map_or(String::new(), |parts| syntax::unquoted(parts[0]));
    let source = syntax::without_checksum(&first).0;
    // Weights in a file of that name were there first.
    let is_built_in = formula::built_in().iter().any(|bot| bot.name.eq_ignore_ascii_case(source))
        && !Path::new(source).is_file();
    if !is_built_in && (!formula::names_file(source) || weights_file::is_at(Path::new(source))) {
        return Ok(None);
    }
    let spec = Spec::parse(name, formula::built_in())?;
    spec.note_file(work);
    let evaluator = spec
        .bot
        .formula()
        .map(|formula| formula.evaluator(&spec, game, work.kernel))
        .transpose()?;
    Ok(evaluator.map(|evaluator| NamedEvaluator { evaluator, name: spec.to_string() }))
}

fn race(game: &Game) -> NamedEvaluator {
    NamedEvaluator { evaluator: Arc::new(Race::new(game)), name: RACE.to_owned() }
}

fn best_fitting(game: &Game, work: &Work) -> Result<NamedEvaluator> {
    let latest = weights::best_fitting(game, None);
    let Some(latest) = latest else {
        work.note(format!(
            "no built-in weights fit `{}`, so `{RACE}` evaluates; {REMEDY}",
            game.rules()
        ));
        return Ok(race(game));
    };
    let stored = work.stored_evaluators.as_deref().unwrap_or_default();
    let chosen = match weights::best_fitting(game, Some(stored)) {
        Some(weights) => from_weights(weights, game, work)?,
        None if stored.iter().any(|name| name == RACE) => race(game),
        None => return from_weights(latest, game, work),
    };
    if chosen.name != latest.name {
        work.note(format!(
            "this keeps to `{}`, as the stored work did; new work gets `{}`",
            chosen.name, latest.name
        ));
    }
    Ok(chosen)
}

fn from_weights(weights: NamedWeights, game: &Game, work: &Work) -> Result<NamedEvaluator> {
    let (scope, source) = (&weights.network.scope, quote(&weights.source));
    fit::check_fit(scope, game).map_err(|error| error.within(&source))?;
    if let Some(learned) = fit::difference(scope, game) {
        work.note(format!("the weights {source} were learned {learned}; {REMEDY}"));
    }
    let evaluator = Arc::new(Learned::new(weights.network, game, work.kernel));
    Ok(NamedEvaluator { evaluator, name: weights.name })
}
