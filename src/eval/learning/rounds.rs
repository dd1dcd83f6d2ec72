//! One round of a training: some games with the same weights, and then one step down their gradient.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Training;
use super::adam::Adam;
use super::gradient::Gradient;
use super::self_play::SelfPlay;
use super::tiles::Tiles;
use crate::error::Result;
use crate::eval::inputs::Inputs;
use crate::eval::learned::Inference;
use crate::eval::network::Network;
use crate::game::dice::{Key, Purpose};
use crate::system::{Kernel, Work};

/// What the rounds of one training share.
pub(super) struct Rounds {
    /// The tables take turns, game by game.
    tables: Vec<Inputs>,
    /// Each thread has its own.
    gradients: Vec<Gradient>,
    kernel: Kernel,
    adam: Adam,
    pub tiles: Option<Tiles>,
}

impl Rounds {
    pub fn new(network: &Network, games_per_round: u64, adam: Adam, work: &Work) -> Result<Self> {
        let scope = &network.scope;
        let tables = scope.games()?.iter().map(|game| Inputs::new(scope, game)).collect();
        let threads = work.threads.min(Work::cores()).min(games_per_round as usize);
        let gradients = vec![Gradient::new(network); threads];
        Ok(Self { tables, gradients, kernel: work.kernel, adam, tiles: None })
    }

    /// Learns from the training's next games, and returns how many positions they saw.
    pub fn learn(&mut self, training: &mut Training, games: u64, rate: f32) -> u64 {
        let Self { tables, gradients, kernel, adam, tiles } = self;
        let Training { recipe, network, progress, .. } = training;
        let end = progress.games + games;
        let next = AtomicU64::new(progress.games);
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&number| number < end);
        let play = |gradient: &mut Gradient| {
            let mut player = SelfPlay::new(*recipe);
            gradient.clear();
            while let Some(number) = take() {
                let inputs = &tables[(number % tables.len() as u64) as usize];
                let key = Key::new(recipe.seed, Purpose::Training).child(number);
                let samples = player.play(&Inference { network, inputs, kernel: *kernel }, key);
                gradient.add(network, inputs, samples, *kernel);
            }
            player.positions_seen
        };
        let positions_seen = gradients.par_iter_mut().map(play).sum();
        if let Some(tiles) = tiles {
            tiles.step(gradients, *adam, rate, progress.optimiser.weights_mut(), *kernel);
        }
        progress.optimiser.step(gradients, *adam, rate, network, *kernel);
        progress.games = end;
        positions_seen
    }
}
