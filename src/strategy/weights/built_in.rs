//! The weights that are part of the program, and which of them `auto` takes.

use super::NamedWeights;
use crate::error::Result;
use crate::eval::scope::Scope;
use crate::eval::{fit, weights_file};
use crate::game::{Game, Hop, Rules};
use crate::strategy::Defaults;

pub(crate) struct BuiltIn {
    name: &'static str,
    /// The release that added them.
    since: Defaults,
    bytes: &'static [u8],
    /// Whether they were distilled from a teacher, and not learned by self-play alone.
    pub(super) had_teacher: bool,
    /// With this `doubt` and its default budget, `mcts` is as strong as it was with their forerunners.
    pub doubt: Option<f64>,
}

macro_rules! built_in {
    ($name:literal, $since:ident, $file:literal, taught, doubt = $doubt:literal) => {
        BuiltIn { had_teacher: true, doubt: Some($doubt), ..built_in!($name, $since, $file) }
    };
    ($name:literal, $since:ident, $file:literal) => {
        BuiltIn {
            name: $name,
            since: Defaults::$since,
            bytes: include_bytes!(concat!("../../../weights/", $file, ".weights")),
            had_teacher: false,
            doubt: None,
        }
    };
}

/// The latest come first. None may ever go: a spec that names them by their checksum must play the
/// same games.
static ALL: [BuiltIn; 18] = [
    built_in!("duel", V0_3, "duel-2", taught, doubt = 0.0002),
    built_in!("four", V0_3, "four-2", taught, doubt = 0.0006),
    built_in!("neighbours", V0_3, "neighbours"),
    built_in!("near", V0_3, "near"),
    built_in!("three", V0_3, "three"),
    built_in!("three-pairs", V0_3, "three-pairs"),
    built_in!("maedn-duel", V0_3, "maedn-duel"),
    built_in!("wahoo-duel", V0_3, "wahoo-duel"),
    built_in!("four", V0_2, "four"),
    built_in!("pairs", V0_2, "pairs"),
    built_in!("teams", V0_2, "teams-2"),
    built_in!("hasbro", V0_2, "hasbro"),
    built_in!("maedn", V0_2, "maedn"),
    built_in!("wahoo", V0_2, "wahoo"),
    built_in!("duel", V0_1, "duel"),
    built_in!("crowd", V0_1, "crowd"),
    built_in!("partners", V0_1, "partners"),
    built_in!("teams", V0_1, "teams"),
];

impl BuiltIn {
    pub fn load(&self) -> Result<NamedWeights> {
        let weights = NamedWeights::new(self.name, self.bytes)?;
        Ok(NamedWeights { doubt: self.doubt.unwrap_or(weights.doubt), ..weights })
    }

    /// Those that a release had, each with what it was learned for.
    pub(super) fn of_release(release: Defaults) -> impl Iterator<Item = (&'static Self, Scope)> {
        let known = ALL.iter().filter(move |it| it.since <= release);
        known.filter_map(|it| Some((it, weights_file::scope(it.bytes).ok()?)))
    }

    /// Those with this checksum, or else the latest that the release had under this name.
    pub fn named(name: &str, checksum: Option<u32>, release: Defaults) -> Option<&'static Self> {
        let namesakes = ALL.iter().filter(|it| it.name.eq_ignore_ascii_case(name.trim()));
        namesakes.min_by_key(|it| (Some(it.checksum()) != checksum, it.since > release))
    }

    pub fn checksum(&self) -> u32 {
        weights_file::fingerprint(self.bytes)
    }

    pub fn serves(&self, game: &Game) -> bool {
        weights_file::scope(self.bytes).is_ok_and(|scope| serves(&scope, game))
    }

    /// What `auto` takes under these defaults, if it takes built-in weights.
    pub fn for_auto(game: &Game, release: Defaults) -> Option<&'static Self> {
        let mut usable =
            Self::of_release(release).filter(|(_, scope)| fit::check_fit(scope, game).is_ok());
        let found = match release {
            Defaults::V0_1 => usable.next().filter(|_| game.rules().hop != Hop::Off),
            Defaults::V0_2 => usable
                .filter(|(_, scope)| !fit::differs_in_hops(scope, game))
                .min_by_key(|(_, it)| (fit::differs_in_centre(it, game), fit::distance(it, game))),
            Defaults::V0_3 => usable.find(|(weights, scope)| match weights.had_teacher {
                // They fit their own game so closely that their forerunners judge fewer marbles better.
                true => fit::is_learned_for(scope, game),
                false => serves(scope, game),
            }),
        };
        found.map(|(weights, _)| weights)
    }
}

/// Whether weights were learned for this game, or have been measured to play it as well. That is so for
/// the default duel with fewer marbles.
pub(crate) fn serves(scope: &Scope, game: &Game) -> bool {
    let is_default_duel = Game::new(&Rules::czech(), 2, 1).is_ok_and(|it| *scope == Scope::of(&it));
    let marbles = if is_default_duel { game.rules().marbles } else { scope.rules.marbles };
    let rules = Rules { marbles, ..scope.rules.clone() };
    fit::is_learned_for(&Scope { rules, ..scope.clone() }, game)
}

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    let is_latest = |&(index, weights): &(usize, &BuiltIn)| {
        ALL[..index].iter().all(|later| later.name != weights.name)
    };
    ALL.iter().enumerate().filter(is_latest).map(|(_, weights)| weights.name)
}
