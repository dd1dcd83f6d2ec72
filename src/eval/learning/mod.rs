//! Learns a network by self-play. `docs/learning.md` has the method.
//!
//! `eval=quick` and `eval=adapt` must give the same weights in every release, so this arithmetic is
//! fixed. A better method goes beside it.

mod adam;
mod distillation;
mod gradient;
mod optimiser;
pub(crate) mod quick;
mod rounds;
mod self_play;
mod tiles;
mod transfer;

use std::sync::Arc;
use std::time::Instant;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::ThreadPool;
use serde::{Deserialize, Serialize};

use super::network::{GROUP, Network};
use super::scope::Scope;
use super::weights_file;
use crate::error::Result;
use crate::game::dice::{Key, Purpose};
use crate::system::{Phase, Work};
use adam::Adam;
use optimiser::Optimiser;
use rounds::Rounds;

/// The learning rate falls to this share of where it began.
const FINAL_RATE: f32 = 0.01;
/// It grows over the first rounds, while the optimiser knows little of the slopes.
const WARM_UP_ROUNDS: u64 = 100;
const ADAM: Adam = Adam { memory: [0.9, 0.995], small_slope: 0.002 };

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

/// Weights that fit all the tables of a training, with their name.
pub(crate) struct Teacher {
    pub name: String,
    pub network: Arc<Network>,
}

pub(crate) struct Training {
    pub recipe: Recipe,
    /// The name of the weights that it began with.
    pub start: Option<String>,
    /// With one, the network learns its verdicts in place of its own later chances.
    pub teacher: Option<Teacher>,
    /// As the progress has it, in whole numbers.
    pub network: Network,
    pub progress: Progress,
}

impl Training {
    /// Random weights, with those of `start` in place where it has any.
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
            teacher: None,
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

    pub fn is_finished(&self) -> bool {
        self.progress.games == self.recipe.games
    }

    /// Learns until this share of the games is played, or the work is cancelled.
    pub fn run(&mut self, share: f64, work: &Work) -> Result<()> {
        let _learning = work.begin(Phase::Learning, Some(self.recipe.games), self.progress.games);
        let mut trainer = Trainer::new(self, work)?;
        while (self.progress.games as f64) < share * self.recipe.games as f64 {
            work.check_cancel()?;
            trainer.advance(self, work);
        }
        Ok(())
    }

    /// The bytes of the weights file.
    pub fn weights(&self) -> Vec<u8> {
        let Recipe { games, lambda, rate, exploration, seed, .. } = self.recipe;
        let start = self.start.as_ref().map_or(String::new(), |name| format!(", from {name}"));
        let method = match &self.teacher {
            Some(teacher) => format!("teacher {}", teacher.name),
            None => format!("lambda {lambda}"),
        };
        let record = format!(
            "{} of {games} games, {method}, rate {rate}, exploration {exploration}, seed {seed}{start}",
            self.progress.games
        );
        weights_file::encode(&self.network, &record, self.progress.games < games)
    }
}

/// The threads and the buffers with which a training goes on.
pub(crate) struct Trainer {
    rounds: Rounds,
    pool: ThreadPool,
}

impl Trainer {
    pub fn new(training: &Training, work: &Work) -> Result<Self> {
        let rounds = Rounds::new(training, training.recipe.games_per_round(), ADAM, work)?;
        Ok(Self { rounds, pool: work.thread_pool()? })
    }

    /// Learns for a moment. It stops only between rounds, so the clock never changes the weights.
    pub fn advance(&mut self, training: &mut Training, work: &Work) {
        let recipe = training.recipe;
        let began = Instant::now();
        self.pool.install(|| {
            while !training.is_finished() && began.elapsed() < Work::TICK {
                let played = training.progress.games;
                let games = recipe.games_per_round().min(recipe.games - played);
                self.rounds.learn(training, games, recipe.rate_after(played));
                work.advance(games);
            }
        });
    }
}
