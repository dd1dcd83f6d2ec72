//! One table in memory for all the threads and bots that play a game.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Table, Watch};
use crate::error::Result;
use crate::game::Game;

/// Only the latest is kept: an experiment may go through many games, and a table is large.
static LATEST: Mutex<Option<Arc<Table>>> = Mutex::new(None);

/// Follows solving that a bot sets off, which no caller could pass a [`Watch`] to.
pub(crate) static SHARED_WATCH: OnceLock<Watch<'static>> = OnceLock::new();

impl Table {
    /// The game's table from the cache folder, solved and saved first if need be. Callers that ask for
    /// the same game share one copy.
    pub fn shared(game: &Game) -> Result<Arc<Self>> {
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |table: &Arc<Self>| {
            table.game.rules() == game.rules() && table.game.arms() == game.arms()
        };
        let table = match latest.take().filter(is_same) {
            Some(table) => table,
            None => {
                let watch = SHARED_WATCH.get().copied().unwrap_or_default();
                Arc::new(Self::load_or_solve(game, None, watch)?)
            }
        };
        Ok(latest.insert(table).clone())
    }
}
