//! One place in a batch, and the game that it holds.

use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use crate::engine::{Answer, Contest, Dealer, Dice, GameState};
use crate::game::dice::{Key, Purpose};
use crate::game::{Move, Moves, Position, Roll};
use crate::strategy::{Decision, Policy};
use crate::system::Cancel;

/// The entrant whom the caller plays against opponents.
const AGENT: u8 = 0;

/// What all the slots of a batch have in common.
pub(super) struct Common {
    pub contest: Contest,
    /// If there are any, they take the place of the contest's start.
    pub starts: Vec<Position>,
    /// There is one for each player.
    pub policies: Vec<Option<Policy>>,
    pub is_self_play: bool,
    pub shows_afterstates: bool,
    pub cancel: Cancel,
}

impl Common {
    /// Games that share their dice share their start too.
    fn start_of(&self, Series { seed, number, .. }: Series) -> Position {
        if self.starts.is_empty() {
            return self.contest.start;
        }
        let sharing =
            if self.contest.dice == Dice::Shared { self.contest.games_per_block() } else { 1 };
        let drawn = Key::new(seed, Purpose::Starts).child(number / sharing).bits();
        self.starts[(drawn % self.starts.len() as u64) as usize]
    }
}

/// The games that a slot plays one after another, as a run with this seed numbers them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Series {
    pub seed: u64,
    /// The game in play has this number.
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
    pub fn new(common: &Common, series: Series) -> Self {
        let mut deals =
            Dealer::with_seed(&common.contest, series.seed, series.number..series.number + 1);
        let state = GameState::new(deals.next().unwrap_or_default(), common.start_of(series));
        Self { series, state, chooser: None, roll: None, moves: Moves::new() }
    }

    #[inline]
    fn goes_on(&self, common: &Common) -> bool {
        self.state.goes_on(common.contest.game.rules().max_rolls)
            && self.state.outcome.fault.is_none()
    }

    #[inline]
    fn is_callers(&self, common: &Common, arm: usize) -> bool {
        common.is_self_play || self.state.deal.entrants[common.contest.game.side_of(arm)] == AGENT
    }

    #[inline]
    pub fn decision<'a>(&'a self, common: &'a Common, cancelled: &'a AtomicBool) -> Decision<'a> {
        Decision {
            game: &common.contest.game,
            position: &self.state.position,
            roll: self.roll,
            moves: &self.moves,
            stream: self.state.stream(),
            cancelled,
        }
    }

    /// Plays forced moves and the opponents' policies, until somebody has to be asked.
    #[inline]
    pub fn play_on(&mut self, common: &Common) -> Halt {
        let game = &*common.contest.game;
        while self.goes_on(common) {
            self.roll = self.state.roll();
            game.sketch_choices(&self.state.position, self.roll, &mut self.moves);
            let mover = self.state.position.mover();
            let chosen = match *self.moves {
                [only] => game.with_victim(&self.state.position, only),
                _ if self.is_callers(common, mover) => return Halt::Caller,
                _ => {
                    for mv in self.moves.as_mut_slice() {
                        *mv = game.with_victim(&self.state.position, *mv);
                    }
                    let player = usize::from(self.state.deal.players[mover]);
                    let Some(policy) = &common.policies[player] else {
                        return Halt::Opponent { player };
                    };
                    policy.pick(&self.decision(common, common.cancel.flag()))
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
    pub fn choose(&mut self, common: &Common, chosen: Move) {
        self.chooser = Some(self.viewer(common) as u8);
        if self.goes_on(common) {
            let game = &common.contest.game;
            self.state.advance(game, game.with_victim(&self.state.position, chosen));
        }
    }

    /// Plays an opponent's answer.
    pub fn answer(&mut self, common: &Common, answer: Answer) {
        let game = &common.contest.game;
        let state = &mut self.state;
        match answer {
            Ok(chosen) => state.advance(game, chosen),
            Err(kind) => state.outcome.forfeit(game, &state.position, kind),
        }
    }

    /// The side that has won a game that has ended. `None` if it was cut off.
    pub fn winner(&self, common: &Common) -> Option<usize> {
        self.state
            .outcome
            .winner
            .map(usize::from)
            .or(common.contest.game.winner(&self.state.position))
    }

    /// The arm that chooses, or once the game has ended the caller's lowest.
    #[inline]
    pub fn viewer(&self, common: &Common) -> usize {
        let mover = self.state.position.mover();
        if self.goes_on(common) {
            return mover;
        }
        common
            .contest
            .game
            .arms()
            .iter()
            .copied()
            .find(|&arm| self.is_callers(common, arm))
            .unwrap_or(mover)
    }

    /// The position after one of the moves that the caller is offered.
    pub fn after(&self, common: &Common, mv: Move) -> Position {
        let game = &common.contest.game;
        let position = &self.state.position;
        if self.goes_on(common) {
            game.after(position, game.with_victim(position, mv))
        } else {
            *position
        }
    }
}
