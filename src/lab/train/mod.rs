//! Learns a network by self-play. `docs/learning.md` has the method.

mod learner;
mod self_play;

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::files::Files;
use super::{Conditions, Options, Played};
use crate::error::{Error, Result, ensure};
use crate::eval::inputs::{Inputs, Scope};
use crate::eval::network::{GROUP, Learned, Network};
use crate::eval::weights_file;
use crate::game::Rules;
use crate::game::dice::{Key, Purpose};
use crate::lab::study::MAX_GAMES;
use crate::system::{Phase, Work};
use learner::Learner;
use self_play::Sample;

/// Games played with the same weights. Threads share them, so their number changes nothing.
const GAMES_PER_ROUND: u64 = 32;
/// The learning rate falls to this share of where it began.
const FINAL_RATE: f32 = 0.01;

/// Learns an evaluator by self-play, for any rules and table.
///
/// ```
/// use aggravation::lab::{Options, Output, Run, Train};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let mut train = Train::default();
/// (train.rules, train.games) = ("czech:marbles=2".parse()?, 2000);
/// let (mut options, file) = (Options::default(), folder.path().join("two.weights"));
/// options.out = Output::File(file.clone());
/// train.play(&options)?;
///
/// let mut run = Run::new(&format!("learned:eval='{}',random", file.display()));
/// run.conditions.rules = train.rules;
/// assert!(run.play(&Options::default())?.standings[0].ci_low > 0.5);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Train {
    /// The rules.
    pub rules: Rules,
    /// Players on each side.
    pub team_size: usize,
    /// Tables by their number of players, on the usual arms. All tables take turns.
    pub players: Vec<usize>,
    /// Tables by their arms. With no table at all, two sides play.
    pub arms: Vec<Vec<usize>>,
    /// Games of self-play. By default 200,000.
    pub games: u64,
    /// Hidden units: a multiple of 64.
    pub hidden: usize,
    /// The λ of TD(λ): how far back an error reaches. By default 0.7.
    pub lambda: f32,
    /// The first learning rate, which falls evenly to a hundredth of that. By default 0.02.
    pub rate: f32,
    /// The share of moves that are made at random. By default 0.05.
    pub exploration: f32,
    /// Fixes all that is random.
    pub seed: u64,
}

/// What a [`Train`] learned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainResult {
    /// The bytes of the weights file.
    pub weights: Vec<u8>,
    /// How many games went into it: fewer than planned in partial results.
    pub games: u64,
}

impl Default for Train {
    fn default() -> Self {
        let Conditions { rules, seed, .. } = Conditions::default();
        let (players, arms, games) = (Vec::new(), Vec::new(), 200_000);
        let (hidden, lambda, rate, exploration) = (GROUP, 0.7, 0.02, 0.05);
        Self { rules, team_size: 1, players, arms, games, hidden, lambda, rate, exploration, seed }
    }
}

impl Train {
    /// Learns, and writes the weights as the result.
    pub fn play(&self, options: &Options) -> Played<TrainResult> {
        let (scope, work) = (self.scope()?, options.work()?);
        let files = Files::single(&self.rules.to_string(), "weights", options, &work)?;
        let result = self.learn(&scope, &work)?;
        let is_whole = result.games == self.games;
        if !is_whole {
            work.note(format!("the weights are partial: {} of {} games", result.games, self.games));
        }
        let weights = result.weights.clone();
        files.finish_with(result, &weights, if is_whole { Ok(()) } else { Err(Error::Interrupted) })
    }

    /// Checks the request.
    fn scope(&self) -> Result<Scope> {
        weights_file::check_hidden(self.hidden).map_err(|error| error.in_setting("hidden"))?;
        ensure!(in "games", (1..=MAX_GAMES).contains(&self.games), "ask for 1 to {MAX_GAMES}");
        for (name, value) in
            [("lambda", self.lambda), ("rate", self.rate), ("exploration", self.exploration)]
        {
            ensure!(
                in name, (0.0..=1.0).contains(&value), "`{value}` is out of range: use 0 to 1"
            );
        }
        ensure!(in "rate", self.rate > 0.0, "`0` learns nothing: use one such as 0.02");
        let (rules, team_size) = (self.rules.clone(), self.team_size);
        let usual = Conditions {
            rules: rules.clone(),
            team_size: Some(team_size),
            ..Conditions::default()
        };
        let by_players =
            self.players.iter().map(|&it| Conditions { players: Some(it), ..usual.clone() });
        let by_arms =
            self.arms.iter().map(|it| Conditions { arms: Some(it.clone()), ..usual.clone() });
        let mut tables: Vec<_> = by_players.chain(by_arms).collect();
        tables.extend(tables.is_empty().then_some(usual));
        let mut tables =
            tables.iter().map(|it| Ok(it.game()?.arms().to_vec())).collect::<Result<Vec<_>>>()?;
        tables.sort();
        tables.dedup();
        Ok(Scope { rules, team_size, tables })
    }

    fn learn(&self, scope: &Scope, work: &Work) -> Result<TrainResult> {
        let _playing = work.begin(Phase::Playing, Some(self.games), 0);
        let tables: Vec<_> =
            scope.games()?.iter().map(|game| Arc::new(Inputs::new(scope, game))).collect();
        let key = Key::new(self.seed, Purpose::Training);
        let mut rng = Pcg64Mcg::seed_from_u64(key.bits());
        let mut learner = Learner::new(scope, self.hidden / GROUP, &mut rng);
        let (pool, mut samples, mut games) = (work.thread_pool()?, Vec::new(), 0);
        while games < self.games && !work.cancel.is_cancelled() {
            let round = games..self.games.min(games + GAMES_PER_ROUND);
            let (network, rate) = (Arc::new(learner.quantised()), self.rate_after(games));
            // The last round is learned while the next is played.
            let play = || self.play_round(round.clone(), key, &network, &tables, work);
            let learn = || {
                samples.shuffle(&mut rng);
                learner.learn(&samples, &tables, rate, work.kernel);
            };
            samples = pool.install(|| rayon::join(learn, play)).1;
            work.advance(round.end - round.start);
            games = round.end;
        }
        if games == 0 {
            return Err(Error::Interrupted);
        }
        learner.learn(&samples, &tables, self.rate_after(games), work.kernel);
        let Self { lambda, rate, exploration, seed, .. } = self;
        let record = format!(
            "{games} of {} games, lambda {lambda}, rate {rate}, exploration {exploration}, seed {seed}",
            self.games
        );
        Ok(TrainResult { weights: weights_file::encode(&learner.quantised(), &record), games })
    }

    fn rate_after(&self, games: u64) -> f32 {
        self.rate * (1.0 - (1.0 - FINAL_RATE) * (games as f64 / self.games as f64) as f32)
    }

    fn play_round(
        &self,
        games: std::ops::Range<u64>,
        key: Key,
        network: &Arc<Network>,
        tables: &[Arc<Inputs>],
        work: &Work,
    ) -> Vec<Sample> {
        let play_one = |number: u64| {
            let table = (number % tables.len() as u64) as usize;
            let evaluator = Learned {
                network: network.clone(),
                inputs: tables[table].clone(),
                kernel: work.kernel,
            };
            self_play::play(self, &evaluator, table, key.child(number))
        };
        games.into_par_iter().flat_map_iter(play_one).collect()
    }
}
