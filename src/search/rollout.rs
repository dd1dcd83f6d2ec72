//! The evaluator `rollout`, which plays random games to their end. Its answers never change.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::engine::simd::{Playout, PlayoutSource, WholePlayouts};
use crate::eval::{Chances, Evaluator, Ties};
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, MAX_ARMS, Position};
use crate::strategy::Policy;
use crate::system::{Cancel, Kernel, Work};

/// A side's chance is its share of the games that were won from the position.
pub(crate) struct Rollout {
    game: Arc<Game>,
    games: u32,
    kernel: Kernel,
    cancel: Cancel,
    simulated_moves: AtomicU64,
}

impl Rollout {
    /// It plays this many games from each position.
    pub fn shared(game: &Game, games: u32, work: &Work) -> Arc<dyn Evaluator> {
        Arc::new(Self {
            game: Arc::new(game.clone()),
            games,
            kernel: work.kernel,
            cancel: work.cancel.clone(),
            simulated_moves: AtomicU64::new(0),
        })
    }
}

impl Evaluator for Rollout {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let mut batch = Batch {
            positions,
            keys: positions.iter().map(|position| key_of(&self.game, position)).collect(),
            games: self.games as usize,
            begun: 0,
            wins: vec![[0; MAX_ARMS]; positions.len()],
        };
        let mut engine = WholePlayouts::new(self.game.clone(), Policy::Uniform, self.kernel);
        let rolls = engine.play(&mut batch, self.cancel.flag());
        self.simulated_moves.fetch_add(rolls, Ordering::Relaxed);
        let sides = self.game.sides();
        chances.extend(batch.wins.iter().map(|wins| {
            let odds = if *wins == [0; MAX_ARMS] { &[1; MAX_ARMS] } else { wins };
            Chances::from_odds(&odds[..sides])
        }));
    }

    fn ties(&self) -> Ties {
        Ties::First
    }

    fn simulated_moves(&self) -> u64 {
        self.simulated_moves.load(Ordering::Relaxed)
    }
}

/// The dice follow from the position alone, so that its chances are the same wherever it comes up.
fn key_of(game: &Game, position: &Position) -> Key {
    let turn = u64::from_le_bytes([position.roller, position.mover, position.count, 0, 0, 0, 0, 0]);
    let marbles = game.arms().iter().map(|&arm| position.marbles[arm].packed().into());
    marbles.fold(Key::new(turn, Purpose::Playouts), Key::child)
}

/// The games from some positions. A ticket is the number of a position.
struct Batch<'a> {
    positions: &'a [Position],
    keys: Vec<Key>,
    /// Each position gets this many.
    games: usize,
    begun: usize,
    /// Each position has a count for each side.
    wins: Vec<[u32; MAX_ARMS]>,
}

impl PlayoutSource for Batch<'_> {
    fn width(&self) -> usize {
        self.positions.len() * self.games
    }

    fn next(&mut self) -> Option<Playout> {
        let ticket = self.begun / self.games;
        let position = *self.positions.get(ticket)?;
        let dice = self.keys[ticket].child((self.begun % self.games) as u64);
        self.begun += 1;
        Some(Playout { position, dice, ticket })
    }

    fn finish(&mut self, ticket: usize, winner: Option<usize>) {
        if let Some(side) = winner {
            self.wins[ticket][side] += 1;
        }
    }
}
