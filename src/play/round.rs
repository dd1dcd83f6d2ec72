//! One game in progress on the bitboard engine: the reference that every kernel must equal.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Deal;
use crate::error::{Error, Result};
use crate::game::{Game, MAX_ARMS, Move, Moves, Position, Roll, Stage};
use crate::strategy::{Decision, Stream};

/// How a game went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    /// By side: the entrant who played it.
    pub entrants: [u8; MAX_ARMS],
    /// The winning side. `None` if the game was unfinished.
    pub winner: Option<u8>,
    /// The side that forfeited.
    pub fault: Option<u8>,
    pub rolls: u32,
    /// By side.
    pub captures: [u32; MAX_ARMS],
    /// By side.
    pub shortcuts: [u32; MAX_ARMS],
}

impl Outcome {
    /// The mover's side loses. The win goes to the rival with the most progress, then the next to play.
    pub fn forfeit(&mut self, game: &Game, position: &Position) {
        let loser = game.side_of(position.mover());
        let rivals =
            game.others(position.mover())[..game.sides() - 1].iter().map(|&arm| game.side_of(arm));
        let progress =
            |&side: &usize| game.arms_of(side).map(|arm| game.progress(position, arm)).sum::<u32>();
        self.winner = rivals.rev().max_by_key(progress).map(|side| side as u8);
        self.fault = Some(loser as u8);
    }
}

/// One step of a game, forced or not: a roll with its move, or a give.
pub(crate) struct Ply<'a> {
    pub decision: &'a Decision<'a>,
    pub chosen: Move,
}

pub(crate) struct Round<'a> {
    pub game: &'a Game,
    pub deal: Deal,
    pub position: Position,
    pub cancelled: &'a AtomicBool,
}

impl Round<'_> {
    /// Plays until a side wins or `most_rolls` are rolled. `choose` is asked whenever there is a
    /// choice, and forfeits with `None`. `watch` sees every ply.
    #[inline]
    pub fn play(
        &mut self,
        most_rolls: u32,
        mut choose: impl FnMut(&Decision) -> Result<Option<Move>>,
        mut watch: impl FnMut(Ply),
    ) -> Result<Outcome> {
        let Self { game, deal, position, cancelled } = self;
        let mut outcome = Outcome { entrants: deal.entrants, ..Outcome::default() };
        let mut rolls_by_arm = [0; MAX_ARMS];
        let mut moves = Moves::new();
        while position.stage != Stage::Over && outcome.rolls < most_rolls {
            if cancelled.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let roller = position.roller();
            let roll: Option<Roll> = (position.stage == Stage::Roll)
                .then(|| deal.dice.roll(roller, rolls_by_arm[roller]));
            game.list_choices(position, roll, &mut moves);
            let stream = Stream { key: deal.bots, rolls: outcome.rolls };
            let decision = Decision { game, position, roll, moves: &moves, stream, cancelled };
            let Some(chosen) = (if moves.len() == 1 { Some(moves[0]) } else { choose(&decision)? })
            else {
                outcome.forfeit(game, position);
                return Ok(outcome);
            };
            watch(Ply { decision: &decision, chosen });

            let side = game.side_of(roller);
            rolls_by_arm[roller] += u32::from(roll.is_some());
            outcome.rolls += u32::from(roll.is_some());
            outcome.captures[side] += u32::from(chosen.victim().is_some());
            outcome.shortcuts[side] += u32::from(chosen.is_shortcut());
            game.play(position, chosen);
        }
        outcome.winner = game.winner(position).map(|side| side as u8);
        Ok(outcome)
    }
}
