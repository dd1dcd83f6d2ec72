//! Plays from the solver's table.

use std::sync::Arc;

use aggravation::solver::Table;
use aggravation::strategy::{Bot, Choice, Decision, Effort, Strategy};

pub const BOT: Bot = Bot::new(
    "perfect",
    "the exact best move; for two players with marbles=1 or marbles=2",
    &[],
    |setup| Ok(Box::new(Perfect(setup.table()?))),
);

struct Perfect(Arc<Table>);

impl Strategy for Perfect {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let moves = decision.moves();
        Ok(self.0.best_move(decision.position(), moves).unwrap_or(moves[0]))
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        Some(
            decision.moves().iter().map(|&mv| self.0.move_value(decision.position(), mv)).collect(),
        )
    }

    fn effort(&self) -> Effort {
        Effort::ScoresEachMove
    }
}
