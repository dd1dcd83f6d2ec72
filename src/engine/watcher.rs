//! Who is shown each ply of the games.

use super::Ply;

/// It sees one game after another, each whole, but the games come in any order.
pub(crate) trait Watcher {
    fn see(&mut self, ply: Ply);

    /// The plies since the last end were of the game with this place among the outcomes.
    fn end(&mut self, index: usize);
}

/// Keeps the plies that had a choice.
#[derive(Default)]
pub(crate) struct Decisions {
    by_game: Vec<Vec<Ply>>,
    current: Vec<Ply>,
}

impl Decisions {
    pub fn by_game(self) -> Vec<Vec<Ply>> {
        self.by_game
    }
}

impl Watcher for Decisions {
    fn see(&mut self, ply: Ply) {
        self.current.extend((ply.choices > 1).then_some(ply));
    }

    fn end(&mut self, index: usize) {
        self.by_game.resize(self.by_game.len().max(index + 1), Vec::new());
        self.by_game[index] = std::mem::take(&mut self.current);
    }
}

/// All of them.
impl Watcher for Vec<&mut dyn Watcher> {
    fn see(&mut self, ply: Ply) {
        self.iter_mut().for_each(|watcher| watcher.see(ply));
    }

    fn end(&mut self, index: usize) {
        self.iter_mut().for_each(|watcher| watcher.end(index));
    }
}
