//! A full-width search to a fixed depth, with chance nodes.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Lookahead, best_for};
use crate::eval::{Chances, Evaluator};
use crate::game::{MAX_ARMS, Stage};
use crate::strategy::{Choice, Decision, Strategy};

/// Looks a fixed number of rolls ahead, through every roll and move.
///
/// With two sides it prunes by Star1 (Ballard, 1983), which never changes the move. With more, each
/// side plays for itself (max-n), and nothing can be pruned.
pub struct Expectiminimax {
    evaluator: Arc<dyn Evaluator>,
    depth: u32,
    is_paranoid: bool,
    stack: Lookahead,
}

/// Chances times 6 to the power of the depth left. Sums need no division, so nothing is rounded.
type Worth = i64;

fn scale(depth: u32) -> Worth {
    6_i64.pow(depth)
}

impl Expectiminimax {
    /// A worth must fit 64 bits, and no deeper search would finish.
    const DEEPEST: u32 = 12;

    /// `depth` counts the rolls after the move. At 0 the evaluator decides alone.
    pub fn new(evaluator: Arc<dyn Evaluator>, depth: u32) -> Self {
        Self {
            evaluator,
            depth: depth.min(Self::DEEPEST),
            is_paranoid: false,
            stack: Lookahead::new(),
        }
    }

    /// Assumes that all other sides play against this one, which allows pruning at any table.
    #[must_use]
    pub fn paranoid(self) -> Self {
        Self { is_paranoid: true, ..self }
    }

    /// The index of the best move, and its worth. Of equals, the one that the evaluator prefers.
    pub(super) fn search(&mut self, decision: &Decision, prune: bool) -> (usize, Worth) {
        let side = decision.side();
        self.stack.begin(decision.game(), &*self.evaluator, decision.position(), decision.moves());
        if self.depth == 0 {
            let best = best_for(side, &self.stack.chances);
            return (best, self.stack.chances[best].of(side).into());
        }
        let mut best = (0, -1);
        for node in self.likeliest_first(0..decision.moves().len(), side) {
            let worth = match prune {
                true => self.star1(decision, node, self.depth, (best.1, Worth::MAX / 8)),
                false => self.max_n(decision, node, self.depth)[side],
            };
            best = if worth > best.1 { (node, worth) } else { best };
        }
        best
    }

    fn likeliest_first(
        &self,
        nodes: std::ops::Range<usize>,
        side: usize,
    ) -> arrayvec::ArrayVec<usize, 32> {
        let mut nodes: arrayvec::ArrayVec<usize, 32> = nodes.collect();
        nodes.sort_by_key(|&node| Reverse(self.stack.chances[node].of(side)));
        nodes
    }

    fn is_leaf(&self, decision: &Decision, node: usize, depth: u32) -> bool {
        depth == 0 || self.stack.positions[node].stage() == Stage::Over || decision.is_cancelled()
    }

    /// Every side's worth of a node.
    fn max_n(&mut self, decision: &Decision, node: usize, depth: u32) -> [Worth; MAX_ARMS] {
        if self.is_leaf(decision, node, depth) {
            return self.stack.chances[node].0.map(|chance| Worth::from(chance) * scale(depth));
        }
        let (position, first) = (self.stack.positions[node], self.stack.positions.len());
        let branches = self.stack.expand(decision.game(), &*self.evaluator, &position);
        let (side, depth_below) =
            (decision.game().side_of(position.mover()), depth - u32::from(branches.count() > 1));
        let mut total = [0; MAX_ARMS];
        for branch in 0..branches.count() {
            let worths =
                branches.get(branch).map(|child| self.max_n(decision, first + child, depth_below));
            let best = worths.max_by_key(|worth| worth[side]).unwrap_or_default();
            total = std::array::from_fn(|side| total[side] + best[side]);
        }
        self.stack.truncate(first);
        total
    }

    /// The deciding side's worth of a node, if that lies between `alpha` and `beta`; else a bound beyond them.
    fn star1(
        &mut self,
        decision: &Decision,
        node: usize,
        depth: u32,
        (alpha, beta): (Worth, Worth),
    ) -> Worth {
        if self.is_leaf(decision, node, depth) {
            return Worth::from(self.stack.chances[node].of(decision.side())) * scale(depth);
        }
        let (position, first) = (self.stack.positions[node], self.stack.positions.len());
        let branches = self.stack.expand(decision.game(), &*self.evaluator, &position);
        let (side, depth_below) =
            (decision.game().side_of(position.mover()), depth - u32::from(branches.count() > 1));
        let mut total = 0;
        for branch in 0..branches.count() {
            // The branches to come are worth from nothing to this much.
            let rest = (branches.count() - 1 - branch) as Worth
                * Worth::from(Chances::CERTAIN)
                * scale(depth_below);
            let (low, high) = (alpha - total - rest, beta - total);
            let children = branches.get(branch);
            let worth = self.best_child(
                decision,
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
        decision: &Decision,
        (children, side): (std::ops::Range<usize>, usize),
        depth: u32,
        (mut alpha, mut beta): (Worth, Worth),
    ) -> Worth {
        let maximises = side == decision.side();
        let mut best = if maximises { Worth::MIN } else { Worth::MAX };
        for child in self.likeliest_first(children, side) {
            let worth = self.star1(decision, child, depth, (alpha, beta));
            if maximises {
                (best, alpha) = (best.max(worth), alpha.max(worth));
            } else {
                (best, beta) = (best.min(worth), beta.min(worth));
            }
            if alpha >= beta {
                break;
            }
        }
        best
    }
}

impl Strategy for Expectiminimax {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let (best, _) = self.search(decision, self.is_paranoid || decision.game().sides() == 2);
        Ok(decision.moves()[best])
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        self.stack.begin(decision.game(), &*self.evaluator, decision.position(), decision.moves());
        let chance = |node| {
            let worth = match self.is_paranoid || decision.game().sides() == 2 {
                true => self.star1(decision, node, self.depth, (-1, Worth::MAX / 8)),
                false => self.max_n(decision, node, self.depth)[decision.side()],
            };
            worth as f64 / scale(self.depth) as f64 / f64::from(Chances::CERTAIN)
        };
        Some((0..decision.moves().len()).map(chance).collect())
    }
}
