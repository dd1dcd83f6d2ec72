//! The start against the result on fresh dice: the best of many tries looks better than it is.

use std::ops::ControlFlow;

use crate::engine::{Contest, Outcome, Worker, play_blocks};
use crate::error::Result;
use crate::stats::{Estimate, JointScores};
use crate::system::Work;

/// The start of a tuning against its result, on fresh dice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The win rate of the start.
    pub start: Estimate,
    /// That of the result.
    pub tuned: Estimate,
    /// The second less the first.
    pub gain: Estimate,
    /// For each of the two.
    pub games: u64,
    /// Of those games.
    pub seed: u64,
    /// Games of either that were unfinished or forfeited.
    pub cut_short: u64,
}

impl Trial {
    /// The start and the result are the first entrants of two contests with one seed.
    pub(super) fn play(contests: &[Contest; 2], blocks: u64, work: &Work) -> Result<Self> {
        let sides = contests[0].entrants.len();
        let wins_in =
            |block: &[Outcome]| block.iter().filter(|game| game.is_won_by(0)).count() as i64;
        let play = |workers: &mut [Worker], blocks| {
            let (before, after) = (workers[0].play(&blocks)?, workers[1].play(&blocks)?);
            let mut part = JointScores::new(2);
            for (before, after) in before.chunks(sides).zip(after.chunks(sides)) {
                part.add(&[wins_in(before), wins_in(after)], 1);
            }
            let is_cut_short = |game: &&Outcome| game.winner.is_none() || game.fault.is_some();
            Ok((part, before.iter().chain(&after).filter(is_cut_short).count() as u64))
        };
        let (mut wins, mut cut_short) = (JointScores::new(2), 0);
        play_blocks(contests, 0..blocks, work, play, |(part, cut)| {
            wins.merge(&part);
            cut_short += cut;
            Ok(ControlFlow::Continue(()))
        })?;
        let best = sides as i64;
        Ok(Self {
            start: wins.of(0).estimate(0, best),
            tuned: wins.of(1).estimate(0, best),
            gain: wins.lead(1, 0).estimate(-best, best),
            games: blocks * sides as u64,
            seed: contests[0].seed,
            cut_short,
        })
    }
}
