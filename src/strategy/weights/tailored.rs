//! `eval=quick` and `eval=adapt`: weights that are learned for exactly one game, and kept in the cache.
//!
//! A released `quick@CHECKSUM` or `adapt@CHECKSUM` must find the same weights in every later release. So
//! nothing here may change what is learned, and later built-in weights are no starts.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::{BuiltIn, NamedWeights};
use crate::error::{Result, bad_input, ensure};
use crate::eval::learning::{Recipe, Training, quick};
use crate::eval::network::Network;
use crate::eval::scope::Scope;
use crate::eval::{fit, weights_file};
use crate::game::Game;
use crate::store::cache::Cached;
use crate::store::files;
use crate::strategy::Defaults;
use crate::strategy::doubt::USUAL_DOUBT;
use crate::system::{Timer, Work};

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
        if lesson.is_to_be_put_off(work) {
            return lesson.put_off();
        }
        let (bytes, is_saved) = lesson.fetch(work)?;
        let weights = NamedWeights::new(self.name(), &bytes);
        if !is_saved {
            unsaved().insert(lesson.file_name(), bytes);
        }
        weights
    }

    /// The training before its first game.
    fn begin(self, scope: &Scope, game: &Game) -> Result<Training> {
        match self {
            // The start must not depend on how the game is spelt or turned.
            Self::Quick => Ok(quick::begin(scope, quick_start(&scope.games()?[0])?.as_start())),
            Self::Adapt => adapt_training(game),
        }
    }

    fn learn(self, training: &mut Training, share: f64, work: &Work) -> Result<()> {
        match self {
            Self::Quick => quick::learn(training, share, work),
            Self::Adapt => training.run(share, work),
        }
    }

    /// Times a small share of the training, and keeps nothing of it.
    fn timer(self, game: &Game) -> Timer {
        let game = game.clone();
        let share = if self == Self::Quick { 0.02 } else { 0.002 };
        Box::new(move |work| {
            let mut training = self.begin(&self.scope(&game), &game)?;
            let mut silent = work.clone();
            silent.observer = None;
            let began = Instant::now();
            self.learn(&mut training, share, &silent)?;
            Ok(began.elapsed().div_f64(share))
        })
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
/// rules and table differ least. Their track may differ too. They learned by the same method, without a
/// teacher.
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
    let self_taught = BuiltIn::of_release(Defaults::V0_3).filter(|(it, _)| !it.had_teacher);
    let nearest = self_taught.min_by_key(|(_, scope)| distance(scope));
    nearest.ok_or_else(|| bad_input!("there are no built-in weights to learn from"))?.0.load()
}

/// One method at one game, as a file of the cache.
struct Lesson<'a> {
    method: Tailored,
    scope: Scope,
    game: &'a Game,
    work: &'a Work,
}

impl Lesson<'_> {
    /// Returns a stand-in: the weights that the training begins with. Their name has no checksum.
    fn put_off(&self) -> Result<NamedWeights> {
        // The cells of an experiment ask for the same one many times in a row.
        static LATEST: Mutex<Option<(String, Arc<Network>)>> = Mutex::new(None);
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let Self { method, scope, game, work } = self;
        let file_name = self.file_name();
        work.put_off(file_name.clone(), method.timer(game));
        let kept = latest().clone().filter(|(name, _)| *name == file_name);
        let network = match kept {
            Some((_, network)) => network,
            None => Arc::new(method.begin(scope, game)?.network),
        };
        *latest() = Some((file_name, network.clone()));
        let name = method.name().to_owned();
        Ok(NamedWeights { source: name.clone(), name, network, doubt: USUAL_DOUBT })
    }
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
        let mut training = method.begin(scope, game)?;
        method.learn(&mut training, 1.0, work)?;
        Ok(training.weights())
    }

    fn save(&self, bytes: &Vec<u8>, path: &Path) -> Result<()> {
        files::write_whole(path, bytes)
    }
}
