//! The weights that are part of the program, and which of them suit a game best.

use super::{NamedWeights, full_name};
use crate::error::Result;
use crate::eval::{fit, weights_file};
use crate::game::Game;
use crate::system::Work;

pub(super) struct BuiltIn {
    name: &'static str,
    bytes: &'static [u8],
}

macro_rules! built_in {
    ($name:literal, $file:literal) => {
        BuiltIn {
            name: $name,
            bytes: include_bytes!(concat!("../../../weights/", $file, ".weights")),
        }
    };
}

/// Each release's, the latest first, and of those the most specialised first. None may ever go: a
/// spec that names them by their checksum must play the same games.
pub(super) const RELEASES: [&[BuiltIn]; 1] = [&[
    built_in!("duel", "duel"),
    built_in!("crowd", "crowd"),
    built_in!("partners", "partners"),
    built_in!("teams", "teams"),
]];

impl BuiltIn {
    pub fn load(&self) -> Result<NamedWeights> {
        NamedWeights::new(self.name, self.bytes)
    }

    fn full_name(&self) -> String {
        full_name(self.name, self.bytes)
    }

    fn is_stored(&self, work: &Work) -> bool {
        work.stored_evaluators.as_ref().is_some_and(|names| names.contains(&self.full_name()))
    }
}

fn all() -> impl Iterator<Item = &'static BuiltIn> + Clone {
    RELEASES.into_iter().flatten()
}

pub(in crate::strategy) fn names<'a>() -> impl Iterator<Item = &'a str> {
    RELEASES[0].iter().map(|weights| weights.name)
}

/// Those with this checksum, or else those that stored work names, or else the latest.
pub(super) fn named(name: &str, checksum: Option<u32>, work: &Work) -> Option<&'static BuiltIn> {
    let rank = |it: &&BuiltIn| {
        (Some(weights_file::fingerprint(it.bytes)) != checksum, !it.is_stored(work))
    };
    all().filter(|it| it.name.eq_ignore_ascii_case(name.trim())).min_by_key(rank)
}

/// The full names of all that each release had, the latest first.
pub(in crate::strategy) fn by_release() -> impl Iterator<Item = Vec<String>> {
    (0..RELEASES.len())
        .map(|since| RELEASES[since..].iter().copied().flatten().map(BuiltIn::full_name).collect())
}

/// Of those that can judge the game well enough, the ones learned for the most similar game.
pub(in crate::strategy) fn best_fitting(
    game: &Game,
    only_stored: Option<&Work>,
) -> Option<NamedWeights> {
    let candidates = all().filter(|it| only_stored.is_none_or(|work| it.is_stored(work)));
    let scored = candidates.filter_map(|it| {
        let scope = weights_file::scope(it.bytes).ok()?;
        (fit::check_fit(&scope, game).is_ok() && fit::is_helpful(&scope, game))
            .then(|| (fit::distance(&scope, game), it))
    });
    scored.min_by_key(|(distance, _)| *distance)?.1.load().ok()
}
