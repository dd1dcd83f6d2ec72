//! One game of self-play, turned into positions with the errors in their chances.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Recipe;
use crate::eval::inference::Inference;
use crate::eval::{Lookahead, best_for};
use crate::game::dice::Key;
use crate::game::{MAX_ARMS, Position, Stage};

/// An untrained network may walk a marble round for ever.
pub(super) const MAX_PLIES: usize = 5000;
/// Learning from a position takes as long as evaluating this many.
const LEARNING_COST: u64 = 4;

pub(super) struct SelfPlay {
    recipe: Recipe,
    ahead: Lookahead,
    positions: Vec<Position>,
    /// For each position and side, this has the network's chance, less what it should be.
    errors: Vec<[f32; MAX_ARMS]>,
    /// How many positions all its games have evaluated or learned from.
    pub positions_seen: u64,
}

/// Draws a number from 0 up to 1. It is made from the generator's own bits, which no upgrade of a library
/// changes.
pub(super) fn fraction(rng: &mut Pcg64Mcg) -> f32 {
    (rng.next_u64() >> 40) as f32 / (1 << 24) as f32
}

/// Draws a whole number below `count`, in the same way.
pub(super) fn below(count: usize, rng: &mut Pcg64Mcg) -> usize {
    (((rng.next_u64() >> 32) * count as u64) >> 32) as usize
}

impl SelfPlay {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            ahead: Lookahead::new(),
            positions: Vec::new(),
            errors: Vec::new(),
            positions_seen: 0,
        }
    }

    /// The targets are λ-returns with the dice averaged out: a position's mean over all six rolls,
    /// plus λ times the error of the position that was reached. That leaves little luck in them.
    pub fn play(&mut self, evaluator: &Inference, key: Key) -> (&[Position], &[[f32; MAX_ARMS]]) {
        let Self { recipe, ahead, positions, errors, positions_seen } = self;
        let game = &evaluator.inputs.game;
        let mut rng = Pcg64Mcg::seed_from_u64(key.bits());
        positions.clear();
        errors.clear();
        ahead.truncate(0);
        ahead.positions.push(game.start());
        ahead.evaluate(evaluator);
        let mut position = ahead.positions[0];
        let mut given = ahead.chances[0];
        while position.stage() != Stage::Over && positions.len() < MAX_PLIES {
            ahead.truncate(0);
            let branches = ahead.expand(game, &position);
            let side = game.side_of(position.mover());
            ahead.evaluate(evaluator);
            *positions_seen += branches.total() as u64 + LEARNING_COST;
            let wanted = branches.worth(&ahead.chances, side);
            positions.push(position);
            errors.push(std::array::from_fn(|side| {
                (given.fraction(side) - wanted.fraction(side)) as f32
            }));

            let explores = fraction(&mut rng) < recipe.exploration;

            let choices = branches.get(below(branches.count(), &mut rng));
            let chosen = choices.start
                + match explores {
                    true => below(choices.len(), &mut rng),
                    false => best_for(side, &ahead.chances[choices]),
                };
            position = ahead.positions[chosen];
            given = ahead.chances[chosen];
        }
        for later in (1..errors.len()).rev() {
            errors[later - 1] = std::array::from_fn(|side| {
                errors[later - 1][side] + recipe.lambda * errors[later][side]
            });
        }
        (positions, errors)
    }
}
