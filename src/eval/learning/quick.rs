//! A training of a few seconds, from weights for another game.
//!
//! Its length is counted in arithmetic, not in games, so that long games and large tables do not make
//! it slow. The count is the same on every machine.

use super::adam::Adam;
use super::rounds::Rounds;
use super::tiles::Tiles;
use super::{Recipe, Training};
use crate::error::Result;
use crate::eval::network::Network;
use crate::eval::scope::Scope;
use crate::game::MAX_MARBLES;
use crate::system::{Phase, Work};

/// The start is good already, so its slopes are small, and must count all the same.
const ADAM: Adam = Adam { memory: [0.9, 0.999], small_slope: 0.0002 };
const GAMES_PER_ROUND: u64 = 4;
/// The rate grows over this share of the training, and then falls evenly to zero.
const WARM_UP: f32 = 0.02;
/// A step of the optimiser costs this much effort for each group of weights.
const STEP_EFFORT: u64 = 3;

/// How a training goes at one kind of table.
struct Course {
    /// Its effort with four marbles, in millions. One core of a desktop CPU spends about 80 a second.
    effort: u64,
    rate: f32,
    exploration: f32,
}

impl Course {
    /// Longer games give noisier slopes, and a team's win rate feels each mistake more than that of
    /// one player among many.
    fn of(scope: &Scope) -> Self {
        match (scope.tables[0].len(), scope.team_size) {
            (2, _) => Self { effort: 700, rate: 0.015, exploration: 0.02 },
            (_, 1) => Self { effort: 1800, rate: 0.008, exploration: 0.02 },
            (_, 2) => Self { effort: 3600, rate: 0.005, exploration: 0.05 },
            _ => Self { effort: 4200, rate: 0.004, exploration: 0.06 },
        }
    }

    /// With fewer marbles there is much less to learn.
    fn budget(&self, marbles: u8) -> u64 {
        self.effort * 1_000_000 * u64::from(marbles).pow(2) / (MAX_MARBLES as u64).pow(2)
    }
}

/// The training before its first game. The scope must have one table.
pub(crate) fn begin(scope: &Scope, start: (&str, &Network)) -> Training {
    let Course { rate, exploration, .. } = Course::of(scope);
    let recipe = Recipe { games: 0, hidden: 128, lambda: 0.75, rate, exploration, seed: 1 };
    Training::new(scope, recipe, Some(start))
}

/// Goes through this share of the training, which is 1 for all of it.
pub(crate) fn learn(training: &mut Training, share: f64, work: &Work) -> Result<()> {
    let scope = training.network.scope.clone();
    let players = scope.tables[0].len() as u64;
    let course = Course::of(&scope);
    let rate = course.rate;
    let mut rounds = Rounds::new(training, GAMES_PER_ROUND, ADAM, work)?;
    rounds.tiles = Some(Tiles::new(&training.network));

    let position_effort = players * (training.network.groups as u64 + 1);
    let step_effort = STEP_EFFORT * training.network.rows.len() as u64;
    let budget = course.budget(scope.rules.marbles);
    let _learning = work.begin(Phase::Learning, Some(budget), 0);
    work.thread_pool()?.install(|| -> Result<()> {
        let mut spent = 0;
        while (spent as f64) < share * budget as f64 {
            work.check_cancel()?;
            let done = (spent as f64 / budget as f64) as f32;
            let rate = rate * (done / WARM_UP).min(1.0) * (1.0 - done);
            let positions = rounds.learn(training, GAMES_PER_ROUND, rate);
            let effort = positions * position_effort + step_effort;
            work.advance(effort.min(budget - spent));
            spent += effort;
        }
        Ok(())
    })?;
    training.recipe.games = training.progress.games;
    Ok(())
}
