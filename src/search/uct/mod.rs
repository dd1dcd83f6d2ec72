//! Upper confidence bounds applied to trees, as in Kocsis and Szepesvári (2006).

mod tree;

use std::collections::VecDeque;

use crate::engine::simd::{Playout, PlayoutSource, WholePlayouts};
use crate::game::Moves;
use crate::strategy::{Choice, Decision, Effort, Policy, Setup, Strategy};
use tree::Tree;

/// Only some of the games wait for a move at any time, and their trees should fill all lanes.
const GAMES_AT_ONCE: usize = 512;
/// The trees that grow side by side have up to this many nodes together, which take 100 MB.
const NODES_AT_ONCE: usize = 1 << 21;

/// The textbook's Monte Carlo tree search, which needs no evaluator.
///
/// A simulation samples each roll, and picks each move by its mean plus `exploration × √(ln N / n)`. It
/// adds one node, and plays the game from there to its end. Each side counts a win as 1, and all else
/// as 0. The move with the most visits is played.
///
/// A tree waits for each result before its next simulation. So the lanes of the vector kernel hold
/// the playouts of many games' decisions, one for each tree.
pub struct Uct {
    simulations: u32,
    /// For N visits, this has `exploration × √(ln N)`.
    bonus: Vec<f64>,
    engine: WholePlayouts,
    trees: Vec<Tree>,
    simulated_moves: u64,
}

impl Uct {
    /// Each decision gets this many `simulations`, whose playouts all players play by `policy`.
    pub fn new(setup: &Setup, simulations: u32, exploration: f64, policy: Policy) -> Self {
        let simulations = simulations.max(1);
        let bonus = |visits: u32| exploration * libm::log(visits.max(1).into()).sqrt();
        Self {
            simulations,
            bonus: (0..simulations).map(bonus).collect(),
            engine: WholePlayouts::new(setup.game.clone(), policy, setup.work.kernel),
            trees: Vec::new(),
            simulated_moves: 0,
        }
    }

    fn trees_at_once(&self) -> usize {
        (NODES_AT_ONCE / self.simulations as usize).max(1)
    }

    /// Grows a tree for each decision. There is at least one.
    fn search(&mut self, decisions: &[Decision]) -> &[Tree] {
        self.trees.resize_with(self.trees.len().max(decisions.len()), Tree::default);
        let trees = &mut self.trees[..decisions.len()];
        trees.iter_mut().zip(decisions).for_each(|(tree, decision)| tree.reset(decision));
        let mut forest = Forest {
            decisions,
            trees,
            ready: (0..decisions.len()).collect(),
            simulations: self.simulations,
            bonus: &self.bonus,
            moves: Moves::new(),
            moves_in_trees: 0,
        };
        let rolls = self.engine.play(&mut forest, decisions[0].cancelled);
        self.simulated_moves += rolls + forest.moves_in_trees;
        &self.trees[..decisions.len()]
    }
}

impl Strategy for Uct {
    fn choose(&mut self, decision: &Decision) -> Choice {
        super::choose_one(self, decision)
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        let mut choices = Vec::with_capacity(decisions.len());
        for decisions in decisions.chunks(self.trees_at_once()) {
            for (tree, decision) in self.search(decisions).iter().zip(decisions) {
                choices.push(Ok(tree.most_visited().unwrap_or(decision.moves()[0])));
            }
        }
        choices
    }

    fn batch_size(&self) -> usize {
        GAMES_AT_ONCE.min(2 * self.trees_at_once())
    }

    /// A move's score is its share of the simulations.
    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        let simulations = f64::from(self.simulations);
        let tree = &self.search(&[*decision])[0];
        let share = |&mv| f64::from(tree.visits_of(mv)) / simulations;
        Some(decision.moves().iter().map(share).collect())
    }

    fn effort(&self) -> Effort {
        Effort::Simulated(self.simulated_moves)
    }
}

/// The trees of one search, as a source of playouts. A ticket is the number of a tree.
struct Forest<'a> {
    decisions: &'a [Decision<'a>],
    trees: &'a mut [Tree],
    /// These trees are ready for their next simulation. They take turns, so that all end together.
    ready: VecDeque<usize>,
    simulations: u32,
    bonus: &'a [f64],
    moves: Moves,
    moves_in_trees: u64,
}

impl PlayoutSource for Forest<'_> {
    fn width(&self) -> usize {
        self.trees.len()
    }

    fn next(&mut self) -> Option<Playout> {
        let ticket = self.ready.pop_front()?;
        let tree = &mut self.trees[ticket];
        let (position, dice) = tree.descend(&self.decisions[ticket], self.bonus, &mut self.moves);
        self.moves_in_trees += tree.depth() as u64;
        Some(Playout { position, dice, ticket })
    }

    fn finish(&mut self, ticket: usize, winner: Option<usize>) {
        let tree = &mut self.trees[ticket];
        tree.back_up(winner);
        if tree.simulations < self.simulations {
            self.ready.push_back(ticket);
        }
    }
}
