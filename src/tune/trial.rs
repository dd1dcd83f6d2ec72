//! The start against the result on fresh dice: the best of many tries looks better than it is.

use std::ops::ControlFlow;

use crate::error::Result;
use crate::play::{Contest, Outcome};
use crate::runner::{Machine, Watch, Worker, spread};
use crate::sheet::Row;
use crate::stats::{Estimate, JointScores};

pub(crate) struct Trial {
    pub tuned: String,
    /// Of the start and of the result.
    pub rates: [Estimate; 2],
    pub gain: Estimate,
    /// For each of the two.
    pub games: u64,
    pub seed: u64,
    /// Games of either that were unfinished or forfeited.
    pub cut_short: u64,
}

impl Trial {
    /// The start and the result are the first entrants of two contests with one seed.
    pub(super) fn play(
        contests: &[Contest; 2],
        blocks: u64,
        machine: &Machine,
        watch: &dyn Watch,
    ) -> Result<Self> {
        let sides = contests[0].entrants.len();
        let wins_in =
            |block: &[Outcome]| block.iter().filter(|game| game.is_won_by(0)).count() as i64;
        let digest = |workers: &mut [Worker], blocks| {
            let (before, after) = (workers[0].play(&blocks)?, workers[1].play(&blocks)?);
            let mut part = JointScores::new(2);
            for (before, after) in before.chunks(sides).zip(after.chunks(sides)) {
                part.add(&[wins_in(before), wins_in(after)], 1);
            }
            let is_cut_short = |game: &&Outcome| game.winner.is_none() || game.fault.is_some();
            Ok((part, before.iter().chain(&after).filter(is_cut_short).count() as u64))
        };
        let (mut wins, mut cut_short) = (JointScores::new(2), 0);
        spread(contests, 0..blocks, machine, watch, digest, |(part, cut)| {
            wins.merge(&part);
            cut_short += cut;
            Ok(ControlFlow::Continue(()))
        })?;
        let best = sides as i64;
        Ok(Self {
            tuned: contests[1].entrants[0].members[0].spec().to_string(),
            rates: [0, 1].map(|which| wins.of(which).estimate(0, best)),
            gain: wins.lead(1, 0).estimate(-best, best),
            games: blocks * sides as u64,
            seed: contests[0].seed,
            cut_short,
        })
    }

    pub(super) fn cells(&self) -> Row {
        Row::default()
            .with("start_win_rate", self.rates[0].value)
            .with("tuned_win_rate", self.rates[1].value)
            .with("gain", self.gain.value)
            .with("gain_low", self.gain.low)
            .with("gain_high", self.gain.high)
            .with("trial_seed", self.seed)
            .with("tuned", &*self.tuned)
    }
}
