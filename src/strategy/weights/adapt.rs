//! `eval=adapt`: weights that are learned for exactly one game, and kept in the cache.
//!
//! A released `adapt@CHECKSUM` must find the same weights in every later release. So nothing here
//! may change what is learned, and later built-in weights are no starts.

use super::NamedWeights;
use super::built_in::RELEASES;
use crate::error::Result;
use crate::eval::learning::{Recipe, Training};
use crate::eval::scope::Scope;
use crate::eval::{fit, weights_file};
use crate::game::Game;
use crate::system::{Work, cache, files};

pub(crate) const ADAPT: &str = "adapt";

const RECIPE: Recipe =
    Recipe { games: 400_000, hidden: 128, lambda: 0.7, rate: 0.02, exploration: 0.05, seed: 1 };

/// Not yet begun.
pub(crate) fn training(game: &Game) -> Result<Training> {
    let starts = RELEASES[0].iter().map(|it| it.load()).collect::<Result<Vec<_>>>()?;
    let on_track =
        starts.iter().filter(|it| fit::have_same_track(&it.network.scope.rules, game.rules()));
    let nearest = on_track.min_by_key(|it| fit::distance(&it.network.scope, game));
    Ok(Training::new(&Scope::of(game), RECIPE, nearest.map(|it| (&*it.name, &*it.network))))
}

/// From the cache, where they are first learned and saved if need be.
pub(in crate::strategy) fn weights(game: &Game, work: &Work) -> Result<NamedWeights> {
    let scope = Scope::of(game);
    let identity = format!("{} {:?} {}", scope.rules, scope.tables, scope.team_size);
    let path = cache::folder()?
        .join(format!("adapt-{:08x}.weights", crc32fast::hash(identity.as_bytes())));
    work.reads(&path);
    if !path.is_file() {
        files::check_writable(&path)?;
        let mut training = training(game)?;
        training.run(work, |_| Ok(()))?;
        files::write_whole(&path, &training.weights())?;
    }
    NamedWeights::new(ADAPT, &files::read_bytes(&path, weights_file::MAX_MEGABYTES)?)
}
