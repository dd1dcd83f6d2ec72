//! One game in progress on the plain engine: the reference that every kernel must equal.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Answer, Deal, Outcome};
use crate::error::{Error, Result};
use crate::game::{Game, MAX_ARMS, Move, Moves, Position, Roll, Stage};
use crate::strategy::{Decision, Stream};

/// One step of a game, forced or not: a roll with its move, or a give.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ply {
    /// The position before the move.
    pub position: Position,
    /// There is no roll before a give.
    pub roll: Option<Roll>,
    /// How many moves were legal.
    pub choices: usize,
    /// The move that was made. A forfeit has none.
    pub chosen: Option<Move>,
}

impl Ply {
    /// What the roller did: `rolls 3: 5x47`.
    pub fn text(&self, game: &Game) -> String {
        let deed = match (self.roll, self.position.mover()) {
            (None, _) => "names a teammate".to_owned(),
            (Some(roll), mover) if mover == self.position.roller() => {
                format!("rolls {}", game.roll_text(&self.position, roll))
            }
            (Some(roll), mover) => format!("rolls {roll} for arm {mover}"),
        };
        format!("{deed}: {}", self.chosen.map_or("forfeits".to_owned(), |mv| game.move_text(mv)))
    }

    /// The moves that were legal.
    pub fn moves(&self, game: &Game) -> Moves {
        let mut moves = Moves::new();
        game.list_choices(&self.position, self.roll, &mut moves);
        moves
    }
}

#[derive(Clone)]
pub(crate) struct GameState {
    pub deal: Deal,
    pub position: Position,
    /// It covers the game so far.
    pub outcome: Outcome,
    pub rolls_by_arm: [u32; MAX_ARMS],
}

impl GameState {
    #[inline]
    pub fn new(deal: Deal, position: Position) -> Self {
        let outcome = Outcome { entrants: deal.entrants, ..Outcome::default() };
        Self { deal, position, outcome, rolls_by_arm: [0; MAX_ARMS] }
    }

    #[inline]
    pub fn goes_on(&self, max_rolls: u32) -> bool {
        self.position.stage != Stage::Over && self.outcome.rolls < max_rolls
    }

    /// What the roller rolls now, unless a teammate is to be named first.
    #[inline]
    pub fn roll(&self) -> Option<Roll> {
        let roller = self.position.roller();
        (self.position.stage == Stage::Roll)
            .then(|| self.deal.dice.roll(roller, self.rolls_by_arm[roller]))
    }

    #[inline]
    pub fn stream(&self) -> Stream {
        Stream { key: self.deal.bots, rolls: self.outcome.rolls }
    }

    /// Plays one of the choices for [`GameState::roll`].
    #[inline]
    pub fn advance(&mut self, game: &Game, chosen: Move) {
        let roller = self.position.roller();
        let side = game.side_of(roller);
        let rolls = u32::from(self.position.stage == Stage::Roll);
        self.rolls_by_arm[roller] += rolls;
        self.outcome.rolls += rolls;
        self.outcome.captures[side] += u32::from(chosen.victim().is_some());
        self.outcome.shortcuts[side] += u32::from(chosen.is_shortcut());
        game.play(&mut self.position, chosen);
    }

    /// Plays until a side wins or `max_rolls` are rolled. `choose` is asked whenever there is a
    /// choice. `watch` sees every ply.
    #[inline]
    pub fn play(
        &mut self,
        game: &Game,
        max_rolls: u32,
        cancelled: &AtomicBool,
        mut choose: impl FnMut(&Decision) -> Result<Answer>,
        mut watch: impl FnMut(Ply),
    ) -> Result<Outcome> {
        let mut moves = Moves::new();
        while self.goes_on(max_rolls) {
            if cancelled.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let position = &self.position;
            let roll = self.roll();
            let stream = self.stream();
            game.list_choices(position, roll, &mut moves);
            let chosen = match *moves {
                [only] => Ok(only),
                _ => choose(&Decision { game, position, roll, moves: &moves, stream, cancelled })?,
            };
            watch(Ply { position: *position, roll, choices: moves.len(), chosen: chosen.ok() });
            match chosen {
                Ok(chosen) => self.advance(game, chosen),
                Err(kind) => {
                    self.outcome.forfeit(game, position, kind);
                    return Ok(self.outcome);
                }
            }
        }
        self.outcome.winner = game.winner(&self.position).map(|side| side as u8);
        Ok(self.outcome)
    }
}
