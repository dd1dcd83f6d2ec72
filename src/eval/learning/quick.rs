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

/// The effort of a whole training. One core of a desktop CPU spends about 80 million a second.
fn budget(scope: &Scope, players: u64) -> u64 {
    // A team's win rate feels each mistake more than that of one player among many.
    let millions = match (players, scope.team_size) {
        (2, _) => 700,
        (_, 1) => 1800,
        _ => 3000,
    };
    // With fewer marbles there is much less to learn.
    let marbles = u64::from(scope.rules.marbles);
    millions * 1_000_000 * marbles.pow(2) / (MAX_MARBLES as u64).pow(2)
}

/// The scope must have one table.
pub(crate) fn learn(scope: &Scope, start: (&str, &Network), work: &Work) -> Result<Training> {
    let players = scope.tables[0].len() as u64;
    let rate = if players == 2 { 0.015 } else { 0.008 };
    let recipe = Recipe { games: 0, hidden: 128, lambda: 0.75, rate, exploration: 0.02, seed: 1 };
    let mut training = Training::new(scope, recipe, Some(start));
    let mut rounds = Rounds::new(&training.network, GAMES_PER_ROUND, ADAM, work)?;
    rounds.tiles = Some(Tiles::new(&training.network));

    let position_effort = players * (training.network.groups as u64 + 1);
    let step_effort = STEP_EFFORT * training.network.rows.len() as u64;
    let budget = budget(scope, players);
    let _learning = work.begin(Phase::Learning, Some(budget), 0);
    work.thread_pool()?.install(|| -> Result<()> {
        let mut spent = 0;
        while spent < budget {
            work.check_cancel()?;
            let done = (spent as f64 / budget as f64) as f32;
            let rate = rate * (done / WARM_UP).min(1.0) * (1.0 - done);
            let positions = rounds.learn(&mut training, GAMES_PER_ROUND, rate);
            let effort = positions * position_effort + step_effort;
            work.advance(effort.min(budget - spent));
            spent += effort;
        }
        Ok(())
    })?;
    training.recipe.games = training.progress.games;
    Ok(training)
}
