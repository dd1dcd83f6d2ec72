//! The tree of one decision, which grows by one node in each simulation.

use crate::game::dice::Key;
use crate::game::{Move, Moves, Position, Roll, Stage};
use crate::strategy::Decision;

const ROOT: usize = 0;
/// The root is nobody's child or sibling, so its number can stand for none.
const NONE: u32 = ROOT as u32;
/// The rolls within the tree have a channel that no arm of a playout uses.
const ROLL_CHANNEL: u8 = u8::MAX;

/// A node stands for the position after a move. The root stands for the decision itself.
#[derive(Clone, Copy)]
struct Node {
    mv: Move,
    visits: u32,
    /// The simulations through this node that its side won.
    wins: u32,
    /// The node that was added before this one, for the same parent and roll.
    older_sibling: u32,
    /// Each roll has its newest child here. A give, and the root, use only the first.
    newest_child: [u32; 6],
    /// How many moves of its roll were left to try when it was added.
    untried: u8,
    /// The side that made the move.
    side: u8,
}

impl Node {
    const BLANK: Self = Self {
        mv: Move::pass(false),
        visits: 0,
        wins: 0,
        older_sibling: NONE,
        newest_child: [NONE; 6],
        untried: 0,
        side: 0,
    };
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// The nodes below the root that the latest simulation has passed.
    path: Vec<u32>,
    key: Key,
    /// How many simulations have ended.
    pub simulations: u32,
}

impl Tree {
    /// Starts over for this decision.
    pub fn reset(&mut self, decision: &Decision) {
        self.nodes.clear();
        self.nodes.push(Node::BLANK);
        self.key = decision.key();
        self.simulations = 0;
    }

    /// The moves that the latest simulation has made within the tree.
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// Begins a simulation: goes down until it has added a node, or the game is over. Returns where it
    /// stopped, and the dice for the rest of that game.
    ///
    /// `bonus` gives `exploration × √(ln N)` for N visits, and `moves` is room to list moves in.
    pub fn descend(
        &mut self,
        decision: &Decision,
        bonus: &[f64],
        moves: &mut Moves,
    ) -> (Position, Key) {
        let game = decision.game();
        let dice = self.key.child(self.simulations.into());
        let mut position = *decision.position();
        let mut parent = ROOT;
        let mut roll = None;
        self.path.clear();
        loop {
            let branch = roll.map_or(0, Roll::index);
            let newest = self.nodes[parent].newest_child[branch];
            let grows = newest == NONE || self.nodes[newest as usize].untried > 0;
            let side = game.side_of(position.mover());
            let child = if !grows {
                self.most_promising(newest, bonus)
            } else if parent == ROOT {
                self.add_child(parent, branch, decision.moves(), side)
            } else {
                game.list_choices(&position, roll, moves);
                self.add_child(parent, branch, moves, side)
            };
            self.path.push(child as u32);
            game.play(&mut position, self.nodes[child].mv);
            if grows || position.stage() == Stage::Over {
                return (position, dice);
            }
            let face = dice.draw(ROLL_CHANNEL, self.path.len() as u32, Roll::ALL.len() as u8);
            roll = (position.stage() == Stage::Roll).then_some(Roll::ALL[usize::from(face)]);
            parent = child;
        }
    }

    /// Ends the simulation with the side that won it.
    pub fn back_up(&mut self, winner: Option<usize>) {
        for &index in &self.path {
            let node = &mut self.nodes[index as usize];
            node.visits += 1;
            node.wins += u32::from(winner == Some(node.side.into()));
        }
        self.simulations += 1;
    }

    /// How many simulations began with this move of the decision.
    pub fn visits_of(&self, mv: Move) -> u32 {
        let mut tried = self.siblings(self.nodes[ROOT].newest_child[0]);
        tried.find(|(_, node)| node.mv == mv).map_or(0, |(_, node)| node.visits)
    }

    /// The move with the most visits, and of those the one with the most wins.
    pub fn most_visited(&self) -> Option<Move> {
        let tried = self.siblings(self.nodes[ROOT].newest_child[0]);
        tried.max_by_key(|(_, node)| (node.visits, node.wins)).map(|(_, node)| node.mv)
    }

    /// The moves are tried in turn from a random one, so that their order favours none.
    fn add_child(&mut self, parent: usize, branch: usize, moves: &[Move], side: usize) -> usize {
        let older_sibling = self.nodes[parent].newest_child[branch];
        let count = moves.len() as u8;
        let untried = match older_sibling {
            NONE => count - 1,
            older => self.nodes[older as usize].untried - 1,
        };
        let first = self.key.draw(branch as u8, parent as u32, count);
        let mv = moves[usize::from((first + untried) % count)];
        let child = self.nodes.len();
        self.nodes.push(Node { mv, older_sibling, untried, side: side as u8, ..Node::BLANK });
        self.nodes[parent].newest_child[branch] = child as u32;
        child
    }

    /// The sibling with the highest upper confidence bound.
    fn most_promising(&self, newest: u32, bonus: &[f64]) -> usize {
        let mut best = newest as usize;
        if self.nodes[best].older_sibling == NONE {
            return best;
        }
        let all_visits: u32 = self.siblings(newest).map(|(_, node)| node.visits).sum();
        let bonus = bonus[all_visits as usize];
        let mut highest = f64::MIN;
        for (index, node) in self.siblings(newest) {
            let visits = f64::from(node.visits);
            let bound = f64::from(node.wins) / visits + bonus / visits.sqrt();
            best = std::hint::select_unpredictable(bound > highest, index, best);
            highest = highest.max(bound);
        }
        best
    }

    /// They go from this one to the oldest.
    fn siblings(&self, newest: u32) -> impl Iterator<Item = (usize, &Node)> {
        let mut next = newest;
        std::iter::from_fn(move || {
            let index = (next != NONE).then_some(next as usize)?;
            next = self.nodes[index].older_sibling;
            Some((index, &self.nodes[index]))
        })
    }
}
