//! How a game went.

use crate::game::{Game, MAX_ARMS, Position};
use crate::strategy::FaultKind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    /// For each side, this has the entrant who played it.
    pub entrants: [u8; MAX_ARMS],
    /// The winning side. `None` if the game was unfinished.
    pub winner: Option<u8>,
    /// The side that forfeited.
    pub fault: Option<u8>,
    /// What for, if one did.
    pub fault_kind: FaultKind,
    pub rolls: u32,
    /// There is one for each side.
    pub captures: [u32; MAX_ARMS],
    /// There is one for each side.
    pub shortcuts: [u32; MAX_ARMS],
}

impl Outcome {
    pub fn is_won_by(&self, entrant: u8) -> bool {
        self.winner.is_some_and(|side| self.entrants[usize::from(side)] == entrant)
    }

    /// The mover's side loses. The win goes to the rival with the most progress, then the next to play.
    pub fn forfeit(&mut self, game: &Game, position: &Position, kind: FaultKind) {
        let loser = game.side_of(position.mover());
        let rivals =
            game.others(position.mover())[..game.sides() - 1].iter().map(|&arm| game.side_of(arm));
        let progress =
            |&side: &usize| game.arms_of(side).map(|arm| game.progress(position, arm)).sum::<u32>();
        self.winner = rivals.rev().max_by_key(progress).map(|side| side as u8);
        self.fault = Some(loser as u8);
        self.fault_kind = kind;
    }
}
