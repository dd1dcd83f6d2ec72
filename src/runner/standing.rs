//! An entrant's result: counts turned into rates with intervals.

use super::Tally;
use super::tally::Sums;
use crate::play::{Contest, Entrant};
use crate::stats::Scores;

/// How one entrant did: a row of the results file. Rates are fractions of 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its label.
    pub strategy: String,
    /// Its strategies, with every parameter written out.
    pub spec: String,
    /// If the row holds only the games in which it sat at one arm, that arm.
    pub arm: Option<usize>,
    /// Games played, with those that were unfinished or forfeited.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// `wins / games`.
    pub win_rate: f64,
    /// The lower end of the 95% interval for the win rate.
    pub ci_low: f64,
    /// The upper end.
    pub ci_high: f64,
    /// The win rate of each of several equal entrants.
    pub fair_share: f64,
    /// The independent blocks behind the interval.
    pub blocks: u64,
    /// Games that reached `max_rolls`, and that nobody won.
    pub unfinished: u64,
    /// Games that it forfeited.
    pub faults: u64,
    /// Rolls in a game, by all players together.
    pub mean_rolls: f64,
    /// Its captures in a game, with any of a teammate.
    pub captures: f64,
    /// Its shortcuts in a game.
    pub shortcuts: f64,
}

impl Standing {
    pub(crate) fn by_entrant(contest: &Contest, tally: &Tally) -> Vec<Self> {
        let standing = |(entrant, counted): (_, &super::tally::EntrantTally)| {
            let mut sums = Sums::default();
            counted.by_side.iter().for_each(|side| sums += *side);
            Self::new(contest, entrant, &counted.blocks_by_wins, sums)
        };
        contest.entrants.iter().zip(&tally.entrants).map(standing).collect()
    }

    /// An entrant sits at each arm once in a block, so here a block scores one game.
    pub(crate) fn by_seat(contest: &Contest, tally: &Tally) -> Vec<Self> {
        let mut standings = Vec::new();
        for (entrant, counted) in contest.entrants.iter().zip(&tally.entrants) {
            for &arm in contest.game.arms() {
                let sums = counted.by_side[contest.game.side_of(arm)];
                standings.push(Self {
                    arm: Some(arm),
                    ..Self::new(contest, entrant, &[tally.blocks - sums.wins, sums.wins], sums)
                });
            }
        }
        standings
    }

    fn new(contest: &Contest, entrant: &Entrant, blocks_by_wins: &[u64], sums: Sums) -> Self {
        let (scores, games_per_block) =
            (Scores::from_counts(blocks_by_wins), blocks_by_wins.len() as u64 - 1);
        let (estimate, games) =
            (scores.estimate(0, games_per_block as i64), scores.blocks * games_per_block);
        let per_game = |total: u64| total as f64 / games.max(1) as f64;
        Self {
            strategy: entrant.label.clone(),
            spec: entrant.spec(),
            arm: None,
            games,
            wins: sums.wins,
            win_rate: per_game(sums.wins),
            ci_low: estimate.low,
            ci_high: estimate.high,
            fair_share: 1.0 / contest.entrants.len() as f64,
            blocks: scores.blocks,
            unfinished: sums.unfinished,
            faults: sums.faults,
            mean_rolls: per_game(sums.rolls),
            captures: per_game(sums.captures),
            shortcuts: per_game(sums.shortcuts),
        }
    }
}
