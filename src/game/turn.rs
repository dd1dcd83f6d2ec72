//! Playing a move: marbles shift, the turn passes, the game ends.

use super::{Game, Kind, Marbles, Move, Place, Position, Stage};

/// What all the moves of a position have in common.
struct Turn {
    mover: usize,
    own: Marbles,
    roller: u8,
    left: u8,
    all_home: u32,
    has_teams: bool,
}

impl Game {
    /// The position after one of its legal moves.
    #[inline]
    #[must_use]
    pub fn after(&self, position: &Position, mv: Move) -> Position {
        let mut next = *position;
        self.play(&mut next, mv);
        next
    }

    /// Appends the position after each move.
    #[inline]
    pub(crate) fn add_successors(
        &self,
        position: &Position,
        moves: &[Move],
        positions: &mut Vec<Position>,
    ) {
        self.play_each(position, moves, |mv| mv.other, positions);
    }

    /// [`Game::add_successors`] for moves that may lack their `other` arm.
    #[inline(always)]
    pub(super) fn play_each<'a>(
        &self,
        position: &Position,
        moves: impl IntoIterator<Item = &'a Move>,
        other: impl Fn(&Move) -> u8,
        positions: &mut Vec<Position>,
    ) {
        let turn = self.turn(position);
        let parent = *position;
        for mv in moves {
            // Each is played where it will lie: to copy a position that has just changed stalls the CPU.
            positions.push(parent);
            if let Some(next) = positions.last_mut() {
                self.play_turn(&turn, mv, other(mv), next);
            }
        }
    }

    /// [`Game::after`] in place.
    #[inline]
    pub(crate) fn play(&self, position: &mut Position, mv: Move) {
        self.play_turn(&self.turn(position), &mv, mv.other, position);
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Turn {
        let mover = position.mover();
        let left = self.others(position.roller())[0] as u8;
        Turn {
            mover,
            own: position.marbles[mover],
            roller: position.roller,
            left,
            all_home: self.all_home,
            has_teams: self.team_size() > 1,
        }
    }

    #[inline(always)]
    fn play_turn(&self, turn: &Turn, mv: &Move, other: u8, position: &mut Position) {
        let own = turn.own.moved(mv.from, mv.to);
        let roller = [turn.left, turn.roller][usize::from(mv.again)];
        position.marbles[turn.mover] = own;
        position.count = mv.count;
        if (other != Move::NOBODY) | (own.packed() == turn.all_home) | turn.has_teams {
            self.finish_turn(Move { other, ..*mv }, position, roller.into());
        } else {
            position.roller = roller;
            position.mover = roller;
        }
    }

    /// What only some moves need: captures, gives, wins and finished rollers.
    #[inline(never)]
    fn finish_turn(&self, mv: Move, position: &mut Position, roller: usize) {
        let mover = position.mover();
        if mv.kind == Kind::Give {
            position.mover = mv.other;
            position.stage = Stage::Roll;
            return;
        }
        if let (Some(victim), Some(place)) = (mv.victim(), self.captured_place(position, mv)) {
            position.marbles[victim] = position.marbles[victim].moved(place, Place::BASE);
        }
        if self.is_finished(position, mover)
            && self.unfinished_teammates(position, mover).next().is_none()
        {
            self.end(position, self.side_of(mover));
        } else {
            self.hand_die_to(position, roller);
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
        // Marbles are sorted and home has a hole for each, so they can fill it in only one way.
        position.marbles[arm].packed() == self.all_home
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
        let mut mover = roller;
        let mut stage = Stage::Roll;
        if self.team_size() > 1 && self.is_finished(position, roller) {
            let mut teammates = self.unfinished_teammates(position, roller);
            match (teammates.next(), teammates.next()) {
                (Some(only), None) => mover = only,
                _ => stage = Stage::Give,
            }
        }
        position.roller = roller as u8;
        position.mover = mover as u8;
        position.stage = stage;
    }

    pub(crate) fn end(&self, position: &mut Position, winner: usize) {
        let lowest_arm = self.arms()[winner] as u8;
        position.roller = lowest_arm;
        position.mover = lowest_arm;
        position.stage = Stage::Over;
    }
}
