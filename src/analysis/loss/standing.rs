//! Whether a bot is weak enough for the judge to rank it.
//!
//! A judge finds no fault in its own moves, and takes a stronger bot's better ones for mistakes. So the
//! judge plays the same games as the bots, and ranks only those that it clearly beats.

use crate::engine::Contest;
use crate::error::Result;
use crate::lab::Match;
use crate::lab::comparison::Comparison;
use crate::search::Judge;
use crate::stats::Estimate;
use crate::system::{Phase, Work};

/// This is a share of the fair win rate. For a bot that is closer to the judge, the judge's own errors outweigh
/// the bot's.
const MARGIN: f64 = 0.02;
/// The first round has this many games, and each later one four times as many.
const FIRST_GAMES: u64 = 100;
const MAX_GAMES: u64 = 1600;

/// A bot that is not clearly weaker than the judge.
#[derive(Clone, Copy)]
pub(super) struct TooStrong {
    /// Its win rate less that of the judge, against the same opponent.
    pub lead: Estimate,
    /// How far off its loss in one game may be.
    pub doubt: f64,
}

/// This looks at the first entrant of each contest. `matchup` is the match of any of them.
pub(super) fn against_judge(
    contests: &[Contest],
    matchup: &Match,
    games: u64,
    judge: &Judge,
    work: &Work,
) -> Result<Vec<Option<TooStrong>>> {
    if judge.is_exact() {
        return Ok(vec![None; contests.len()]);
    }
    let _checking = work.busy(Phase::Checking);
    let mut matchup = matchup.clone();
    matchup.entries[0].members.fill(judge.as_bot(1));
    let judges_own = matchup.contest(work)?;
    let sides = judges_own.games_per_block();
    let doubt = MARGIN / sides as f64;
    let standing = |contest: &Contest| {
        let both = [contest.clone(), judges_own.clone()];
        let mut played = FIRST_GAMES;
        loop {
            let lead =
                Comparison::play(&both, played.div_ceil(sides), Some(&judge.evaluator), work)?
                    .lead(0, 1);
            if lead.high < -doubt {
                return Ok(None);
            }
            if lead.low > -doubt || played >= games.min(MAX_GAMES) {
                return Ok(Some(TooStrong { lead, doubt }));
            }
            played *= 4;
        }
    };
    contests.iter().map(standing).collect()
}
