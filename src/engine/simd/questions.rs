//! The decisions of the lanes that wait for a strategy which cannot run in lanes.

use std::sync::atomic::AtomicBool;

use super::pool::{Pool, lanes_of};
use crate::engine::Deal;
use crate::game::dice::Key;
use crate::game::{Game, MAX_ARMS, Moves, Position, Roll};
use crate::strategy::{Decision, Stream};

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Question {
    pub position: Position,
    pub pool: usize,
    pub lane: usize,
    pub stream: Stream,
    pub roll: Option<Roll>,
    pub moves: Moves,
}

impl Question {
    fn blank(game: &Game) -> Self {
        let stream = Stream { key: Key::default(), rolls: 0 };
        Self { position: game.start(), pool: 0, lane: 0, stream, roll: None, moves: Moves::new() }
    }

    pub fn decision<'a>(&'a self, game: &'a Game, cancelled: &'a AtomicBool) -> Decision<'a> {
        let Self { position, roll, moves, stream, .. } = self;
        Decision { game, position, roll: *roll, moves, stream: *stream, cancelled }
    }
}

/// Each question is written where it will be read: to copy what has just changed stalls the CPU.
#[derive(Default)]
pub(super) struct Questions {
    /// Those after the first `count` are room for more.
    all: Vec<Question>,
    count: usize,
    /// For each player, this has the indices of its own.
    of_player: [Vec<usize>; MAX_ARMS],
}

impl Questions {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn clear(&mut self) {
        self.count = 0;
        self.of_player.iter_mut().for_each(Vec::clear);
    }

    /// Adds one for each of a pool's `asking` lanes.
    pub fn collect<'a>(
        &mut self,
        game: &Game,
        (number, pool): (usize, &mut dyn Pool),
        asking: u128,
        deal_of: impl Fn(usize) -> &'a Deal,
    ) {
        let first = self.count;
        self.count += asking.count_ones() as usize;
        if self.all.len() < self.count {
            self.all.resize(self.count, Question::blank(game));
        }
        let added = &mut self.all[first..self.count];
        pool.read_questions(game, asking, added);
        for ((index, question), lane) in (first..).zip(added).zip(lanes_of(asking)) {
            let deal = deal_of(lane);
            question.pool = number;
            question.lane = lane;
            question.stream.key = deal.bots;
            let player = deal.players[question.position.mover()];
            self.of_player[usize::from(player)].push(index);
        }
    }

    /// Each player that has any, with its questions.
    pub fn by_player(
        &self,
    ) -> impl Iterator<Item = (usize, impl Iterator<Item = &Question> + Clone)> {
        let asked = self.of_player.iter().enumerate().filter(|(_, own)| !own.is_empty());
        asked.map(|(player, own)| (player, own.iter().map(|&index| &self.all[index])))
    }
}
