//! One place in a batch, and the game that it holds.

use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use crate::engine::{Answer, Contest, Dealer, GameState};
use crate::game::{Move, Moves, Position, Roll};
use crate::strategy::{Decision, Policy};
use crate::system::Cancel;

/// The entrant whom the caller plays against opponents.
const AGENT: u8 = 0;

/// What all the slots of a batch have in common.
pub(super) struct Table {
    pub contest: Contest,
    /// By player.
    pub policies: Vec<Option<Policy>>,
    pub is_self_play: bool,
    pub shows_afterstates: bool,
    pub cancel: Cancel,
}

/// The games that a slot plays one after another, as a run with this seed numbers them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Series {
    pub seed: u64,
    /// Of the one in play.
    pub number: u64,
    pub stride: u64,
}

impl Series {
    pub fn next(self) -> Self {
        Self { number: self.number + self.stride, ..self }
    }
}

#[derive(Clone)]
pub(super) struct Slot {
    pub series: Series,
    pub state: GameState,
    /// The arm for which the caller last chose in this game.
    pub chooser: Option<u8>,
    pub roll: Option<Roll>,
    /// Those for the caller may lack their victims.
    pub moves: Moves,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    Caller,
    Opponent { player: usize },
    Ended { chooser: usize },
}

impl Slot {
    pub fn new(table: &Table, series: Series) -> Self {
        let mut deals =
            Dealer::with_seed(&table.contest, series.seed, series.number..series.number + 1);
        let state = GameState::new(deals.next().unwrap_or_default(), table.contest.start);
        Self { series, state, chooser: None, roll: None, moves: Moves::new() }
    }

    #[inline]
    fn goes_on(&self, table: &Table) -> bool {
        self.state.goes_on(table.contest.game.rules().max_rolls)
            && self.state.outcome.fault.is_none()
    }

    #[inline]
    fn is_callers(&self, table: &Table, arm: usize) -> bool {
        table.is_self_play || self.state.deal.entrants[table.contest.game.side_of(arm)] == AGENT
    }

    #[inline]
    pub fn decision<'a>(&'a self, table: &'a Table, cancelled: &'a AtomicBool) -> Decision<'a> {
        Decision {
            game: &table.contest.game,
            position: &self.state.position,
            roll: self.roll,
            moves: &self.moves,
            stream: self.state.stream(),
            cancelled,
        }
    }

    /// Plays forced moves and the opponents' policies, until somebody has to be asked.
    #[inline]
    pub fn play_on(&mut self, table: &Table) -> Halt {
        let game = &*table.contest.game;
        while self.goes_on(table) {
            self.roll = self.state.roll();
            game.sketch_choices(&self.state.position, self.roll, &mut self.moves);
            let mover = self.state.position.mover();
            let chosen = match *self.moves {
                [only] => game.with_victim(&self.state.position, only),
                _ if self.is_callers(table, mover) => return Halt::Caller,
                _ => {
                    for mv in self.moves.as_mut_slice() {
                        *mv = game.with_victim(&self.state.position, *mv);
                    }
                    let player = usize::from(self.state.deal.players[mover]);
                    let Some(policy) = &table.policies[player] else {
                        return Halt::Opponent { player };
                    };
                    policy.pick(&self.decision(table, table.cancel.flag()))
                }
            };
            self.state.advance(game, chosen);
        }
        if let Some(chooser) = self.chooser {
            return Halt::Ended { chooser: chooser.into() };
        }
        // A game that offered no choice still takes one step, or its result would go uncounted.
        self.roll = None;
        self.moves.clear();
        self.moves.push_if(true, Move::pass(false));
        Halt::Caller
    }

    /// Plays the caller's choice among the moves.
    #[inline]
    pub fn choose(&mut self, table: &Table, chosen: Move) {
        self.chooser = Some(self.viewer(table) as u8);
        if self.goes_on(table) {
            let game = &table.contest.game;
            self.state.advance(game, game.with_victim(&self.state.position, chosen));
        }
    }

    /// Plays an opponent's.
    pub fn answer(&mut self, table: &Table, answer: Answer) {
        let game = &table.contest.game;
        let state = &mut self.state;
        match answer {
            Ok(chosen) => state.advance(game, chosen),
            Err(kind) => state.outcome.forfeit(game, &state.position, kind),
        }
    }

    /// The side that has won a game that has ended. `None` if it was cut off.
    pub fn winner(&self, table: &Table) -> Option<usize> {
        self.state
            .outcome
            .winner
            .map(usize::from)
            .or(table.contest.game.winner(&self.state.position))
    }

    /// The arm that chooses, or once the game has ended the caller's lowest.
    #[inline]
    pub fn viewer(&self, table: &Table) -> usize {
        let mover = self.state.position.mover();
        if self.goes_on(table) {
            return mover;
        }
        table
            .contest
            .game
            .arms()
            .iter()
            .copied()
            .find(|&arm| self.is_callers(table, arm))
            .unwrap_or(mover)
    }

    /// The position after one of the moves that the caller is offered.
    pub fn after(&self, table: &Table, mv: Move) -> Position {
        let game = &table.contest.game;
        let position = &self.state.position;
        if self.goes_on(table) {
            game.after(position, game.with_victim(position, mv))
        } else {
            *position
        }
    }
}
