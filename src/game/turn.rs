//! Playing a move: marbles shift, the turn passes, the game ends.

use super::{Game, Kind, Move, Place, Position, Stage};

impl Game {
    /// The position after one of its legal moves.
    #[inline]
    #[must_use]
    pub fn after(&self, position: &Position, mv: Move) -> Position {
        let mut next = *position;
        self.play(&mut next, mv);
        next
    }

    /// [`Game::after`] in place.
    #[inline]
    pub(crate) fn play(&self, position: &mut Position, mv: Move) {
        let mover = position.mover();
        if mv.kind == Kind::Give {
            (position.mover, position.stage) = (mv.other, Stage::Roll);
            return;
        }
        if let (Some(victim), Some(place)) = (mv.victim(), self.captured_place(position, mv)) {
            position.marbles[victim] = position.marbles[victim].moved(place, Place::BASE);
        }
        let own = position.marbles[mover];
        position.marbles[mover] =
            if mv.kind == Kind::Pass { own } else { own.moved(mv.from, mv.to) };

        if self.is_finished(position, mover)
            && self.unfinished_teammates(position, mover).next().is_none()
        {
            self.end(position, self.side_of(mover));
        } else {
            let left = self.others(position.roller())[0];
            self.hand_die_to(position, if mv.again { position.roller() } else { left });
        }
    }

    /// The side that has won, once the game is over.
    #[inline]
    pub fn winner(&self, position: &Position) -> Option<usize> {
        (position.stage == Stage::Over).then(|| self.side_of(position.roller()))
    }

    /// Whether all of one player's marbles are home.
    #[inline]
    pub fn is_finished(&self, position: &Position, arm: usize) -> bool {
        let marbles = self.marbles(position, arm);
        (marbles[0] > self.board().last_hole)
            & (marbles[marbles.len() - 1] <= self.board().home_end)
    }

    pub(super) fn unfinished_teammates(
        &self,
        position: &Position,
        arm: usize,
    ) -> impl Iterator<Item = usize> {
        self.arms_of(self.side_of(arm))
            .filter(move |&other| other != arm && !self.is_finished(position, other))
    }

    /// Makes it the turn of `roller`, who rolls for a teammate if finished.
    #[inline]
    pub(crate) fn hand_die_to(&self, position: &mut Position, roller: usize) {
        let (mut mover, mut stage) = (roller, Stage::Roll);
        if self.team_size() > 1 && self.is_finished(position, roller) {
            let mut teammates = self.unfinished_teammates(position, roller);
            match (teammates.next(), teammates.next()) {
                (Some(only), None) => mover = only,
                _ => stage = Stage::Give,
            }
        }
        (position.roller, position.mover, position.stage) = (roller as u8, mover as u8, stage);
    }

    pub(crate) fn end(&self, position: &mut Position, winner: usize) {
        let lowest_arm = self.arms()[winner] as u8;
        (position.roller, position.mover, position.stage) = (lowest_arm, lowest_arm, Stage::Over);
    }
}
