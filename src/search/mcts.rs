//! Monte Carlo tree search with chance nodes.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use crate::eval::{Chances, Evaluator, Lookahead, Ties, each_padded};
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
    is_done: bool,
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
    /// Whether every move of a close decision is expanded once, before any is preferred.
    ///
    /// A user's evaluator seldom counts what the next roll is worth. A move would then look worse just for
    /// having been searched, and the search would end on one that it knows nothing of.
    expands_every_move: bool,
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
            expands_every_move: evaluator.ties() == Ties::Greedy,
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
        let lowest = self.lowest_contender(children.clone(), side);
        let chances = &self.ahead.chances[children.clone()];
        let nodes = &self.nodes[children.clone()];
        let mut visits = 0;
        each_padded(chances.len(), |child, is_new| {
            visits += nodes[child].visits * u32::from(is_new)
        });
        let doubt = self.exploration * ((visits + 1) as f32).sqrt();
        let mut best = (0, 0);
        let mut contenders = 0;
        each_padded(chances.len(), |child, is_new| {
            let chance = chances[child].of(side);
            let bound = chance as f32 + doubt / (nodes[child].visits + 1) as f32;
            let contends = chance >= lowest;
            // Positive floats sort as their bits do, and whole numbers are compared with no branch.
            let rank = select_unpredictable(contends, bound.to_bits() + 1, 0);
            best = select_unpredictable(rank > best.0, (rank, child), best);
            contenders += usize::from(contends & is_new);
        });
        (children.start + best.1, contenders)
    }

    /// The lowest chance that is within the window.
    #[inline(always)]
    fn lowest_contender(&self, children: Range<usize>, side: usize) -> i32 {
        let chances = &self.ahead.chances[children];
        let mut highest = 0;
        each_padded(chances.len(), |child, _| highest = highest.max(chances[child].of(side)));
        highest.saturating_sub(self.window)
    }

    /// Whether more than one move is within the window. Most decisions are not that close.
    #[inline(always)]
    fn is_close(&self, roots: Range<usize>, side: usize) -> bool {
        let lowest = self.lowest_contender(roots.clone(), side);
        let chances = &self.ahead.chances[roots];
        let mut contenders = 0;
        each_padded(chances.len(), |root, is_new| {
            contenders += u32::from(is_new & (chances[root].of(side) >= lowest))
        });
        contenders > 1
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
        for decision in decisions {
            self.ahead.add_moves(game, decision.position(), decision.moves());
        }
        self.ahead.evaluate(&*self.evaluator);
        self.nodes.clear();
        self.nodes
            .resize(self.ahead.positions.len(), Node { parent: NO_PARENT, ..Node::default() });

        growing.clear();
        let mut first = 0;
        for decision in decisions {
            let spent = decision.moves().len();
            let roots = first..first + spent;
            let side = decision.side();
            if self.is_close(roots.clone(), side) {
                let first_branch = (decision.key().bits() % 6) as usize;
                growing.push(Tree {
                    roots,
                    side,
                    first_branch,
                    spent,
                    leaf: first,
                    is_done: false,
                });
            }
            first += spent;
        }
        while !growing.is_empty() && !decisions[0].is_cancelled() {
            growing.iter_mut().for_each(|tree| tree.is_done = !self.grow(game, tree));
            self.ahead.evaluate(&*self.evaluator);
            growing.retain(|tree| !tree.is_done);
            growing.iter().for_each(|tree| self.back_up(game, tree.leaf));
        }
        self.growing = growing;
    }

    /// The move to search next, unless the tree is done.
    #[inline(always)]
    fn next_root(&self, tree: &Tree) -> Option<usize> {
        if self.expands_every_move
            && let Some(unseen) = tree.roots.clone().find(|&root| self.nodes[root].visits == 0)
        {
            return Some(unseen);
        }
        if tree.spent >= self.budget {
            return None;
        }
        let (root, contenders) = self.select(tree.roots.clone(), tree.side);
        (contenders > 1).then_some(root)
    }

    /// Goes down to a leaf, and expands it unless the game is over there. False if the tree is done.
    fn grow(&mut self, game: &Game, tree: &mut Tree) -> bool {
        let Some(mut index) = self.next_root(tree) else { return false };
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
