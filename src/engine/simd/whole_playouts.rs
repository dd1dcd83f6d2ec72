//! Games that are played to their end from given positions. A lane whose game ends takes the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::playouts::{deal_of, play_plainly};
use super::pool::{Pool, lanes_of, new_pool};
use crate::game::dice::Key;
use crate::game::{Game, Position};
use crate::strategy::Policy;
use crate::system::Kernel;

/// Nobody wins a playout that is longer. A lane can still count this far.
const MAX_ROLLS: u32 = 50_000;
/// Steps between looks at the lanes.
const STEPS: u32 = 8;
/// A step of all lanes takes about as long as this many rolls on the plain engine.
const FEWEST_FOR_LANES: usize = 6;

/// One game to play.
pub(crate) struct Playout {
    pub position: Position,
    pub dice: Key,
    /// Its source knows it by this number.
    pub ticket: usize,
}

/// Hands out playouts, and takes their results in any order.
pub(crate) trait PlayoutSource {
    /// The most playouts that it has ready at one time.
    fn width(&self) -> usize;

    /// `None` if no playout is ready. A result may make another one ready.
    fn next(&mut self) -> Option<Playout>;

    /// `winner` is a side.
    fn finish(&mut self, ticket: usize, winner: Option<usize>);
}

/// Plays games to their end, with one policy for all players.
pub(crate) struct WholePlayouts {
    game: Arc<Game>,
    policy: Policy,
    pool: Option<Box<dyn Pool>>,
}

impl WholePlayouts {
    pub fn new(game: Arc<Game>, policy: Policy, kernel: Kernel) -> Self {
        let mut pool = new_pool(kernel, &game, &[Some(policy)]);
        if let Some(pool) = &mut pool {
            pool.halt_at(MAX_ROLLS);
        }
        Self { game, policy, pool }
    }

    /// Plays all that the source has, unless it is cancelled first. Returns the rolls that this took.
    pub fn play(&mut self, source: &mut dyn PlayoutSource, cancelled: &AtomicBool) -> u64 {
        match &mut self.pool {
            Some(pool) if source.width() >= FEWEST_FOR_LANES => {
                in_lanes(&mut **pool, &self.game, source, cancelled)
            }
            _ => one_by_one(&self.game, &self.policy, source, cancelled),
        }
    }
}

fn one_by_one(
    game: &Game,
    policy: &Policy,
    source: &mut dyn PlayoutSource,
    cancelled: &AtomicBool,
) -> u64 {
    let mut rolls = 0;
    while !cancelled.load(Ordering::Relaxed)
        && let Some(Playout { mut position, dice, ticket }) = source.next()
    {
        rolls += u64::from(play_plainly(game, policy, &mut position, dice, MAX_ROLLS));
        source.finish(ticket, game.winner(&position));
    }
    rolls
}

fn in_lanes(
    pool: &mut dyn Pool,
    game: &Game,
    source: &mut dyn PlayoutSource,
    cancelled: &AtomicBool,
) -> u64 {
    let all = u128::MAX >> (u128::BITS as usize - pool.lanes());
    let mut tickets = [0; u128::BITS as usize];
    let mut idle = all;
    let mut rolls = 0;
    while !cancelled.load(Ordering::Relaxed) {
        for lane in lanes_of(idle) {
            let Some(playout) = next_unfinished(game, source) else { break };
            pool.begin(game, lane, &deal_of(playout.dice), &playout.position);
            tickets[lane] = playout.ticket;
            idle ^= 1 << lane;
        }
        if idle == all {
            break;
        }
        let ended = pool.advance(STEPS).ended;
        for lane in lanes_of(ended) {
            // A lane may have gone past the limit since the last look.
            let played = pool.rolls(lane);
            let winner = pool.winner(lane).filter(|_| played <= MAX_ROLLS);
            rolls += u64::from(played.min(MAX_ROLLS));
            source.finish(tickets[lane], winner);
            pool.vacate(lane);
        }
        idle |= ended;
    }
    lanes_of(all ^ idle).for_each(|lane| pool.vacate(lane));
    rolls
}

/// A lane cannot take a game that is over, so such playouts are answered here.
fn next_unfinished(game: &Game, source: &mut dyn PlayoutSource) -> Option<Playout> {
    loop {
        let playout = source.next()?;
        match game.winner(&playout.position) {
            Some(winner) => source.finish(playout.ticket, Some(winner)),
            None => return Some(playout),
        }
    }
}
