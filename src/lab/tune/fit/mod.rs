//! The objective `loss`: how much chance a candidate gives away on a fixed set of judged decisions.

mod descent;
mod linear;
mod scan;

use std::ops::Range;
use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::space::Space;
use crate::engine::{Answer, Contest, Referee};
use crate::error::Result;
use crate::game::Game;
use crate::lab::judged::{Judged, UNITS, draw};
use crate::search::Judge;
use crate::strategy::{Decision, Spec};
use crate::system::Work;
use linear::Linear;
pub(super) use scan::Scan;

pub(super) struct Fit {
    game: Arc<Game>,
    decisions: Vec<Judged>,
    pool: ThreadPool,
    work: Work,
}

impl Fit {
    /// On the first `count` decisions of the contest's first entrant. Without a judge they have no losses.
    pub fn new(
        contest: &Contest,
        count: usize,
        judge: Option<&Judge>,
        work: &Work,
    ) -> Result<Self> {
        let decisions = draw(contest, count, judge, work)?;
        Ok(Self {
            game: contest.game.clone(),
            decisions,
            pool: work.thread_pool()?,
            work: work.clone(),
        })
    }

    pub fn len(&self) -> usize {
        self.decisions.len()
    }

    /// The candidate's answers to some of the decisions.
    pub fn moves(&self, candidate: &Spec, part: Range<usize>) -> Result<Vec<Answer>> {
        let parts = self.ask(candidate, &self.decisions[part], |referee, decisions, _| {
            referee.ask_many(0, decisions)
        })?;
        Ok(parts.concat())
    }

    /// Whether the strategy's scores are sums of its parameters times terms.
    pub fn is_linear(&self, space: &Space) -> Result<bool> {
        Linear::of(self, space)?.map_or(Ok(false), |linear| linear.holds(self, space))
    }

    /// That of the candidate's own move, for one decision, in wins.
    pub fn loss(&self, candidate: &Spec) -> Result<f64> {
        let parts = self.ask(candidate, &self.decisions, |referee, decisions, judged| {
            let answers = referee.ask_many(0, decisions)?.into_iter().zip(decisions).zip(judged);
            let losses = answers.map(|((answer, decision), judged)| {
                let chosen = decision.moves().iter().position(|&mv| Ok(mv) == answer);
                chosen.map_or(UNITS as u64, |index| judged.losses[index].into())
            });
            Ok(losses.sum::<u64>())
        })?;
        Ok(parts.into_iter().sum::<u64>() as f64 / UNITS / self.decisions.len() as f64)
    }

    /// Shares the decisions between the threads, each of which has the candidate as its player.
    fn ask<T: Send>(
        &self,
        candidate: &Spec,
        asked: &[Judged],
        question: impl Fn(&mut Referee, &[Decision], &[Judged]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.work.check_cancel()?;
        let alone = Contest::alone(candidate, self.game.clone(), &self.work)?;
        let shares = asked.par_chunks(asked.len().div_ceil(self.pool.current_num_threads()));
        let ask = |judged: &[Judged]| {
            let mut referee = Referee::new(&alone, &self.work)?;
            let decisions: Vec<_> =
                judged.iter().map(|it| it.saved.decision(&self.game, referee.cancelled)).collect();
            question(&mut referee, &decisions, judged)
        };
        self.pool.install(|| shares.map(ask).collect())
    }
}
