//! Learns a network by self-play. `docs/learning.md` has the method.

mod learner;
mod self_play;

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::dice::{Key, Purpose};
use crate::error::{Error, Result, ensure};
use crate::eval::inputs::{Inputs, Scope};
use crate::eval::network::{GROUP, Learned, Network};
use crate::eval::weights_file;
use crate::runner::{Machine, Watch};
use learner::Learner;
use self_play::Lesson;

/// Games played with the same weights. Threads share them, so their number changes nothing.
const GAMES_PER_ROUND: u64 = 32;
/// The learning rate falls to this share of where it began.
const FINAL_RATE: f32 = 0.01;

/// All that decides the weights.
pub(crate) struct Training {
    pub scope: Scope,
    pub hidden: usize,
    pub games: u64,
    pub lambda: f32,
    pub rate: f32,
    pub exploration: f32,
    pub seed: u64,
}

/// The weights file, and how many games went into it: fewer than planned after a stop.
pub(crate) struct Trained {
    pub bytes: Vec<u8>,
    pub games: u64,
}

impl Training {
    pub fn check(&self) -> Result<()> {
        weights_file::check_hidden(self.hidden)?;
        for (name, value) in
            [("lambda", self.lambda), ("rate", self.rate), ("exploration", self.exploration)]
        {
            ensure!(
                (0.0..=1.0).contains(&value),
                "`{value}` is out of range for {name}: use 0 to 1"
            );
        }
        ensure!(self.rate > 0.0, "a rate of `0` learns nothing: use one such as 0.02");
        self.scope.games().map(drop)
    }

    pub fn run(&self, machine: &Machine, watch: &dyn Watch) -> Result<Trained> {
        self.check()?;
        let tables: Vec<_> = self
            .scope
            .games()?
            .iter()
            .map(|game| Arc::new(Inputs::new(&self.scope, game)))
            .collect();
        let key = Key::new(self.seed, Purpose::Training);
        let mut rng = Pcg64Mcg::seed_from_u64(key.bits());
        let mut learner = Learner::new(&self.scope, self.hidden / GROUP, &mut rng);
        let (pool, mut lessons, mut games) = (machine.thread_pool()?, Vec::new(), 0);
        while games < self.games && !watch.wants_to_stop() {
            let round = games..self.games.min(games + GAMES_PER_ROUND);
            let (network, rate) = (Arc::new(learner.quantised()), self.rate_after(games));
            // The last round is learned while the next is played.
            let play = || self.play(round.clone(), key, &network, &tables, machine);
            let learn = || {
                lessons.shuffle(&mut rng);
                learner.learn(&lessons, &tables, rate, machine.kernel);
            };
            lessons = pool.install(|| rayon::join(learn, play)).1;
            watch.advance(round.end - round.start);
            games = round.end;
        }
        if games == 0 {
            return Err(Error::Interrupted);
        }
        learner.learn(&lessons, &tables, self.rate_after(games), machine.kernel);
        let Self { lambda, rate, exploration, seed, .. } = self;
        let record = format!(
            "{games} of {} games, lambda {lambda}, rate {rate}, exploration {exploration}, seed {seed}",
            self.games
        );
        Ok(Trained { bytes: weights_file::encode(&learner.quantised(), &record), games })
    }

    fn rate_after(&self, games: u64) -> f32 {
        self.rate * (1.0 - (1.0 - FINAL_RATE) * (games as f64 / self.games as f64) as f32)
    }

    fn play(
        &self,
        games: std::ops::Range<u64>,
        key: Key,
        network: &Arc<Network>,
        tables: &[Arc<Inputs>],
        machine: &Machine,
    ) -> Vec<Lesson> {
        let play_one = |number: u64| {
            let table = (number % tables.len() as u64) as usize;
            let evaluator = Learned {
                network: network.clone(),
                inputs: tables[table].clone(),
                kernel: machine.kernel,
            };
            self_play::play(self, &evaluator, table, key.child(number))
        };
        games.into_par_iter().flat_map_iter(play_one).collect()
    }
}
