//! One game of a network against itself, with a teacher's verdict on each move that the game offered.
//!
//! A move is chosen by the differences between a few positions that are nearly alike. An error that they
//! all share does no harm, so the errors in those differences count for much more than the rest.

use std::ops::Range;

use arrayvec::ArrayVec;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::self_play::{MAX_PLIES, below, fraction};
use crate::eval::inference::Inference;
use crate::eval::{Chances, Evaluator, Lookahead, best_for};
use crate::game::dice::Key;
use crate::game::{MAX_ARMS, MAX_MOVES, Position, Roll, Stage};

/// The teacher looks a roll ahead for the moves that are within this chance of its best.
const CLOSE: f64 = 0.015;
/// In a policy, a move that trails by this chance is e times less likely.
const TEMPERATURE: f32 = 0.005;
/// How much the cross-entropy of the policy counts beside that of the chances.
const POLICY_WEIGHT: f32 = 0.02;

/// One roll or give of the game.
struct Turn {
    /// The positions after its moves.
    successors: Range<usize>,
    side: usize,
}

pub(super) struct Distillation {
    exploration: f32,
    turns: Vec<Turn>,
    /// The successors of all turns, with the student's chances.
    seen: Lookahead,
    /// These are the teacher's chances for the same positions.
    verdicts: Vec<Chances>,
    ahead: Lookahead,
    errors: Vec<[f32; MAX_ARMS]>,
}

impl Distillation {
    pub fn new(exploration: f32) -> Self {
        Self {
            exploration,
            turns: Vec::new(),
            seen: Lookahead::new(),
            verdicts: Vec::new(),
            ahead: Lookahead::new(),
            errors: Vec::new(),
        }
    }

    /// Returns positions, each with the slope of the loss in each side's logit.
    pub fn play(
        &mut self,
        student: &Inference,
        teacher: &Inference,
        key: Key,
    ) -> (&[Position], &[[f32; MAX_ARMS]]) {
        self.play_game(student, key);
        self.ask(teacher);
        self.errors.clear();
        for (given, wanted) in self.seen.chances.iter().zip(&self.verdicts) {
            self.errors.push(std::array::from_fn(|side| {
                (given.fraction(side) - wanted.fraction(side)) as f32
            }));
        }
        for Turn { successors, side } in self.turns.iter().filter(|it| it.successors.len() > 1) {
            let given = &self.seen.chances[successors.clone()];
            let wanted = &self.verdicts[successors.clone()];
            add_policy_errors(*side, given, wanted, &mut self.errors[successors.clone()]);
        }
        (&self.seen.positions, &self.errors)
    }

    fn play_game(&mut self, student: &Inference, key: Key) {
        let game = &student.inputs.game;
        let mut rng = Pcg64Mcg::seed_from_u64(key.bits());
        let mut position = game.start();
        self.seen.truncate(0);
        self.turns.clear();
        while position.stage() != Stage::Over && self.turns.len() < MAX_PLIES {
            let roll = Roll::ALL[below(Roll::ALL.len(), &mut rng)];
            let moves =
                game.choices_for(&position, (position.stage() == Stage::Roll).then_some(roll));
            let side = game.side_of(position.mover());
            let first = self.seen.positions.len();
            self.seen.add_moves(game, &position, &moves);
            let chosen = if moves.len() == 1 || fraction(&mut rng) < self.exploration {
                below(moves.len(), &mut rng)
            } else {
                self.seen.evaluate(student);
                best_for(side, &self.seen.chances[first..])
            };
            position = self.seen.positions[first + chosen];
            self.turns.push(Turn { successors: first..first + moves.len(), side });
        }
        self.seen.evaluate(student);
    }

    /// Gets the verdicts. Where the teacher has a close choice, or the student disagrees, it looks ahead.
    fn ask(&mut self, teacher: &Inference) {
        self.verdicts.clear();
        teacher.evaluate(&self.seen.positions, &mut self.verdicts);
        let mut doubtful = Vec::new();
        for Turn { successors, side } in &self.turns {
            let first = successors.start;
            let best = first + best_for(*side, &self.verdicts[successors.clone()]);
            let chosen = first + best_for(*side, &self.seen.chances[successors.clone()]);
            let lowest = self.verdicts[best].fraction(*side) - CLOSE;
            let contends =
                |&index: &usize| index == chosen || self.verdicts[index].fraction(*side) >= lowest;
            let contenders = successors.clone().filter(contends);
            if contenders.clone().count() > 1 {
                doubtful.extend(contenders);
            }
        }
        let positions: Vec<Position> =
            doubtful.iter().map(|&index| self.seen.positions[index]).collect();
        let mut worths = Vec::with_capacity(positions.len());
        self.ahead.look_one_roll_ahead(&teacher.inputs.game, teacher, &positions, &mut worths);
        for (index, worth) in doubtful.into_iter().zip(worths) {
            self.verdicts[index] = worth;
        }
    }
}

/// Adds the slopes of the cross-entropy between the student's policy and the teacher's.
fn add_policy_errors(
    mover: usize,
    given: &[Chances],
    wanted: &[Chances],
    errors: &mut [[f32; MAX_ARMS]],
) {
    let shares = policy(mover, given).into_iter().zip(policy(mover, wanted));
    for ((errors, chances), (given_share, wanted_share)) in errors.iter_mut().zip(given).zip(shares)
    {
        let slope_in_chance = POLICY_WEIGHT * (given_share - wanted_share) / TEMPERATURE;
        let own = chances.fraction(mover) as f32;
        for (side, error) in errors.iter_mut().enumerate() {
            let is_mover = f32::from(u8::from(side == mover));
            *error += slope_in_chance * own * (is_mover - chances.fraction(side) as f32);
        }
    }
}

/// How likely each move is: the softmax of the mover's chances.
fn policy(mover: usize, chances: &[Chances]) -> ArrayVec<f32, MAX_MOVES> {
    let best = chances[best_for(mover, chances)].fraction(mover);
    let odds =
        chances.iter().map(|it| libm::expf((it.fraction(mover) - best) as f32 / TEMPERATURE));
    let odds: ArrayVec<f32, MAX_MOVES> = odds.collect();
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}
