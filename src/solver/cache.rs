//! Solving a game once, and finding its table again.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Table, file, layout};
use crate::error::Result;
use crate::game::Game;
use crate::system::{Phase, Work, cache, files};

/// Only the latest is kept: an experiment may go through many games, and a table is large.
static LATEST: Mutex<Option<Arc<Table>>> = Mutex::new(None);

impl Table {
    /// The game's table from the cache folder, solved and saved first if need be. Callers that ask for
    /// the same game share one copy.
    ///
    /// A bot should ask [`Setup::table`](crate::strategy::Setup::table), which can be cancelled.
    pub fn shared(game: &Game) -> Result<Arc<Self>> {
        Self::shared_for(game, &Work::default())
    }

    pub(crate) fn shared_for(game: &Game, work: &Work) -> Result<Arc<Self>> {
        // Never held while solving: another job, or the child of a fork, would hang on it.
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |table: &mut Arc<Self>| {
            table.game.rules() == game.rules() && table.game.arms() == game.arms()
        };
        latest().take_if(|table| !is_same(table));
        if let Some(table) = latest().clone().take_if(is_same) {
            return Ok(table);
        }
        let table = Arc::new(Self::load_or_solve(game, None, work)?);
        Ok(latest().insert(table).clone())
    }

    /// Loads the game's table, or solves the game and saves it, if there is no such file yet.
    ///
    /// With no `path` the file is in the folder that `AGGRAVATION_CACHE` names, or else in the
    /// user's cache folder. A file that is damaged or for another game is an error, and stays.
    pub(crate) fn load_or_solve(game: &Game, path: Option<&Path>, work: &Work) -> Result<Self> {
        // A game that is too large is refused before any folder is made.
        Self::check_size(game)?;
        let path = match path {
            Some(path) => path.to_owned(),
            None => cache::folder()?.join(file::file_name(game)),
        };
        work.reads(&path);
        if path.is_file() {
            let _reading = work.busy(Phase::Reading);
            return Self::load(game, &path);
        }
        files::check_writable(&path)?;
        work.note("solving this game. Its table is saved, so that is done only once");
        let table = work.thread_pool()?.install(|| Self::solve_for(game, work))?;
        table.save(&path)?;
        Ok(table)
    }

    /// Refuses a game that is too large to solve.
    pub(crate) fn check_size(game: &Game) -> Result<()> {
        layout::check_size(game)
    }

    /// Whether one file holds the chances of these two-player games.
    pub(crate) fn serves_both(game: &Game, other: &Game) -> bool {
        file::identity(game.rules(), game.arms()) == file::identity(other.rules(), other.arms())
    }
}
