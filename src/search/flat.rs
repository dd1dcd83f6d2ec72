//! Flat Monte Carlo: short playouts from each move, on shared dice.

use std::sync::Arc;

use crate::engine::simd::Playouts;
use crate::eval::{Chances, Evaluator};
use crate::game::dice::Key;
use crate::game::{Position, Roll};
use crate::strategy::{Choice, Decision, Policy, Setup, Strategy};

/// Playouts of each move at a time, so that memory does not grow with their number.
const BATCH: usize = 64;

/// Plays each move on a number of times, evaluates where the playouts end, and takes the best mean.
///
/// Playout `n` of every move has the same dice, so luck cancels out of the comparison. They run on
/// the vector kernel, one in each lane.
pub struct FlatPlayouts {
    evaluator: Arc<dyn Evaluator>,
    engine: Playouts,
    playouts: usize,
    rolls: u16,
    positions: Vec<Position>,
    keys: Vec<Key>,
    chances: Vec<Chances>,
}

impl FlatPlayouts {
    /// For each move, `playouts` playouts of `rolls` rolls in which every player follows `policy`.
    pub fn new(
        setup: &Setup,
        evaluator: Arc<dyn Evaluator>,
        policy: Policy,
        playouts: usize,
        rolls: u16,
    ) -> Self {
        let engine = Playouts::new(setup.game.clone(), policy, setup.work.kernel);
        Self {
            evaluator,
            engine,
            playouts,
            rolls,
            positions: Vec::new(),
            keys: Vec::new(),
            chances: Vec::new(),
        }
    }

    /// By move: the summed chances of its playouts.
    fn totals(&mut self, decision: &Decision) -> Vec<i64> {
        let (moves, side, key) = (decision.moves(), decision.side(), decision.key());
        let roller = decision.after(moves[0]).roller();
        let mut totals = vec![0_i64; moves.len()];
        for first in (0..self.playouts).step_by(BATCH).take_while(|_| !decision.is_cancelled()) {
            let batch = first..self.playouts.min(first + BATCH);
            self.positions.clear();
            self.keys.clear();
            self.chances.clear();
            self.keys.extend(batch.clone().map(|playout| dice_for(key, playout, roller)));
            for &mv in moves {
                self.positions.extend(std::iter::repeat_n(decision.after(mv), batch.len()));
            }
            (1..moves.len()).for_each(|_| self.keys.extend_from_within(..batch.len()));
            self.engine.play(&mut self.positions, &self.keys, self.rolls);
            self.evaluator.evaluate(&self.positions, &mut self.chances);
            for (total, ends) in totals.iter_mut().zip(self.chances.chunks(batch.len())) {
                *total += ends.iter().map(|chances| i64::from(chances.of(side))).sum::<i64>();
            }
        }
        totals
    }
}

impl Strategy for FlatPlayouts {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let mut totals = self.totals(decision).into_iter();
        Ok(decision.best_by(|_| totals.next()))
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        let certain = self.playouts as f64 * f64::from(Chances::CERTAIN);
        Some(self.totals(decision).into_iter().map(|total| total as f64 / certain).collect())
    }
}

/// Dice on which the roller's first rolls go through the six faces, playout by playout. That roll
/// matters most, and so adds no noise.
fn dice_for(decision: Key, playout: usize, roller: usize) -> Key {
    let mut dice = decision.child(playout as u64);
    while dice.roll(roller, 0) != Roll::ALL[playout % Roll::ALL.len()] {
        dice = dice.child(0);
    }
    dice
}
