//! A full-width search to a fixed depth, with chance nodes.

use std::ops::Range;
use std::sync::Arc;

use super::star1::Star1;
use crate::eval::{Chances, Evaluator, Lookahead};
use crate::game::{Branches, MAX_ARMS, Stage};
use crate::strategy::{Choice, Decision, Strategy};

/// Nodes that are expanded together, unless the evaluator wants more.
const NODES_AT_ONCE: usize = 32;

/// Looks a fixed number of rolls ahead, through every roll and move.
///
/// With two sides it prunes by Star1 (Ballard, 1983), which never changes the move. With more, each
/// side plays for itself (max-n), and nothing can be pruned.
pub struct Expectiminimax {
    evaluator: Arc<dyn Evaluator>,
    depth: u32,
    is_paranoid: bool,
    stack: Lookahead,
    /// One for each position of the stack.
    nodes: Vec<Node>,
}

/// Chances times 6 to the power of the depth left. Sums need no division, so nothing is rounded.
pub(super) type Worth = i64;

pub(super) fn scale(depth: u32) -> Worth {
    6_i64.pow(depth)
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The side whose decision it is searched for.
    decider: usize,
    /// The rolls still to look ahead.
    depth: u32,
    branches: Branches,
    /// There is one for each side.
    worth: [Worth; MAX_ARMS],
}

impl Expectiminimax {
    /// A worth must fit 64 bits, and no deeper search would finish.
    const DEEPEST: u32 = 12;

    /// `depth` counts the rolls after the move. At 0 the evaluator decides alone.
    pub fn new(evaluator: Arc<dyn Evaluator>, depth: u32) -> Self {
        let depth = depth.min(Self::DEEPEST);
        Self { evaluator, depth, is_paranoid: false, stack: Lookahead::new(), nodes: Vec::new() }
    }

    /// Assumes that all other sides play against this one, which allows pruning at any table.
    #[must_use]
    pub fn paranoid(self) -> Self {
        Self { is_paranoid: true, ..self }
    }

    /// Pruning saves nothing on the last roll, and it splits the batches that some evaluators want.
    fn prunes(&self, decision: &Decision) -> bool {
        self.depth > 1
            && self.evaluator.batch_size() == 1
            && (self.is_paranoid || decision.game().sides() == 2)
    }

    fn best_moves(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        let mut choices = Vec::with_capacity(decisions.len());
        if self.depth == 0 {
            self.begin(decisions);
            super::add_best(decisions, &self.stack.chances, &mut choices);
        } else if decisions.iter().all(|decision| self.prunes(decision)) {
            choices.extend(decisions.iter().map(|decision| {
                let mut search =
                    Star1 { decision, evaluator: &*self.evaluator, stack: &mut self.stack };
                Ok(decision.moves()[search.best(self.depth)])
            }));
        } else {
            self.search(decisions);
            // Among equal moves, the one that the evaluator prefers is taken.
            let mut roots = self
                .nodes
                .iter()
                .zip(&self.stack.chances)
                .map(|(node, chances)| (node.worth[node.decider], chances.of(node.decider)));
            choices.extend(decisions.iter().map(|decision| Ok(decision.best_by(|_| roots.next()))));
        }
        choices
    }

    /// Starts over with the chances after all the decisions' moves, in order.
    fn begin(&mut self, decisions: &[Decision]) {
        self.stack.truncate(0);
        for decision in decisions {
            self.stack.add_moves(decision.game(), decision.position(), decision.moves());
        }
        self.stack.evaluate(&*self.evaluator);
    }

    /// [`Expectiminimax::begin`], and then a node for each move, with its worth.
    fn search(&mut self, decisions: &[Decision]) {
        self.begin(decisions);
        self.nodes.clear();
        for decision in decisions {
            let root = Node { decider: decision.side(), depth: self.depth, ..Node::default() };
            self.nodes.resize(self.nodes.len() + decision.moves().len(), root);
        }
        self.deepen(&decisions[0], 0..self.nodes.len());
    }

    /// Gives these nodes their worth. `any` stands for all the decisions, which share a game.
    fn deepen(&mut self, any: &Decision, nodes: Range<usize>) {
        let at_once = NODES_AT_ONCE.max(self.evaluator.batch_size());
        for start in nodes.clone().step_by(at_once) {
            let group = start..nodes.end.min(start + at_once);
            let first = self.nodes.len();
            for index in group.clone() {
                let node = &mut self.nodes[index];
                let position = self.stack.positions[index];
                if node.depth == 0 || position.stage() == Stage::Over || any.is_cancelled() {
                    node.worth = self.stack.chances[index]
                        .0
                        .map(|chance| Worth::from(chance) * scale(node.depth));
                    continue;
                }
                node.branches = self.stack.expand(any.game(), &position);
                let depth = node.depth - u32::from(node.branches.count() > 1);
                let child = Node { decider: node.decider, depth, ..Node::default() };
                self.nodes.resize(self.stack.positions.len(), child);
            }
            self.stack.evaluate(&*self.evaluator);
            self.deepen(any, first..self.nodes.len());
            let mut children = first;
            for index in group {
                self.back_up(
                    index,
                    children,
                    any.game().side_of(self.stack.positions[index].mover()),
                );
                children += self.nodes[index].branches.total();
            }
            self.stack.truncate(first);
            self.nodes.truncate(first);
        }
    }

    /// Adds up the children that `side` would choose.
    fn back_up(&mut self, index: usize, first_child: usize, side: usize) {
        let Node { decider, branches, mut worth, .. } = self.nodes[index];
        let (judged, sign) =
            if self.is_paranoid && side != decider { (decider, -1) } else { (side, 1) };
        for branch in 0..branches.count() {
            let children = self.nodes[first_child..][branches.get(branch)].iter();
            if let Some(best) = children.max_by_key(|child| sign * child.worth[judged]) {
                worth = std::array::from_fn(|side| worth[side] + best.worth[side]);
            }
        }
        self.nodes[index].worth = worth;
    }
}

impl Strategy for Expectiminimax {
    fn choose(&mut self, decision: &Decision) -> Choice {
        super::choose_one(self, decision)
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        super::breaking(self.evaluator.ties(), decisions, |decisions| self.best_moves(decisions))
    }

    fn batch_size(&self) -> usize {
        // Each further roll ahead brings about ten times the positions.
        self.evaluator
            .batch_size()
            .max(super::GAMES_AT_ONCE)
            .div_ceil(10_usize.saturating_pow(self.depth.saturating_sub(1)))
    }

    fn wants_full_batches(&self) -> bool {
        self.depth == 0 && self.evaluator.batch_size() > 1
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        self.scores_of_many(&[*decision])
    }

    fn scores_of_many(&mut self, decisions: &[Decision]) -> Option<Vec<f64>> {
        self.search(decisions);
        let chance = |node: &Node| {
            node.worth[node.decider] as f64 / scale(self.depth) as f64 / f64::from(Chances::CERTAIN)
        };
        Some(self.nodes.iter().map(chance).collect())
    }
}
