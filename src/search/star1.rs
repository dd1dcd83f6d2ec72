//! Expectiminimax for one side against all others, pruned by Star1 (Ballard, 1983).

use std::cmp::Reverse;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::expectiminimax::{Worth, scale};
use crate::eval::{Chances, Evaluator, Lookahead};
use crate::game::{MAX_MOVES, Stage};
use crate::strategy::Decision;

/// The search for one decision.
pub(super) struct Star1<'a> {
    pub decision: &'a Decision<'a>,
    pub evaluator: &'a dyn Evaluator,
    pub stack: &'a mut Lookahead,
}

impl Star1<'_> {
    /// The index of the best move. Of equals, the one that the evaluator prefers.
    pub fn best(&mut self, depth: u32) -> usize {
        let decision = self.decision;
        self.stack.truncate(0);
        self.stack.add_moves(decision.game(), decision.position(), decision.moves());
        self.stack.evaluate(self.evaluator);
        let mut best = (0, -1);
        for node in self.likeliest_first(0..decision.moves().len(), decision.side()) {
            let worth = self.worth(node, depth, (best.1, Worth::MAX / 8));
            best = if worth > best.1 { (node, worth) } else { best };
        }
        best.0
    }

    fn likeliest_first(&self, nodes: Range<usize>, side: usize) -> ArrayVec<usize, MAX_MOVES> {
        let mut nodes: ArrayVec<usize, MAX_MOVES> = nodes.collect();
        nodes.sort_by_key(|&node| Reverse(self.stack.chances[node].of(side)));
        nodes
    }

    /// The deciding side's worth of a node, if that lies between `alpha` and `beta`; else a bound beyond them.
    fn worth(&mut self, node: usize, depth: u32, (alpha, beta): (Worth, Worth)) -> Worth {
        let decision = self.decision;
        if depth == 0
            || self.stack.positions[node].stage() == Stage::Over
            || decision.is_cancelled()
        {
            return Worth::from(self.stack.chances[node].of(decision.side())) * scale(depth);
        }
        let position = self.stack.positions[node];
        let first = self.stack.positions.len();
        let branches = self.stack.expand(decision.game(), &position);
        self.stack.evaluate(self.evaluator);
        let side = decision.game().side_of(position.mover());
        let depth_below = depth - u32::from(branches.count() > 1);
        let mut total = 0;
        for branch in 0..branches.count() {
            // The branches to come are worth from nothing to this much.
            let rest = (branches.count() - 1 - branch) as Worth
                * Worth::from(Chances::CERTAIN)
                * scale(depth_below);
            let low = alpha - total - rest;
            let high = beta - total;
            let children = branches.get(branch);
            let worth = self.best_child(
                (first + children.start..first + children.end, side),
                depth_below,
                (low, high),
            );
            total += worth;
            if worth <= low || worth >= high {
                total += if worth <= low { rest } else { 0 };
                break;
            }
        }
        self.stack.truncate(first);
        total
    }

    /// Alpha-beta over the moves that `side` has for one roll.
    fn best_child(
        &mut self,
        (children, side): (Range<usize>, usize),
        depth: u32,
        (mut alpha, mut beta): (Worth, Worth),
    ) -> Worth {
        let maximises = side == self.decision.side();
        let mut best = if maximises { Worth::MIN } else { Worth::MAX };
        for child in self.likeliest_first(children, side) {
            let worth = self.worth(child, depth, (alpha, beta));
            if maximises {
                best = best.max(worth);
                alpha = alpha.max(worth);
            } else {
                best = best.min(worth);
                beta = beta.min(worth);
            }
            if alpha >= beta {
                break;
            }
        }
        best
    }
}
