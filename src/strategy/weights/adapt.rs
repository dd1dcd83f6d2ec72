//! `eval=adapt`: weights that are learned for exactly one game, and kept in the cache.
//!
//! A released `adapt@CHECKSUM` must find the same weights in every later release. So nothing here
//! may change what is learned, and later built-in weights are no starts.

use super::NamedWeights;
use super::built_in::{RELEASE_0_1, RELEASE_0_2};
use crate::error::{Result, bad_input};
use crate::eval::learning::{Recipe, Training};
use crate::eval::scope::Scope;
use crate::eval::{fit, weights_file};
use crate::game::{Game, Rules};
use crate::system::{Phase, Work, cache, files};

pub(crate) const ADAPT: &str = "adapt";

/// The games times their players, as a game takes longer with more.
const SEATS: u64 = 800_000;

/// Games share their weights if they differ only by a turn of the board, or in the limit of rolls,
/// which self-play lacks.
fn scope(game: &Game) -> Scope {
    let rules = Rules { max_rolls: Rules::default().max_rolls, ..game.rules().clone() };
    let on_board = game.board().arms;
    let turned = (0..on_board).map(|turn| {
        let mut arms: Vec<_> = game.arms().iter().map(|arm| (arm + turn) % on_board).collect();
        arms.sort_unstable();
        arms
    });
    Scope { rules, team_size: game.team_size(), tables: Vec::from_iter(turned.min()) }
}

/// Not yet begun.
pub(crate) fn training(game: &Game) -> Result<Training> {
    let games = SEATS / game.arms().len() as u64;
    let recipe = Recipe { games, hidden: 128, lambda: 0.8, rate: 0.02, exploration: 0.05, seed: 1 };
    let starts =
        RELEASE_0_2.iter().chain(RELEASE_0_1).map(|it| it.load()).collect::<Result<Vec<_>>>()?;
    let on_track =
        starts.iter().filter(|it| fit::have_same_track(&it.network.scope.rules, game.rules()));
    let nearest = on_track.min_by_key(|it| fit::distance(&it.network.scope, game));
    Ok(Training::new(&scope(game), recipe, nearest.map(|it| (&*it.name, &*it.network))))
}

/// From the cache, where they are first learned and saved if need be.
pub(in crate::strategy) fn weights(game: &Game, work: &Work) -> Result<NamedWeights> {
    let Scope { rules, team_size, tables } = scope(game);
    let identity = crc32fast::hash(format!("{rules} {tables:?} {team_size}").as_bytes());
    let path = cache::folder()?.join(format!("{ADAPT}-{}-{identity:08x}.weights", rules.preset));
    work.reads(&path);
    if !path.is_file() {
        files::check_writable(&path)?;
        work.note(format!("learning weights for `{rules}` on arms {:?}. They are saved, so that is done only once", game.arms()));
        let mut training = training(game)?;
        training.run(Phase::Learning, work, |_| Ok(()))?;
        files::write_whole(&path, &training.weights())?;
    }
    let bytes = files::read_bytes(&path, weights_file::MAX_MEGABYTES)?;
    let cached = NamedWeights::new(ADAPT, &bytes)
        .ok()
        .filter(|it| it.network.scope == scope(game) && !weights_file::is_partial(&path));
    cached.ok_or_else(|| {
        bad_input!(
            "`{}` is damaged, or for another game: delete it, and it is learned again",
            path.display()
        )
    })
}
