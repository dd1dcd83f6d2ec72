//! Monte Carlo tree search with chance nodes.

use std::ops::Range;
use std::sync::Arc;

use super::Lookahead;
use super::lookahead::{Branches, best_for};
use crate::eval::{Chances, Evaluator};
use crate::game::{Game, Stage};
use crate::strategy::{Choice, Decision, Strategy};

/// A node is a position that waits for a roll. Its position and worth are in the [`Lookahead`].
#[derive(Clone, Copy, Default)]
struct Node {
    visits: u32,
    first_child: u32,
    /// None until the node is expanded.
    branches: Branches,
}

/// Grows a tree where it matters most, one leaf at a time.
///
/// A descent samples each roll and picks each move by an upper confidence bound. The leaf is
/// expanded for all six rolls, and the evaluator stands in for a playout. On the way back a node
/// becomes the mean, over the rolls, of the child that its mover likes best (max-n).
pub struct Mcts {
    evaluator: Arc<dyn Evaluator>,
    budget: usize,
    /// In the units of [`Chances`].
    exploration: f32,
    /// How far behind the best a move may be, and still be searched.
    window: i32,
    tree: Lookahead,
    nodes: Vec<Node>,
    path: Vec<usize>,
}

impl Mcts {
    /// `budget` is the positions to evaluate for one decision; the last expansion may overrun it.
    ///
    /// `exploration` is the doubt in a position that has not been searched, as a chance from 0 to 1.
    /// The search ends early once one move leads by `doubt × √budget`.
    pub fn new(evaluator: Arc<dyn Evaluator>, budget: usize, exploration: f64, doubt: f64) -> Self {
        let certain = f64::from(Chances::CERTAIN);
        let (exploration, window) =
            ((exploration * certain) as f32, (doubt * (budget as f64).sqrt() * certain) as i32);
        Self {
            evaluator,
            budget,
            exploration,
            window,
            tree: Lookahead::new(),
            nodes: Vec::new(),
            path: Vec::new(),
        }
    }

    /// The child to search next, among those within the window, and how many of those there are.
    fn select(&self, children: Range<usize>, side: usize) -> (usize, usize) {
        let worth = |child: usize| self.tree.chances[child].of(side);
        let lowest = children.clone().map(worth).fold(0, i32::max).saturating_sub(self.window);
        let visits: u32 = self.nodes[children.clone()].iter().map(|node| node.visits).sum();
        let doubt = self.exploration * ((visits + 1) as f32).sqrt();
        let (mut best, mut contenders) = ((f32::MIN, children.start), 0);
        for child in children.filter(|&child| worth(child) >= lowest) {
            let bound = worth(child) as f32 + doubt / (self.nodes[child].visits + 1) as f32;
            best = if bound > best.0 { (bound, child) } else { best };
            contenders += 1;
        }
        (best.1, contenders)
    }

    /// Goes down from a child of the root to a leaf, and expands it unless the game is over there.
    fn descend(&mut self, game: &Game, mut index: usize, first_branch: usize) {
        self.path.clear();
        loop {
            let (node, position) = (self.nodes[index], self.tree.positions[index]);
            self.nodes[index].visits += 1;
            if position.stage() == Stage::Over {
                return;
            }
            self.path.push(index);
            if node.branches.count() == 0 {
                self.nodes[index].first_child = self.nodes.len() as u32;
                self.nodes[index].branches = self.tree.expand(game, &*self.evaluator, &position);
                self.nodes.resize(self.tree.positions.len(), Node::default());
                return;
            }
            // Rolls take turns, which samples them with the least noise. Siblings see the same order.
            let branch = node.branches.get(
                (first_branch + self.path.len() + node.visits as usize) % node.branches.count(),
            );
            let first = node.first_child as usize;
            (index, _) = self
                .select(first + branch.start..first + branch.end, game.side_of(position.mover()));
        }
    }

    /// The rolls along the longest line of the last search.
    #[cfg(test)]
    pub(super) fn depth(&self) -> usize {
        let mut depths = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let children = (0..node.branches.count()).flat_map(|branch| node.branches.get(branch));
            children
                .for_each(|child| depths[node.first_child as usize + child] = depths[index] + 1);
        }
        depths.into_iter().max().unwrap_or(0)
    }

    fn back_up(&mut self, game: &Game) {
        for &index in self.path.iter().rev() {
            let (node, side) =
                (self.nodes[index], game.side_of(self.tree.positions[index].mover()));
            self.tree.chances[index] =
                node.branches.worth(&self.tree.chances[node.first_child as usize..], side);
        }
    }
}

impl Strategy for Mcts {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let (game, moves, side) = (decision.game(), decision.moves(), decision.side());
        self.tree.begin(game, &*self.evaluator, decision.position(), moves);
        self.nodes.clear();
        self.nodes.resize(moves.len(), Node::default());
        let first_branch = (decision.key().bits() % 6) as usize;
        // A descent that ends in a finished game evaluates nothing, but must count as work.
        let mut descents = 0;
        while self.nodes.len() + descents < self.budget && !decision.is_cancelled() {
            let (child, contenders) = self.select(0..moves.len(), side);
            if contenders < 2 {
                break;
            }
            self.descend(game, child, first_branch);
            self.back_up(game);
            descents += 1;
        }
        Ok(moves[best_for(side, &self.tree.chances[..moves.len()])])
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        self.choose(decision).ok()?;
        let roots = self.tree.chances[..decision.moves().len()].iter();
        Some(
            roots
                .map(|it| f64::from(it.of(decision.side())) / f64::from(Chances::CERTAIN))
                .collect(),
        )
    }
}
