//! Solving a game once, and finding its table again.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::layout::Layout;
use super::{Table, file, layout};
use crate::error::Result;
use crate::game::Game;
use crate::store::cache::Cached;
use crate::store::files;
use crate::system::{Phase, Work};

/// Solving takes about this much CPU time for each chance in the table, on a server of 2025.
const TIME_PER_SLOT: Duration = Duration::from_nanos(3000);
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
        Self::check_size(game)?;
        let solution = Solution { game, work };
        if solution.is_to_be_put_off(work) {
            return solution.put_off().map(Arc::new);
        }
        let table = Arc::new(Self::load_or_solve(game, None, work)?);
        Ok(latest().insert(table).clone())
    }

    /// Loads the game's table, or solves the game and saves it, if there is no such file yet.
    ///
    /// With no `path` the file is in the cache. A named file that is damaged or for another game is an
    /// error, and stays.
    pub(crate) fn load_or_solve(game: &Game, path: Option<&Path>, work: &Work) -> Result<Self> {
        // A game that is too large is refused before any folder is made.
        Self::check_size(game)?;
        let solution = Solution { game, work };
        let Some(path) = path else { return Ok(solution.fetch(work)?.0) };
        work.reads(path);
        if path.is_file() {
            return solution.load(path);
        }
        files::check_writable(path)?;
        let table = solution.make()?;
        table.save(path)?;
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

/// The table of one game, as a file.
struct Solution<'a> {
    game: &'a Game,
    work: &'a Work,
}

impl Solution<'_> {
    /// Returns a stand-in, in which all chances are 0.
    fn put_off(&self) -> Result<Table> {
        let game = self.game.clone();
        let layout = Layout::new(&game)?;
        let slots = layout.slots();
        let timer = move |work: &Work| {
            let threads = work.threads.min(Work::cores());
            Ok(TIME_PER_SLOT.mul_f64(slots as f64 / threads as f64))
        };
        self.work.put_off(self.file_name(), Box::new(timer));
        Ok(Table { game, layout, chances: vec![0; slots] })
    }
}

impl Cached for Solution<'_> {
    type Content = Table;

    fn file_name(&self) -> String {
        file::file_name(self.game)
    }

    fn load(&self, path: &Path) -> Result<Table> {
        let _reading = self.work.busy(Phase::Reading);
        Table::load(self.game, path)
    }

    fn make(&self) -> Result<Table> {
        self.work.note("solving this game. Its table is saved, so that is done only once");
        self.work.thread_pool()?.install(|| Table::solve_for(self.game, self.work))
    }

    fn save(&self, table: &Table, path: &Path) -> Result<()> {
        table.save(path)
    }
}
