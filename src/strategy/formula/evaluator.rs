//! A formula's `worth` as an evaluator.

use std::sync::{Mutex, PoisonError};

use super::boards::Boards;
use super::runner::{Compiled, Runner};
use crate::eval::{Chances, Evaluator, LOGIT_UNIT};
use crate::game::{MAX_ARMS, Position};

/// Threads borrow the room to run it.
pub(super) struct FormulaEvaluator {
    pub compiled: Compiled,
    spare: Mutex<Vec<(Runner, Boards)>>,
}

impl FormulaEvaluator {
    pub fn new(compiled: Compiled) -> Self {
        Self { compiled, spare: Mutex::default() }
    }
}

impl Evaluator for FormulaEvaluator {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = spare().pop();
        let new = || Some((Runner::of(&self.compiled, &self.compiled.worth)?, Boards::new()));
        let Some((mut runner, mut boards)) = kept.or_else(new) else { return };
        runner.worths(&mut boards, positions, |position, sums| {
            let highest = sums.iter().copied().fold(f32::MIN, f32::max);
            let mut logits = [0; MAX_ARMS];
            logits.iter_mut().zip(sums).for_each(|(logit, sum)| {
                *logit = ((sum - highest) * LOGIT_UNIT as f32).round() as i32
            });
            let finished = Chances::of_finished(&self.compiled.game, position);
            chances.push(finished.unwrap_or_else(|| Chances::from_logits(&logits[..sums.len()])));
        });
        spare().push((runner, boards));
    }
}
