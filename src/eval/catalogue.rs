//! Finds the evaluator that a name stands for: `auto`, `race`, built-in weights, or a file.

use std::path::Path;
use std::sync::Arc;

use super::inputs::{Inputs, Scope};
use super::network::{Learned, Network};
use super::race::Race;
use super::{Evaluator, weights_file};
use crate::cpu::Kernel;
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::files;
use crate::game::{Game, Hop, Rules};

pub(crate) const AUTO: &str = "auto";
const RACE: &str = "race";

/// The most specialised first.
const BUILT_IN: [(&str, &[u8]); 4] = [
    ("duel", include_bytes!("../../weights/duel.weights")),
    ("crowd", include_bytes!("../../weights/crowd.weights")),
    ("partners", include_bytes!("../../weights/partners.weights")),
    ("teams", include_bytes!("../../weights/teams.weights")),
];

/// An evaluator at work on one game.
#[derive(Clone)]
pub(crate) struct Chosen {
    pub evaluator: Arc<dyn Evaluator>,
    /// Chooses the same evaluator again, or fails: weights carry their fingerprint after an `@`.
    pub name: String,
    /// What to tell the user if it was not made for this game.
    pub note: Option<String>,
}

pub(crate) fn choose(name: &str, game: &Game, kernel: Kernel) -> Result<Chosen> {
    let is_fingerprint =
        |text: &str| text.len() == 8 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let (source, wanted) = match name.rsplit_once('@') {
        Some((source, fingerprint)) if is_fingerprint(fingerprint) => (source, Some(fingerprint)),
        _ => (name, None),
    };
    let word = source.to_ascii_lowercase();
    let chosen = match BUILT_IN.iter().find(|(built_in, _)| *built_in == word) {
        Some((built_in, bytes)) => from_weights(built_in, bytes, game, kernel)?,
        None if word == AUTO => best_fitting(game, kernel),
        None if word == RACE => race(game, None),
        None if source.contains(['.', '/', '\\']) || Path::new(source).exists() => from_weights(
            source,
            &files::read_bytes(Path::new(source), weights_file::MOST_MEGABYTES)?,
            game,
            kernel,
        )?,
        None => {
            let known = [AUTO, RACE]
                .into_iter()
                .chain(BUILT_IN.map(|(name, _)| name))
                .chain(["a weights file"]);
            return Err(Error::unknown("evaluator", source, known));
        }
    };
    if let Some(wanted) = wanted {
        ensure!(
            chosen.name.ends_with(&wanted.to_ascii_lowercase()),
            "{} asks for other weights than {}: drop `@{wanted}` to use these",
            quote(name),
            quote(&chosen.name)
        );
    }
    Ok(chosen)
}

fn race(game: &Game, note: Option<String>) -> Chosen {
    Chosen { evaluator: Arc::new(Race::new(game)), name: RACE.to_owned(), note }
}

fn best_fitting(game: &Game, kernel: Kernel) -> Chosen {
    // The built-in weights steer for the stars, which without hops is worse than knowing nothing.
    let candidates = if game.rules().hop == Hop::Off { &[][..] } else { &BUILT_IN };
    let fitting =
        candidates.iter().find_map(|(name, bytes)| from_weights(name, bytes, game, kernel).ok());
    fitting.unwrap_or_else(|| {
        let rules = game.rules();
        race(
            game,
            Some(format!(
                "no built-in weights fit `{rules}`, so `{RACE}` evaluates; `sim train` learns some"
            )),
        )
    })
}

fn from_weights(source: &str, bytes: &[u8], game: &Game, kernel: Kernel) -> Result<Chosen> {
    let network = weights_file::decode(bytes).and_then(|network| check_fit(network, game));
    let network = network.map_err(|error| error.within(quote(source)))?;
    let note = difference(&network.scope, game).map(|learned| {
        format!(
            "the weights {} were learned {learned}; `sim train` learns some for this game",
            quote(source)
        )
    });
    let inputs = Arc::new(Inputs::new(&network.scope, game));
    let name = format!("{source}@{:08x}", weights_file::fingerprint(bytes));
    Ok(Chosen {
        evaluator: Arc::new(Learned { network: Arc::new(network), inputs, kernel }),
        name,
        note,
    })
}

fn check_fit(network: Network, game: &Game) -> Result<Network> {
    let (scope, rules) = (&network.scope, game.rules());
    let track = |rules: &Rules| (rules.arms, rules.arm_holes, rules.first_star, rules.gap);
    let table = Scope { tables: vec![game.arms().to_vec()], ..scope.clone() };
    let misfit = if track(&scope.rules) != track(rules) || scope.rules.marbles < rules.marbles {
        format!("on the board of `{}`, not of `{rules}`", scope.rules)
    } else if scope.team_size != game.team_size() {
        format!("with a team size of {}, not {}", scope.team_size, game.team_size())
    } else if !table.distances().iter().all(|distance| scope.distances().contains(distance)) {
        format!("on arms {:?}, not {:?}", scope.tables, game.arms())
    } else {
        return Ok(network);
    };
    Err(bad_input!("the weights were learned {misfit}: use `{AUTO}`, or `sim train`"))
}

/// How the weights' training differs from the game, if it does.
fn difference(scope: &Scope, game: &Game) -> Option<String> {
    let rules = game.rules();
    let is_turned = |arms: &Vec<usize>, turn: usize| {
        arms.len() == game.arms().len()
            && arms.iter().all(|arm| game.arms().contains(&((arm + turn) % game.board().arms)))
    };
    if *rules != (Rules { preset: rules.preset, max_rolls: rules.max_rolls, ..scope.rules.clone() })
    {
        Some(format!("under `{}`, not `{rules}`", scope.rules))
    } else if !scope
        .tables
        .iter()
        .any(|arms| (0..game.board().arms).any(|turn| is_turned(arms, turn)))
    {
        Some(format!("on other arms than {:?}", game.arms()))
    } else {
        None
    }
}
