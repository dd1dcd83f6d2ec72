//! Who is shown each ply of the games.

use super::Ply;

/// It sees one game after another, each whole, but the games come in any order.
pub(crate) trait Watcher {
    fn see(&mut self, ply: Ply);

    /// The plies since the last end were of the game with this place among the outcomes.
    fn end(&mut self, index: usize);
}
