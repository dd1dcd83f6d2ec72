//! A solved game, and what it says of positions and moves.

use std::fmt;

use super::bounds::as_chance;
use super::layout::Layout;
use super::{TOLERANCE, sweep};
use crate::error::Result;
use crate::eval::{Chances, Evaluator, Ties};
use crate::game::{Game, Kind, Move, Position, Stage};
use crate::system::Work;

/// The chance of every position of one two-player game, when both play perfectly.
///
/// A game that never ends counts as half a win. Positions and moves must be of [`Table::game`].
#[derive(Clone)]
pub struct Table {
    pub(super) game: Game,
    pub(super) layout: Layout,
    /// There is one for each slot.
    pub(super) chances: Vec<u32>,
}

impl Table {
    /// Solves the game on the current rayon pool. One that is too large is refused at once.
    pub fn solve(game: &Game) -> Result<Self> {
        Self::solve_for(game, &Work::default())
    }

    pub(super) fn solve_for(game: &Game, work: &Work) -> Result<Self> {
        let layout = Layout::new(game)?;
        let chances = sweep::solve(game, &layout, work)?;
        Ok(Self { game: game.clone(), layout, chances })
    }

    /// The game that is solved.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The chance of [`Position::roller`]: the player about to roll or, at the end, the winner.
    pub fn win(&self, position: &Position) -> f64 {
        if position.stage() == Stage::Over {
            return 1.0;
        }
        let seat = self.game.side_of(position.roller());
        let [own, other] = [seat, 1 - seat]
            .map(|seat| self.layout.number(position.marbles[self.game.arms()[seat]]));
        as_chance(self.chances[self.layout.slot(seat, own, other)])
    }

    /// The chance of the player at `arm`.
    pub fn win_for(&self, position: &Position, arm: usize) -> f64 {
        if position.roller() == arm { self.win(position) } else { 1.0 - self.win(position) }
    }

    /// The mover's chance after one of the position's legal moves.
    pub fn move_value(&self, position: &Position, mv: Move) -> f64 {
        self.win_for(&self.game.after(position, mv), position.mover())
    }

    /// The best of these moves, or `None` of none.
    ///
    /// A pass must be clearly best: in a standoff it ties with the move that it puts off for ever.
    pub fn best_move(&self, position: &Position, moves: &[Move]) -> Option<Move> {
        let merit = |mv: Move| {
            self.move_value(position, mv) - if mv.kind() == Kind::Pass { TOLERANCE } else { 0.0 }
        };
        moves.iter().copied().min_by(|&a, &b| merit(b).total_cmp(&merit(a)))
    }
}

impl Evaluator for Table {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        chances.extend(positions.iter().map(|position| {
            let first = self.win_for(position, self.game.arms()[0]) * f64::from(Chances::CERTAIN);
            let first = first.round() as u32;
            Chances::from_odds(&[first, Chances::CERTAIN as u32 - first])
        }));
    }

    fn ties(&self) -> Ties {
        Ties::First
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Table({} on arms {:?})", self.game.rules(), self.game.arms())
    }
}
