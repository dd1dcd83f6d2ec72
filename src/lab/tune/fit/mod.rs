//! The objective `loss`: how much chance a candidate gives away on a fixed set of judged decisions.

mod descent;
mod linear;
mod scan;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::space::Space;
use crate::engine::{Answer, Contest, Ply, Referee, Worker, play_blocks};
use crate::error::{Result, ensure};
use crate::game::Game;
use crate::game::dice::Key;
use crate::search::Judge;
use crate::strategy::{Decision, SavedDecision, Spec, Stream};
use crate::system::{Phase, Work};
use linear::Linear;
pub(super) use scan::Scan;

/// Losses are summed in this many parts of a win, as whole numbers, so threads change no digit.
const UNITS: f64 = 1e8;
/// Games are played until there are enough decisions. This many with none at all end that.
const MAX_IDLE_GAMES: usize = 10_000;

/// A decision with each move's loss.
struct Judged {
    saved: SavedDecision,
    losses: Vec<u32>,
}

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

fn draw(
    contest: &Contest,
    count: usize,
    judge: Option<&Judge>,
    work: &Work,
) -> Result<Vec<Judged>> {
    let game = &*contest.game;
    let _playing = work.busy(Phase::Preparing);
    let play = |workers: &mut [Worker], blocks: Range<u64>| {
        let numbers = contest.games_of(&blocks);
        let games = numbers.zip(workers[0].first_decisions(&blocks)?);
        Ok(games
            .map(|(number, (_, plies))| judged(game, number, &plies, judge))
            .collect::<Vec<_>>())
    };
    let mut decisions = Vec::new();
    let mut idle = 0;
    play_blocks(std::slice::from_ref(contest), 0..u64::from(u32::MAX), work, play, |games| {
        for own in games {
            idle = if own.is_empty() { idle + 1 } else { 0 };
            decisions.extend(own);
            if decisions.len() >= count || idle >= MAX_IDLE_GAMES {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    ensure!(
        judge.is_none() || !decisions.is_empty(),
        "the games at this table have no decisions, so there is nothing to fit"
    );
    decisions.truncate(count);
    Ok(decisions)
}

/// The decisions of the game with this number.
fn judged(game: &Game, number: u64, plies: &[Ply], judge: Option<&Judge>) -> Vec<Judged> {
    let mut rulings = judge.map_or(Vec::new(), |judge| judge.rule_on(game, plies)).into_iter();
    let judged = |(rolls, ply): (u32, &Ply)| {
        let worths = rulings.next().map_or(Vec::new(), |ruling| ruling.worths);
        let best = worths.iter().copied().fold(0.0, f64::max);
        let losses = worths.iter().map(|worth| ((best - worth) * UNITS) as u32).collect();
        let stream = Stream { key: Key::default().child(number), rolls };
        Judged {
            saved: SavedDecision::new(ply.position, ply.roll, &ply.moves(game), stream),
            losses,
        }
    };
    (0..).zip(plies).map(judged).collect()
}
