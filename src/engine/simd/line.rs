//! The moves that a lane has made, from which its game's plies can be shown.

use crate::engine::{Deal, GameState, Referee, Watcher};
use crate::error::Result;
use crate::game::{Move, Place, Position};
use crate::strategy::{Decision, FaultKind};

/// What was done with one roll. A pass goes from base to base.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub mover: u8,
    pub from: Place,
    pub to: Place,
}

/// Shows a game whose `line` has an entry for each roll. No strategy is asked again.
pub(super) fn show(
    referee: &Referee,
    (deal, line): (Deal, &[Played]),
    forfeited: Option<(&Position, FaultKind)>,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let choose = |decision: &Decision| {
        Ok(match (line.get(decision.stream.rolls as usize), forfeited) {
            (Some(played), _) if decision.roll.is_none() => Ok(Move::give(played.mover.into())),
            (Some(played), _) => {
                Ok(decision.best_by(|mv| (mv.from, mv.to) == (played.from, played.to)))
            }
            (None, Some((position, kind))) if position == decision.position => Err(kind),
            (None, Some((position, _))) => Ok(Move::give(position.mover())),
            (None, None) => unreachable!("the line goes on to the end of the game"),
        })
    };
    let game = &referee.contest.game;
    let start = referee.contest.start;
    let watch = |ply| watcher.see(ply);
    GameState::new(deal, start)
        .play(game, game.rules().max_rolls, referee.cancelled, choose, watch)
        .map(drop)
}
