//! One game of self-play, turned into positions with the chances that they should be given.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Train;
use crate::eval::network::Learned;
use crate::eval::{Chances, Evaluator};
use crate::game::dice::Key;
use crate::game::{MAX_ARMS, Position, Stage};
use crate::search::{Lookahead, best_for};

/// An untrained network may walk a marble round for ever.
const MAX_PLIES: usize = 5000;

pub(super) struct Sample {
    pub table: usize,
    pub position: Position,
    /// By side.
    pub target: [f32; MAX_ARMS],
}

/// The targets are λ-returns with the dice averaged out: a position's mean over all six rolls, plus
/// λ times the error of the position that was reached. That leaves no luck in them.
pub(super) fn play(training: &Train, evaluator: &Learned, table: usize, key: Key) -> Vec<Sample> {
    let game = &evaluator.inputs.game;
    let mut rng = Pcg64Mcg::seed_from_u64(key.bits());
    let (mut position, mut ahead) = (game.start(), Lookahead::new());
    let (mut samples, mut reached) = (Vec::new(), Vec::new());
    while position.stage() != Stage::Over && samples.len() < MAX_PLIES {
        ahead.truncate(0);
        let branches = ahead.expand(game, evaluator as &dyn Evaluator, &position);
        let side = game.side_of(position.mover());
        samples.push(Sample {
            table,
            position,
            target: fractions(branches.worth(&ahead.chances, side)),
        });

        let choices = branches.get(rng.random_range(0..branches.count()));
        let chosen = match rng.random::<f32>() < training.exploration {
            true => rng.random_range(choices),
            false => choices.start + best_for(side, &ahead.chances[choices]),
        };
        position = ahead.positions[chosen];
        reached.push(fractions(ahead.chances[chosen]));
    }
    for later in (1..samples.len()).rev() {
        let errors = samples[later].target.into_iter().zip(reached[later - 1]);
        for (target, (wanted, given)) in samples[later - 1].target.iter_mut().zip(errors) {
            *target += training.lambda * (wanted - given);
        }
    }
    samples
}

fn fractions(chances: Chances) -> [f32; MAX_ARMS] {
    std::array::from_fn(|side| chances.fraction(side) as f32)
}
