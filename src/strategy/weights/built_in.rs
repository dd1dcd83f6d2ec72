//! The weights that are part of the program, and which of them suit a game best.

use std::path::Path;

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

// None may ever go: a spec that names them by their checksum must play the same games.
pub(super) const RELEASE_0_2: &[BuiltIn] = &[
    built_in!("four", "four"),
    built_in!("pairs", "pairs"),
    built_in!("teams", "teams-2"),
    built_in!("hasbro", "hasbro"),
    built_in!("maedn", "maedn"),
    built_in!("wahoo", "wahoo"),
];
pub(super) const RELEASE_0_1: &[BuiltIn] = &[
    built_in!("duel", "duel"),
    built_in!("crowd", "crowd"),
    built_in!("partners", "partners"),
    built_in!("teams", "teams"),
];

/// The latest first.
const RELEASES: [&[BuiltIn]; 2] = [RELEASE_0_2, RELEASE_0_1];

impl BuiltIn {
    pub fn load(&self) -> Result<NamedWeights> {
        NamedWeights::new(self.name, self.bytes)
    }

    fn full_name(&self) -> String {
        full_name(self.name, self.bytes)
    }

    fn is_among(&self, names: &[String]) -> bool {
        names.contains(&self.full_name())
    }
}

fn all() -> impl Iterator<Item = &'static BuiltIn> + Clone {
    RELEASES.into_iter().flatten()
}

pub(in crate::strategy) fn names<'a>() -> impl Iterator<Item = &'a str> {
    let is_latest =
        |&(index, weights): &(usize, &BuiltIn)| all().take(index).all(|it| it.name != weights.name);
    all().enumerate().filter(is_latest).map(|(_, weights)| weights.name)
}

/// Those with this checksum, or else those that stored work names, or else the latest. None if a
/// file of weights has a name that release 0.1.0 lacked: commands that named it must keep finding it.
pub(super) fn named(name: &str, checksum: Option<u32>, work: &Work) -> Option<&'static BuiltIn> {
    let has_name = |it: &&BuiltIn| it.name.eq_ignore_ascii_case(name.trim());
    let is_asked_for = |it: &&BuiltIn| Some(weights_file::fingerprint(it.bytes)) == checksum;
    let is_hidden =
        !RELEASE_0_1.iter().any(|it| has_name(&it)) && weights_file::is_at(Path::new(name));
    let stored = work.stored_evaluators.as_deref().unwrap_or_default();
    let found = all().filter(has_name).min_by_key(|it| (!is_asked_for(it), !it.is_among(stored)));
    found.filter(|it| !is_hidden || is_asked_for(it))
}

/// The full names of all that each release had, the latest first.
pub(in crate::strategy) fn by_release() -> impl Iterator<Item = Vec<String>> {
    (0..RELEASES.len())
        .map(|since| RELEASES[since..].iter().copied().flatten().map(BuiltIn::full_name).collect())
}

/// Of those that can judge the game well enough, the ones learned for the most similar game.
pub(in crate::strategy) fn best_fitting(
    game: &Game,
    only: Option<&[String]>,
) -> Option<NamedWeights> {
    let candidates = all().filter(|it| only.is_none_or(|names| it.is_among(names)));
    let scored = candidates.filter_map(|it| {
        let scope = weights_file::scope(it.bytes).ok()?;
        (fit::check_fit(&scope, game).is_ok() && fit::is_helpful(&scope, game))
            .then(|| ((fit::differs_in_centre(&scope, game), fit::distance(&scope, game)), it))
    });
    scored.min_by_key(|(distance, _)| *distance)?.1.load().ok()
}
