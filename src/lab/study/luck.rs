//! What each roll was worth to each side, by an evaluator: the roll's best outcome less the mean
//! over all six.
//!
//! That averages exactly zero whatever the evaluator, so taking it from a score adds no bias.

use std::sync::Arc;

use crate::engine::Ply;
use crate::eval::{Chances, Evaluator};
use crate::game::{Game, MAX_ARMS};
use crate::search::{Lookahead, best_for};

/// What a win scores. Counting in sixths of a chance leaves nothing to round.
pub(crate) const WIN: i64 = 6 * Chances::CERTAIN as i64;

pub(crate) struct Luck {
    evaluator: Arc<dyn Evaluator>,
    ahead: Lookahead,
}

impl Luck {
    pub fn new(evaluator: Arc<dyn Evaluator>) -> Self {
        Self { evaluator, ahead: Lookahead::new() }
    }

    /// Adds the luck of one ply to each side's total, in units of which [`WIN`] make a game.
    pub fn add(&mut self, game: &Game, ply: &Ply, totals: &mut [i64; MAX_ARMS]) {
        let Some(roll) = ply.roll else { return };
        self.ahead.truncate(0);
        let branches = self.ahead.expand(game, &*self.evaluator, &ply.position);
        let mover = game.side_of(ply.position.mover());
        for face in 0..branches.count() {
            let outcomes = &self.ahead.chances[branches.get(face)];
            let (best, weight) =
                (outcomes[best_for(mover, outcomes)], if face == roll.index() { 5 } else { -1 });
            for (side, total) in totals.iter_mut().enumerate() {
                *total += weight * i64::from(best.of(side));
            }
        }
    }
}
