//! What a strategy says of its own work, for the column `effort`.

/// The work that a strategy does for its decisions, apart from the positions that it gives to its
/// evaluator. Those are counted for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// It does not say. Unless it has an evaluator, it then gets no effort at all.
    Unknown,
    /// It scores each legal move once.
    ScoresEachMove,
    /// It has simulated this many moves since it was built.
    Simulated(u64),
}
