//! Monte Carlo tree search with chance nodes.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use crate::eval::{Chances, Evaluator, Lookahead};
use crate::game::{Branches, Game, Stage};
use crate::strategy::{Choice, Decision, Strategy};

/// The trees that grow side by side have about this many nodes together, which the CPU's cache holds.
const NODES_AT_ONCE: usize = 1 << 12;
/// The same for an evaluator that wants large batches, which outweighs the cache.
const NODES_FOR_BATCHES: usize = 1 << 20;
const NO_PARENT: u32 = u32::MAX;

/// A node is a position that waits for a roll. Its position and worth are in the [`Lookahead`].
#[derive(Clone, Copy, Default)]
struct Node {
    visits: u32,
    parent: u32,
    first_child: u32,
    /// None until the node is expanded.
    branches: Branches,
}

/// The search for one decision.
struct Tree {
    /// The nodes after its moves.
    roots: Range<usize>,
    side: usize,
    first_branch: usize,
    /// Its nodes and descents. A descent that ends in a finished game evaluates nothing, but is work.
    spent: usize,
    /// Where its last descent ended.
    leaf: usize,
}

/// Grows a tree where it matters most, one leaf at a time.
///
/// A descent samples each roll and picks each move by an upper confidence bound. The leaf is
/// expanded for all six rolls, and the evaluator stands in for a playout. On the way back a node
/// becomes the mean, over the rolls, of the child that its mover likes best (max-n).
pub struct Mcts {
    evaluator: Arc<dyn Evaluator>,
    budget: usize,
    /// It is in the units of [`Chances`].
    exploration: f32,
    /// How far behind the best a move may be, and still be searched.
    window: i32,
    /// The nodes of all trees, in the order in which they were made.
    ahead: Lookahead,
    nodes: Vec<Node>,
    growing: Vec<Tree>,
}

impl Mcts {
    /// `budget` is the positions to evaluate for one decision; the last expansion may overrun it.
    ///
    /// `exploration` is the doubt in a position that has not been searched, as a chance from 0 to 1.
    /// The search ends early once one move leads by `doubt × √budget`.
    pub fn new(evaluator: Arc<dyn Evaluator>, budget: usize, exploration: f64, doubt: f64) -> Self {
        let certain = f64::from(Chances::CERTAIN);
        let exploration = (exploration * certain) as f32;
        let window = (doubt * (budget as f64).sqrt() * certain) as i32;
        Self {
            evaluator,
            budget,
            exploration,
            window,
            ahead: Lookahead::new(),
            nodes: Vec::new(),
            growing: Vec::new(),
        }
    }

    /// The child to search next, among those within the window, and how many of those there are.
    #[inline(always)]
    fn select(&self, children: Range<usize>, side: usize) -> (usize, usize) {
        if children.len() == 1 {
            return (children.start, 1);
        }
        let first = children.start;
        let all = self.ahead.chances[children.clone()].iter().zip(&self.nodes[children]);
        let (highest, visits) = all.clone().fold((0, 0), |(highest, visits), (chances, node)| {
            (chances.of(side).max(highest), visits + node.visits)
        });
        let lowest = highest.saturating_sub(self.window);
        let doubt = self.exploration * ((visits + 1) as f32).sqrt();
        let mut best = (f32::MIN, first);
        let mut contenders = 0;
        for (child, (chances, node)) in (first..).zip(all) {
            let bound = chances.of(side) as f32 + doubt / (node.visits + 1) as f32;
            let contends = chances.of(side) >= lowest;
            best = select_unpredictable(contends & (bound > best.0), (bound, child), best);
            contenders += usize::from(contends);
        }
        (best.1, contenders)
    }

    fn trees_at_once(&self) -> usize {
        let nodes = if self.evaluator.batch_size() > 1 { NODES_FOR_BATCHES } else { NODES_AT_ONCE };
        (nodes / self.budget.max(1)).max(1)
    }

    /// Leaves the worths of all the decisions' moves at the start of the nodes, in order.
    fn search(&mut self, decisions: &[Decision]) {
        let game = decisions[0].game();
        let mut growing = std::mem::take(&mut self.growing);
        self.ahead.truncate(0);
        growing.clear();
        for decision in decisions {
            let first = self.ahead.positions.len();
            let spent = decision.moves().len();
            self.ahead.add_moves(game, decision.position(), decision.moves());
            let side = decision.side();
            let first_branch = (decision.key().bits() % 6) as usize;
            growing.push(Tree {
                roots: first..first + spent,
                side,
                first_branch,
                spent,
                leaf: first,
            });
        }
        self.nodes.clear();
        self.nodes
            .resize(self.ahead.positions.len(), Node { parent: NO_PARENT, ..Node::default() });
        self.ahead.evaluate(&*self.evaluator);
        while !growing.is_empty() && !decisions[0].is_cancelled() {
            growing.retain_mut(|tree| self.grow(game, tree));
            self.ahead.evaluate(&*self.evaluator);
            growing.iter().for_each(|tree| self.back_up(game, tree.leaf));
        }
        self.growing = growing;
    }

    /// Goes down to a leaf, and expands it unless the game is over there. False if the tree is done.
    fn grow(&mut self, game: &Game, tree: &mut Tree) -> bool {
        if tree.spent >= self.budget {
            return false;
        }
        let (mut index, contenders) = self.select(tree.roots.clone(), tree.side);
        if contenders < 2 {
            return false;
        }
        for depth in 1.. {
            let node = self.nodes[index];
            let position = &self.ahead.positions[index];
            self.nodes[index].visits += 1;
            if position.stage() == Stage::Over {
                break;
            }
            if node.branches.count() == 0 {
                let branches = self.ahead.expand(game, &{ *position });
                self.nodes[index].first_child = self.nodes.len() as u32;
                self.nodes[index].branches = branches;
                self.nodes.resize(
                    self.ahead.positions.len(),
                    Node { parent: index as u32, ..Node::default() },
                );
                tree.spent += branches.total();
                break;
            }
            // Rolls take turns, which samples them with the least noise. Siblings see the same order.
            let branch = node
                .branches
                .get((tree.first_branch + depth + node.visits as usize) % node.branches.count());
            let first = node.first_child as usize;
            (index, _) = self
                .select(first + branch.start..first + branch.end, game.side_of(position.mover()));
        }
        tree.spent += 1;
        tree.leaf = index;
        true
    }

    fn back_up(&mut self, game: &Game, mut index: usize) {
        while let Some(node) = self.nodes.get(index) {
            if node.branches.count() > 0 {
                let side = game.side_of(self.ahead.positions[index].mover());
                self.ahead.chances[index] =
                    node.branches.worth(&self.ahead.chances[node.first_child as usize..], side);
            }
            index = node.parent as usize;
        }
    }

    /// The rolls along the longest line of the last search.
    #[cfg(test)]
    pub(super) fn depth(&self) -> usize {
        let parent = |node: &&Node| self.nodes.get(node.parent as usize);
        self.nodes
            .iter()
            .map(|node| std::iter::successors(Some(node), parent).count() - 1)
            .fold(0, usize::max)
    }
}

impl Strategy for Mcts {
    fn choose(&mut self, decision: &Decision) -> Choice {
        super::choose_one(self, decision)
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        super::breaking(self.evaluator.ties(), decisions, |decisions| {
            let mut choices = Vec::with_capacity(decisions.len());
            for decisions in decisions.chunks(self.trees_at_once()) {
                self.search(decisions);
                super::add_best(decisions, &self.ahead.chances, &mut choices);
            }
            choices
        })
    }

    fn batch_size(&self) -> usize {
        self.evaluator.batch_size().max(super::GAMES_AT_ONCE).min(self.trees_at_once())
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        self.search(&[*decision]);
        let roots = self.ahead.chances[..decision.moves().len()].iter();
        Some(roots.map(|chances| chances.fraction(decision.side())).collect())
    }
}
