//! Learns a network by self-play. `docs/learning.md` has the method.
//!
//! `eval=adapt` must give the same weights in every release, so this arithmetic is fixed. A better
//! method goes beside it.

mod gradient;
mod optimiser;
mod self_play;
mod transfer;

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::learned::Inference;
use super::network::{GROUP, Network};
use super::scope::Scope;
use super::weights_file;
use crate::error::Result;
use crate::game::dice::{Key, Purpose};
use crate::system::{Phase, Work};
use gradient::Gradient;
use optimiser::Optimiser;
use self_play::SelfPlay;

/// The learning rate falls to this share of where it began.
const FINAL_RATE: f32 = 0.01;
/// It grows over the first rounds, while the optimiser knows little of the slopes.
const WARM_UP_ROUNDS: u64 = 100;

/// The settings of [`Train`](crate::lab::Train) that decide what is learned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub games: u64,
    pub hidden: usize,
    pub lambda: f32,
    pub rate: f32,
    pub exploration: f32,
    pub seed: u64,
}

impl Recipe {
    /// Games played with the same weights. A short training needs many steps more than exact ones.
    fn games_per_round(&self) -> u64 {
        (self.games / 4000).clamp(4, 64)
    }

    fn rate_after(&self, games: u64) -> f32 {
        let warm =
            (games / self.games_per_round() + 1).min(WARM_UP_ROUNDS) as f32 / WARM_UP_ROUNDS as f32;
        warm * self.rate * (1.0 - (1.0 - FINAL_RATE) * (games as f64 / self.games as f64) as f32)
    }
}

/// How far a training has come. A checkpoint stores exactly this.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub games: u64,
    optimiser: Optimiser,
}

pub(crate) struct Training {
    pub recipe: Recipe,
    /// The name of the weights that it began with.
    pub start: Option<String>,
    /// As the progress has it, in whole numbers.
    pub network: Network,
    pub progress: Progress,
}

impl Training {
    /// Random weights, with those of `start` in place where it has any. It must have the same track.
    /// The network gets no fewer hidden units than `start` has.
    pub fn new(scope: &Scope, mut recipe: Recipe, start: Option<(&str, &Network)>) -> Self {
        recipe.hidden = recipe.hidden.max(start.map_or(0, |(_, start)| start.groups * GROUP));
        let mut rng = Pcg64Mcg::seed_from_u64(Key::new(recipe.seed, Purpose::Training).bits());
        let mut network = optimiser::random_network(scope, recipe.hidden / GROUP, &mut rng);
        start.inspect(|(_, start)| transfer::copy_weights(start, &mut network));
        let start = start.map(|(name, _)| name.to_owned());
        Self {
            recipe,
            start,
            progress: Progress { games: 0, optimiser: Optimiser::new(&network) },
            network,
        }
    }

    /// Goes on from stored progress. False if that cannot be of this training.
    pub fn resume(&mut self, progress: Progress) -> bool {
        let fits = progress.games <= self.recipe.games && progress.optimiser.fits(&self.network);
        if fits {
            progress.optimiser.write(&mut self.network);
            self.progress = progress;
        }
        fits
    }

    /// Learns until all games are played, or the work is cancelled. `keep` is called after each round.
    pub fn run(
        &mut self,
        phase: Phase,
        work: &Work,
        mut keep: impl FnMut(&Progress) -> Result<()> + Send,
    ) -> Result<()> {
        let (recipe, scope) = (self.recipe, &self.network.scope);
        let _phase = work.begin(phase, Some(recipe.games), self.progress.games);
        let tables: Vec<_> = scope.games()?.iter().map(|game| Inputs::new(scope, game)).collect();
        let pool = work.thread_pool()?;
        let threads = pool.current_num_threads().min(recipe.games_per_round() as usize);
        let mut gradients = vec![Gradient::new(&self.network); threads];
        pool.install(|| {
            while self.progress.games < recipe.games {
                work.check_cancel()?;
                let games = self.progress.games;
                let end = recipe.games.min(games + recipe.games_per_round());
                let next = AtomicU64::new(games);
                let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&game| game < end);
                gradients.par_iter_mut().for_each(|gradient| {
                    self.add_games(std::iter::from_fn(take), &tables, gradient, work);
                });
                let rate = recipe.rate_after(games);
                self.progress.optimiser.step(&gradients, rate, &mut self.network, work.kernel);
                self.progress.games = end;
                work.advance(end - games);
                keep(&self.progress)?;
            }
            Ok(())
        })
    }

    /// Makes `gradient` that of these games.
    fn add_games(
        &self,
        games: impl Iterator<Item = u64>,
        tables: &[Inputs],
        gradient: &mut Gradient,
        work: &Work,
    ) {
        let (network, kernel, mut player) =
            (&self.network, work.kernel, SelfPlay::new(self.recipe));
        gradient.clear();
        for number in games {
            let inputs = &tables[(number % tables.len() as u64) as usize];
            let key = Key::new(self.recipe.seed, Purpose::Training).child(number);
            let samples = player.play(&Inference { network, inputs, kernel }, key);
            gradient.add(network, inputs, samples, kernel);
        }
    }

    /// The bytes of the weights file.
    pub fn weights(&self) -> Vec<u8> {
        let Recipe { games, lambda, rate, exploration, seed, .. } = self.recipe;
        let start = self.start.as_ref().map_or(String::new(), |name| format!(", from {name}"));
        let record = format!(
            "{} of {games} games, lambda {lambda}, rate {rate}, exploration {exploration}, seed {seed}{start}",
            self.progress.games
        );
        weights_file::encode(&self.network, &record, self.progress.games < games)
    }
}
