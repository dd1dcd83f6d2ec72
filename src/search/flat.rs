//! Flat Monte Carlo: short playouts from each move, on shared dice.

use std::iter::repeat_n;
use std::sync::Arc;

use crate::engine::simd::Playouts;
use crate::eval::{Chances, Evaluator};
use crate::game::dice::Key;
use crate::game::{Position, Roll};
use crate::strategy::{Choice, Decision, Effort, Policy, Setup, Strategy};

/// Playouts of each move at a time, so that memory does not grow with their number.
const BATCH: usize = 64;
/// Playouts are gathered until there are this many, or as many as the evaluator wants.
const GATHERED: usize = 512;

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
    /// For each playout, this has its move's place among the totals, and the side that chooses.
    owners: Vec<(usize, usize)>,
    simulated_moves: u64,
}

impl FlatPlayouts {
    /// Each move gets `playouts` playouts of `rolls` rolls in which every player follows `policy`.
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
            owners: Vec::new(),
            simulated_moves: 0,
        }
    }

    /// For all the decisions' moves, in order: the summed chances of its playouts.
    fn totals(&mut self, decisions: &[Decision]) -> Vec<i64> {
        let mut totals = Vec::new();
        let enough = GATHERED.max(self.evaluator.batch_size());
        for decision in decisions {
            let moves = decision.moves();
            let side = decision.side();
            let key = decision.key();
            let roller = decision.after(moves[0]).roller();
            let first_total = totals.len();
            totals.resize(first_total + moves.len(), 0);
            for first in (0..self.playouts).step_by(BATCH).take_while(|_| !decision.is_cancelled())
            {
                let batch = first..self.playouts.min(first + BATCH);
                let first_key = self.keys.len();
                self.keys.extend(batch.clone().map(|playout| dice_for(key, playout, roller)));
                (1..moves.len())
                    .for_each(|_| self.keys.extend_from_within(first_key..first_key + batch.len()));
                for (total, &mv) in (first_total..).zip(moves) {
                    self.positions.extend(repeat_n(decision.after(mv), batch.len()));
                    self.owners.extend(repeat_n((total, side), batch.len()));
                }
                if self.positions.len() >= enough {
                    self.play_out(&mut totals);
                }
            }
        }
        if !self.positions.is_empty() {
            self.play_out(&mut totals);
        }
        totals
    }

    /// Plays the playouts that have been gathered, and adds up where they end.
    fn play_out(&mut self, totals: &mut [i64]) {
        self.simulated_moves += self.engine.play(&mut self.positions, &self.keys, self.rolls);
        self.evaluator.evaluate(&self.positions, &mut self.chances);
        for ((total, side), chances) in self.owners.drain(..).zip(self.chances.drain(..)) {
            totals[total] += i64::from(chances.of(side));
        }
        self.positions.clear();
        self.keys.clear();
    }
}

impl Strategy for FlatPlayouts {
    fn choose(&mut self, decision: &Decision) -> Choice {
        super::choose_one(self, decision)
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        super::breaking(self.evaluator.ties(), decisions, |decisions| {
            let mut totals = self.totals(decisions).into_iter();
            decisions.iter().map(|decision| Ok(decision.best_by(|_| totals.next()))).collect()
        })
    }

    fn batch_size(&self) -> usize {
        self.evaluator.batch_size().div_ceil(self.playouts.max(1))
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        let certain = self.playouts as f64 * f64::from(Chances::CERTAIN);
        Some(self.totals(&[*decision]).into_iter().map(|total| total as f64 / certain).collect())
    }

    fn effort(&self) -> Effort {
        Effort::Simulated(self.simulated_moves)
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
