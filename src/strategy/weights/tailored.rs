//! `eval=quick` and `eval=adapt`: weights that are learned for exactly one game, and kept in the cache.
//!
//! A released `quick@CHECKSUM` or `adapt@CHECKSUM` must find the same weights in every later release. So
//! nothing here may change what is learned, and later built-in weights are no starts.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::{BuiltIn, NamedWeights};
use crate::error::{Result, bad_input, ensure};
use crate::eval::learning::{Recipe, Training, quick};
use crate::eval::scope::Scope;
use crate::eval::{fit, weights_file};
use crate::game::Game;
use crate::store::cache::Cached;
use crate::store::files;
use crate::strategy::Defaults;
use crate::system::Work;

/// The games of `adapt` times their players, as a game takes longer with more.
const ADAPT_SEATS: u64 = 800_000;
/// Weights that the cache could not take, by their file's name. One job asks for them many times.
static UNSAVED: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());

/// A way to learn weights for the game at hand.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tailored {
    /// It takes seconds, and is what `auto` falls back on.
    Quick,
    /// It takes minutes, and is a little stronger.
    Adapt,
}

impl Tailored {
    pub const ALL: [Self; 2] = [Self::Quick, Self::Adapt];

    pub fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Adapt => "adapt",
        }
    }

    /// From the cache, where they are first learned and saved if need be.
    pub fn weights(self, game: &Game, work: &Work) -> Result<NamedWeights> {
        let lesson = Lesson { method: self, scope: self.scope(game), game, work };
        let unsaved = || UNSAVED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = unsaved().get(&lesson.file_name()) {
            return NamedWeights::new(self.name(), bytes);
        }
        let (bytes, is_saved) = lesson.fetch(work)?;
        let weights = NamedWeights::new(self.name(), &bytes);
        if !is_saved {
            unsaved().insert(lesson.file_name(), bytes);
        }
        weights
    }

    /// Games with the same scope share their weights.
    fn scope(self, game: &Game) -> Scope {
        let scope = Scope::turned(game);
        match self {
            Self::Quick => Scope { rules: scope.rules.in_effect(scope.team_size), ..scope },
            Self::Adapt => scope,
        }
    }
}

/// The training of `adapt`, before its first game.
pub(crate) fn adapt_training(game: &Game) -> Result<Training> {
    let games = ADAPT_SEATS / game.arms().len() as u64;
    let recipe = Recipe { games, hidden: 128, lambda: 0.8, rate: 0.02, exploration: 0.05, seed: 1 };
    let on_track = BuiltIn::of_release(Defaults::V0_2)
        .filter(|(_, it)| fit::have_same_track(&it.rules, game.rules()));
    let nearest = on_track.min_by_key(|(_, scope)| fit::distance(scope, game));
    let start = nearest.map(|(weights, _)| weights.load()).transpose()?;
    Ok(Training::new(&Scope::turned(game), recipe, start.as_ref().map(NamedWeights::as_start)))
}

/// The built-in weights that `quick` learns from: those for the same teams and as many players, whose
/// rules and table differ least. Their track may differ too.
fn quick_start(game: &Game) -> Result<NamedWeights> {
    let distance = |scope: &Scope| {
        let has_as_many = scope.tables.iter().any(|arms| arms.len() == game.arms().len());
        let switches = scope.rules.in_effect(scope.team_size).switches_unlike(game.rules());
        // These two change the play more than others do, and weights for many tables know each less well.
        let penalties = [
            fit::differs_in_hops(scope, game),
            fit::differs_in_centre(scope, game),
            !fit::has_like_table(scope, game),
            scope.tables.len() > 1,
        ];
        let penalty = penalties.into_iter().filter(|&applies| applies).count();
        (scope.team_size != game.team_size(), !has_as_many, switches + penalty)
    };
    let nearest = BuiltIn::of_release(Defaults::V0_3).min_by_key(|(_, scope)| distance(scope));
    nearest.ok_or_else(|| bad_input!("there are no built-in weights to learn from"))?.0.load()
}

/// One method at one game, as a file of the cache.
struct Lesson<'a> {
    method: Tailored,
    scope: Scope,
    game: &'a Game,
    work: &'a Work,
}

impl Cached for Lesson<'_> {
    type Content = Vec<u8>;

    fn file_name(&self) -> String {
        let Scope { rules, team_size, tables } = &self.scope;
        let identity = crc32fast::hash(format!("{rules} {tables:?} {team_size}").as_bytes());
        format!("{}-{}-{identity:08x}.weights", self.method.name(), rules.preset)
    }

    fn load(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = files::read_bytes(path, weights_file::MAX_MEGABYTES)?;
        let is_same_game = weights_file::shared(&bytes)?.scope == self.scope;
        ensure!(is_same_game && !weights_file::is_partial(path), "they are other weights");
        Ok(bytes)
    }

    fn make(&self) -> Result<Vec<u8>> {
        let Self { method, scope, game, work } = self;
        work.note(format!(
            "learning weights for `{}` on arms {:?}. They are saved, so that is done only once",
            game.rules(),
            game.arms()
        ));
        let training = match method {
            Tailored::Quick => {
                // The start must not depend on how the game is spelt or turned.
                let start = quick_start(&scope.games()?[0])?;
                quick::learn(scope, start.as_start(), work)?
            }
            Tailored::Adapt => {
                let mut training = adapt_training(game)?;
                training.run(work)?;
                training
            }
        };
        Ok(training.weights())
    }

    fn save(&self, bytes: &Vec<u8>, path: &Path) -> Result<()> {
        files::write_whole(path, bytes)
    }
}
