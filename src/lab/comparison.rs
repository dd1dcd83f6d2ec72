//! Several strategies against the same opponents, on the same dice.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use crate::engine::luck::{LuckByGame, WIN};
use crate::engine::{Contest, Outcome, Worker, play_blocks};
use crate::error::Result;
use crate::eval::Evaluator;
use crate::stats::{Estimate, JointScores};
use crate::system::Work;

/// The blocks of the first entrant of each contest.
pub(crate) struct Comparison {
    pub wins: JointScores,
    /// Less luck, if that was measured.
    pub adjusted: Option<JointScores>,
    pub unfinished: u64,
    /// It counts those of every side.
    pub faults: u64,
    sides: i64,
}

impl Comparison {
    fn new(contests: usize, sides: usize, adjusts: bool) -> Self {
        let wins = JointScores::new(contests);
        Self {
            adjusted: adjusts.then(|| wins.clone()),
            wins,
            unfinished: 0,
            faults: 0,
            sides: sides as i64,
        }
    }

    /// The contests have one seed. `judge` measures luck.
    pub fn play(
        contests: &[Contest],
        blocks: u64,
        judge: Option<&Arc<dyn Evaluator>>,
        work: &Work,
    ) -> Result<Self> {
        let blank = || Self::new(contests.len(), contests[0].entrants.len(), judge.is_some());
        let mut whole = blank();
        play_blocks(
            contests,
            0..blocks,
            work,
            |workers, blocks| blank().with(workers, &blocks, judge),
            |part| {
                whole.wins.merge(&part.wins);
                whole
                    .adjusted
                    .iter_mut()
                    .zip(&part.adjusted)
                    .for_each(|(own, part)| own.merge(part));
                whole.unfinished += part.unfinished;
                whole.faults += part.faults;
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(whole)
    }

    fn with(
        mut self,
        workers: &mut [Worker],
        blocks: &Range<u64>,
        judge: Option<&Arc<dyn Evaluator>>,
    ) -> Result<Self> {
        let sides = self.sides as usize;
        let count = workers.len();
        // They are ordered by block, and then by contest.
        let mut wins = vec![0; blocks.clone().count() * count];
        let mut scores = wins.clone();
        for (number, worker) in workers.iter_mut().enumerate() {
            let mut meter =
                judge.map(|judge| LuckByGame::new(judge.clone(), &worker.referee.contest.game));
            let outcomes: Vec<Outcome> = match &mut meter {
                Some(meter) => worker.show(blocks, meter)?,
                None => worker.play(blocks)?,
            };
            for (index, game) in outcomes.iter().enumerate() {
                let place = index / sides * count + number;
                let won = i64::from(game.is_won_by(0));
                wins[place] += won;
                if let Some((meter, side)) =
                    meter.as_ref().zip(game.entrants.iter().position(|&it| it == 0))
                {
                    scores[place] += won * WIN - meter.by_game[index][side];
                }
                self.unfinished += u64::from(game.winner.is_none());
                self.faults += u64::from(game.fault.is_some());
            }
        }
        wins.chunks(count).for_each(|block| self.wins.add(block, 1));
        if let Some(adjusted) = &mut self.adjusted {
            scores.chunks(count).for_each(|block| adjusted.add(block, 1));
        }
        Ok(self)
    }

    /// With the best that a block can score.
    fn scores(&self) -> (&JointScores, i64) {
        self.adjusted
            .as_ref()
            .map_or((&self.wins, self.sides), |adjusted| (adjusted, self.sides * WIN))
    }

    /// It may leave 0 to 1 if it is less luck.
    pub fn mean(&self, contest: usize) -> f64 {
        let (scores, best) = self.scores();
        scores.of(contest).mean() / best as f64
    }

    pub fn rate(&self, contest: usize) -> Estimate {
        let (scores, best) = self.scores();
        scores.of(contest).estimate(0, best).map(|rate| rate.clamp(0.0, 1.0))
    }

    /// One's rate less the other's.
    pub fn lead(&self, contest: usize, other: usize) -> Estimate {
        let (scores, best) = self.scores();
        scores.lead(contest, other).estimate(-best, best)
    }

    /// How many times the games that lead's plain interval needs to match its adjusted one.
    pub fn saving(&self, contest: usize, other: usize) -> Option<f64> {
        let margin =
            |scores: &JointScores, best: i64| scores.lead(contest, other).margin(-best, best);
        Some(
            (margin(&self.wins, self.sides) / margin(self.adjusted.as_ref()?, self.sides * WIN))
                .powi(2),
        )
    }
}
