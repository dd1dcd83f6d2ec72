//! How a caller follows long work, and stops it.

use std::cell::RefCell;
use std::collections::BTreeSet;

/// Follows long work. It is called on the thread that started the work.
pub trait Watch {
    /// Work begins on `total` games, if that is known, of which `done` were played earlier.
    fn begin(&self, _total: Option<u64>, _done: u64) {}

    /// This many more games are done.
    fn advance(&self, _games: u64) {}

    /// The games are over, for whatever reason.
    fn end(&self) {}

    /// A few words on how things stand, in place of the last ones.
    fn status(&self, _text: &str) {}

    /// Something that the user should know.
    fn note(&self, _text: &str) {}

    /// An entrant has forfeited a game.
    fn forfeit(&self, _label: &str, _reason: &str) {}

    /// Asked many times a second.
    fn wants_to_stop(&self) -> bool {
        false
    }
}

/// Nobody watches.
impl Watch for () {}

/// The entrants whose forfeits have been explained.
#[derive(Default)]
pub(crate) struct Explained(RefCell<BTreeSet<String>>);

impl Explained {
    /// Tells why an entrant forfeited, the first time that it does.
    pub fn once(&self, label: &str, reason: &str, watch: &dyn Watch) {
        if self.0.borrow_mut().insert(label.to_owned()) {
            watch.note(&format!(
                "`{label}` forfeits a game: {reason}. All its forfeits are counted under `faults`"
            ));
        }
    }
}
