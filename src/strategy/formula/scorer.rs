//! Scores the same decisions by one formula after another.

use std::sync::Arc;

use super::boards::Boards;
use super::runner::Runner;
use super::{Formula, parse};
use crate::error::{Result, bad_input};
use crate::game::dice::Key;
use crate::game::{Game, Move, Position, Roll};
use crate::system::Kernel;

/// Some decisions, laid out once as the machine reads them.
pub(crate) struct Batch {
    boards: Boards,
    count: usize,
}

impl Batch {
    /// It holds this many decisions.
    pub const SIZE: usize = Boards::SIZE;

    pub fn new() -> Self {
        Self { boards: Boards::new(), count: 0 }
    }

    pub fn push(&mut self, game: &Game, position: &Position, roll: Roll, moves: &[Move]) {
        self.boards.put(self.count, game, (position, position.mover()), Some(roll), moves);
        // These decisions are of no game in progress, so any distinct keys serve.
        self.boards.keys[self.count] = Key::default().child(self.count as u64);
        self.count += 1;
    }
}

/// A formula's `score`, at the defaults of its parameters.
pub(crate) struct Scorer(Runner);

impl Scorer {
    pub fn new(text: &str, game: &Arc<Game>, kernel: Kernel) -> Result<Self> {
        let formula = Formula::new("the formula", text, parse::module)?;
        let defaults: Vec<f64> = formula.module.parameters.iter().map(|it| it.default).collect();
        let compiled = formula.compile(&defaults, game, kernel)?;
        let runner = Runner::of(&compiled, &compiled.score);
        runner.map(Self).ok_or_else(|| bad_input!("the formula has no function `score`"))
    }

    /// There is one for each move of each decision, in order.
    pub fn scores(&mut self, batch: &Batch) -> Vec<f32> {
        self.0.results(&batch.boards, batch.count)
    }
}
