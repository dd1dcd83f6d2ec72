//! What an evaluator's name means, wherever it stands: `auto`, `race`, `perfect`, built-in weights,
//! a file of weights, or a formula.

use std::path::Path;
use std::sync::Arc;

use super::{Spec, formula, syntax};
use crate::error::{Error, Result, ensure, quote};
use crate::eval::inputs::Inputs;
use crate::eval::network::Learned;
use crate::eval::race::Race;
use crate::eval::{Evaluator, fit, weights_file};
use crate::game::{Game, Hop};
use crate::solver::Table;
use crate::system::{Work, files};

pub(crate) const AUTO: &str = "auto";
const RACE: &str = "race";
const PERFECT: &str = "perfect";

/// The most specialised first.
const BUILT_IN: [(&str, &[u8]); 4] = [
    ("duel", include_bytes!("../../weights/duel.weights")),
    ("crowd", include_bytes!("../../weights/crowd.weights")),
    ("partners", include_bytes!("../../weights/partners.weights")),
    ("teams", include_bytes!("../../weights/teams.weights")),
];

/// An evaluator at work on one game.
#[derive(Clone)]
pub(crate) struct NamedEvaluator {
    pub evaluator: Arc<dyn Evaluator>,
    /// Chooses the same evaluator again, or fails: weights carry their fingerprint after an `@`.
    pub name: String,
}

/// What a name may be, for messages and help.
pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    [AUTO, RACE, PERFECT]
        .into_iter()
        .chain(BUILT_IN.map(|(name, _)| name))
        .chain(["a weights file", "a .bot file"])
}

/// If the evaluator was not made for this game, a note says so.
pub(crate) fn choose(name: &str, game: &Game, work: &Work) -> Result<NamedEvaluator> {
    if let Some(formula) = from_formula(name, game, work)? {
        return Ok(formula);
    }
    let (source, wanted) = syntax::without_checksum(name);
    let word = source.trim().to_ascii_lowercase();
    let chosen = match BUILT_IN.iter().find(|(built_in, _)| *built_in == word) {
        Some((built_in, bytes)) => from_weights(built_in, bytes, game, work)?,
        None if word == AUTO => best_fitting(game, work),
        None if word == RACE => race(game),
        None if word == PERFECT => {
            NamedEvaluator { evaluator: Table::shared_for(game, work)?, name: word }
        }
        None if source.contains(['.', '/', '\\']) || Path::new(source).exists() => {
            work.reads(Path::new(source));
            from_weights(
                source,
                &files::read_bytes(Path::new(source), weights_file::MAX_MEGABYTES)?,
                game,
                work,
            )?
        }
        None => return Err(Error::unknown("evaluator", source, names())),
    };
    if let Some(wanted) = wanted {
        ensure!(
            chosen.name.ends_with(&format!("{wanted:08x}")),
            "{} asks for other weights than {}: drop `@{wanted:08x}` to use these",
            quote(name),
            quote(&chosen.name)
        );
    }
    Ok(chosen)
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

fn best_fitting(game: &Game, work: &Work) -> NamedEvaluator {
    // The built-in weights steer for the stars, which without hops is worse than knowing nothing.
    let candidates = if game.rules().hop == Hop::Off { &[][..] } else { &BUILT_IN };
    let fitting =
        candidates.iter().find_map(|(name, bytes)| from_weights(name, bytes, game, work).ok());
    fitting.unwrap_or_else(|| {
        let rules = game.rules();
        work.note(format!(
            "no built-in weights fit `{rules}`, so `{RACE}` evaluates; `sim train` learns some"
        ));
        race(game)
    })
}

fn from_weights(source: &str, bytes: &[u8], game: &Game, work: &Work) -> Result<NamedEvaluator> {
    let network = weights_file::shared(bytes)
        .and_then(|network| fit::check_fit(&network.scope, game).map(|()| network));
    let network = network.map_err(|error| error.within(quote(source)))?;
    if let Some(learned) = fit::difference(&network.scope, game) {
        let weights = quote(source);
        work.note(format!(
            "the weights {weights} were learned {learned}; `sim train` learns some for this game"
        ));
    }
    let inputs = Arc::new(Inputs::new(&network.scope, game));
    let name = format!("{source}@{:08x}", weights_file::fingerprint(bytes));
    Ok(NamedEvaluator {
        evaluator: Arc::new(Learned { network, inputs, kernel: work.kernel }),
        name,
    })
}
