//! What each roll was worth to each side, by an evaluator: the roll's best outcome less the mean
//! over all six.
//!
//! That averages exactly zero whatever the evaluator, so taking it from a score adds no bias.

use std::sync::Arc;

use super::{Ply, Watcher};
use crate::eval::{Chances, Evaluator, Lookahead};
use crate::game::{Branches, Game, MAX_ARMS, Roll};

/// What a win scores. Counting in sixths of a chance leaves nothing to round.
pub(crate) const WIN: i64 = 6 * Chances::CERTAIN as i64;

/// The positions of a game's rolls are evaluated together, up to about this many.
const BATCH: usize = 2048;

/// Adds up one game's luck at a time.
pub(crate) struct Luck {
    evaluator: Arc<dyn Evaluator>,
    ahead: Lookahead,
    /// The rolls whose successors wait in `ahead`, each with the mover's side.
    waiting: Vec<(Branches, Roll, usize)>,
    totals: [i64; MAX_ARMS],
}

impl Luck {
    pub fn new(evaluator: Arc<dyn Evaluator>) -> Self {
        Self { evaluator, ahead: Lookahead::new(), waiting: Vec::new(), totals: [0; _] }
    }

    pub fn add(&mut self, game: &Game, ply: &Ply) {
        let Some(roll) = ply.roll else { return };
        let branches = self.ahead.expand(game, &ply.position);
        self.waiting.push((branches, roll, game.side_of(ply.position.mover())));
        if self.ahead.positions.len() >= BATCH {
            self.judge();
        }
    }

    /// Each side's luck since the last call, in units of which [`WIN`] make a game.
    pub fn take(&mut self) -> [i64; MAX_ARMS] {
        self.judge();
        std::mem::take(&mut self.totals)
    }

    fn judge(&mut self) {
        self.ahead.evaluate(&*self.evaluator);
        let mut outcomes = &self.ahead.chances[..];
        for (branches, roll, mover) in self.waiting.drain(..) {
            let best = branches.best(outcomes, mover).map(|best| &outcomes[best]);
            let mut luck = best[roll.index()].0.map(|chance| 6 * chance);
            for chances in best {
                luck.iter_mut().zip(chances.0).for_each(|(luck, chance)| *luck -= chance);
            }
            self.totals.iter_mut().zip(luck).for_each(|(total, luck)| *total += i64::from(luck));
            outcomes = &outcomes[branches.total()..];
        }
        self.ahead.truncate(0);
    }
}

/// Measures the luck of all the games that it is shown.
pub(crate) struct LuckByGame<'a> {
    game: &'a Game,
    meter: Luck,
    /// Each game has a value for each side.
    pub by_game: Vec<[i64; MAX_ARMS]>,
}

impl<'a> LuckByGame<'a> {
    pub fn new(evaluator: Arc<dyn Evaluator>, game: &'a Game) -> Self {
        Self { game, meter: Luck::new(evaluator), by_game: Vec::new() }
    }
}

impl Watcher for LuckByGame<'_> {
    fn see(&mut self, ply: Ply) {
        self.meter.add(self.game, &ply);
    }

    fn end(&mut self, index: usize) {
        self.by_game.resize(self.by_game.len().max(index + 1), [0; _]);
        self.by_game[index] = self.meter.take();
    }
}
