//! One round of a training: some games with the same weights, and then one step down their gradient.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::adam::Adam;
use super::distillation::Distillation;
use super::gradient::Gradient;
use super::self_play::SelfPlay;
use super::tiles::Tiles;
use super::{Teacher, Training};
use crate::error::Result;
use crate::eval::inference::Inference;
use crate::eval::inputs::Inputs;
use crate::eval::network::Network;
use crate::game::dice::{Key, Purpose};
use crate::system::{Kernel, Work};

/// What the rounds of one training share.
pub(super) struct Rounds {
    /// The tables take turns, game by game.
    tables: Vec<Inputs>,
    /// The same tables as the teacher sees them, if there is one.
    teacher_tables: Vec<Inputs>,
    /// Each thread has its own.
    gradients: Vec<Gradient>,
    kernel: Kernel,
    adam: Adam,
    pub tiles: Option<Tiles>,
}

impl Rounds {
    pub fn new(training: &Training, games_per_round: u64, adam: Adam, work: &Work) -> Result<Self> {
        let network = &training.network;
        let games = network.scope.games()?;
        let inputs_of =
            |it: &Network| games.iter().map(|game| Inputs::new(&it.scope, game)).collect();
        let tables = inputs_of(network);
        let teacher_tables =
            training.teacher.as_ref().map_or(Vec::new(), |it| inputs_of(&it.network));
        let threads = work.threads.min(Work::cores()).min(games_per_round as usize);
        let gradients = vec![Gradient::new(network); threads];
        Ok(Self { tables, teacher_tables, gradients, kernel: work.kernel, adam, tiles: None })
    }

    /// Learns from the training's next games, and returns how many positions they saw.
    pub fn learn(&mut self, training: &mut Training, games: u64, rate: f32) -> u64 {
        let Self { tables, teacher_tables, gradients, kernel, adam, tiles } = self;
        let Training { recipe, teacher, network, progress, .. } = training;
        let end = progress.games + games;
        let next = AtomicU64::new(progress.games);
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&number| number < end);
        let play = |gradient: &mut Gradient| {
            let mut player = SelfPlay::new(*recipe);
            let mut distillation = Distillation::new(recipe.exploration);
            gradient.clear();
            while let Some(number) = take() {
                let table = (number % tables.len() as u64) as usize;
                let inputs = &tables[table];
                let key = Key::new(recipe.seed, Purpose::Training).child(number);
                let student = Inference { network, inputs, kernel: *kernel };
                let samples = match &*teacher {
                    Some(Teacher { network, .. }) => {
                        let teacher =
                            Inference { network, inputs: &teacher_tables[table], ..student };
                        distillation.play(&student, &teacher, key)
                    }
                    None => player.play(&student, key),
                };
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
