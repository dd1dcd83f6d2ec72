//! Plays whole games in lanes: refills those that end, and asks the strategies that cannot run there.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::formulas::Formulas;
use super::line::{self, Played};
use super::pool::{Pool, lanes_of, new_pool};
use super::questions::{Question, Questions};
use crate::engine::{Deal, Dealer, Meter, Outcome, Referee, Watcher};
use crate::error::{Error, Result};
use crate::strategy::{Decision, FaultKind};
use crate::system::Kernel;

/// Steps between looks at the lanes. Fewer leave lanes idle less, but each look stalls the pipeline.
const STEPS: u32 = 8;
const STEPS_WHEN_ASKING: u32 = 4;
const MAX_POOLS: usize = 256;

/// The game that a lane holds.
#[derive(Clone, Copy, Default)]
struct LaneGame {
    deal: Deal,
    /// Its place among the outcomes.
    index: usize,
}

/// One thread's engine for the games of a contest.
pub(crate) struct Games {
    /// None for the scalar kernel, and several for a strategy that wants large batches.
    pools: Vec<(Box<dyn Pool>, Vec<LaneGame>)>,
    /// For each pool and lane, this has its game so far, while somebody watches.
    lines: Vec<Vec<Vec<Played>>>,
    steps: u32,
    formulas: Option<Formulas>,
    questions: Questions,
}

/// Who follows the games, beside their outcomes.
pub(crate) enum Audience<'w, 'g> {
    Nobody,
    Watcher(&'w mut dyn Watcher),
    /// Lanes count for it, which is far quicker than to show it each ply.
    Meter(&'w mut Meter<'g>),
}

/// The games of one call to [`Games::play`].
struct Queue<'a, 'w, 'g> {
    waiting: std::iter::Enumerate<Dealer<'a>>,
    outcomes: Vec<Outcome>,
    unfinished: usize,
    audience: Audience<'w, 'g>,
}

impl Games {
    pub fn new(kernel: Kernel, referee: &mut Referee) -> Self {
        let formulas = Formulas::new(referee);
        let contest = referee.contest;
        let policies = &referee.policies;
        let wanted = contest.players().map(|player| player.batch_size).fold(1, usize::max);
        let mut pools = Vec::new();
        let mut lanes = 0;
        while lanes < wanted
            && pools.len() < MAX_POOLS
            && let Some(pool) = new_pool(kernel, &contest.game, policies)
        {
            lanes += pool.lanes();
            let games = vec![LaneGame::default(); pool.lanes()];
            pools.push((pool, games));
        }
        let steps = if policies.contains(&None) { STEPS_WHEN_ASKING } else { STEPS };
        Self {
            lines: pools.iter().map(|(_, games)| vec![Vec::new(); games.len()]).collect(),
            pools,
            steps,
            formulas,
            questions: Questions::default(),
        }
    }

    /// The outcomes of these games of the contest, in order.
    pub fn play(
        &mut self,
        referee: &mut Referee,
        games: Range<u64>,
        mut audience: Audience,
    ) -> Result<Vec<Outcome>> {
        let count = (games.end - games.start) as usize;
        let dealer = Dealer::new(referee.contest, games);
        if self.pools.is_empty() {
            return dealer
                .enumerate()
                .map(|(index, deal)| play_plainly(referee, LaneGame { deal, index }, &mut audience))
                .collect();
        }
        let mut queue = Queue {
            waiting: dealer.enumerate(),
            outcomes: vec![Outcome::default(); count],
            unfinished: count,
            audience,
        };
        for pool in 0..self.pools.len() {
            for lane in 0..self.pools[pool].0.lanes() {
                self.refill(referee, &mut queue, pool, lane);
            }
        }
        while queue.unfinished > 0 {
            if referee.cancelled.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }

            for pool in 0..self.pools.len() {
                let lanes = &mut self.pools[pool].0;
                let halted = match queue.audience {
                    Audience::Nobody => lanes.advance(self.steps),
                    Audience::Watcher(_) => lanes.trace(self.steps, &mut self.lines[pool]),
                    Audience::Meter(_) => lanes.measure(self.steps),
                };
                for lane in lanes_of(halted.ended) {
                    self.settle(referee, &mut queue, (pool, lane), None)?;
                }
                let (lanes, games) = &self.pools[pool];
                let mut asking = halted.asking;
                if let Some(formulas) = &mut self.formulas {
                    let first = pool * lanes.lanes();
                    asking = formulas.collect(&**lanes, first, asking);
                    let arms = referee.contest.game.arms();
                    let taken = halted.asking ^ asking;
                    formulas
                        .set_random_keys(arms, (&**lanes, first), taken, |lane| &games[lane].deal);
                }
                if asking != 0 {
                    let (lanes, games) = &mut self.pools[pool];
                    self.questions.collect(
                        &referee.contest.game,
                        (pool, &mut **lanes),
                        asking,
                        |lane| &games[lane].deal,
                    );
                }
            }
            if let Some(formulas) = &mut self.formulas {
                formulas.answer(referee, self.pools.iter_mut().map(|it| &mut it.0));
            }
            if !self.questions.is_empty() {
                self.ask(referee, &mut queue)?;
            }
        }
        Ok(queue.outcomes)
    }

    #[inline]
    fn refill(&mut self, referee: &Referee, queue: &mut Queue, pool: usize, lane: usize) {
        let number = pool;
        let (pool, games) = &mut self.pools[pool];
        match queue.waiting.next() {
            Some((index, deal)) => {
                if let Some(formulas) = &mut self.formulas {
                    formulas.seat(number * games.len() + lane, &deal, referee.contest.game.arms());
                }
                pool.begin(&referee.contest.game, lane, &deal, &referee.contest.start);
                games[lane] = LaneGame { deal, index };
                if let Audience::Watcher(_) = queue.audience {
                    self.lines[number][lane].clear();
                }
            }
            None => pool.vacate(lane),
        }
    }

    /// Records a lane's game, which has ended or is forfeited at this question, and begins the next.
    #[inline]
    fn settle(
        &mut self,
        referee: &mut Referee,
        queue: &mut Queue,
        (pool, lane): (usize, usize),
        forfeited: Option<(&Question, FaultKind)>,
    ) -> Result<()> {
        let game = &referee.contest.game;
        let (lanes, games) = &mut self.pools[pool];
        let LaneGame { deal, index } = &games[lane];
        let outcome = &mut queue.outcomes[*index];
        let mut is_counted = lanes.count(lane, outcome);
        if let Audience::Meter(meter) = &mut queue.audience {
            match lanes.take_counts(lane) {
                Some(counts) => meter.by_game[*index] = counts,
                None => is_counted = false,
            }
        }
        if is_counted {
            outcome.entrants = deal.entrants;
            if let Some((question, kind)) = forfeited {
                outcome.forfeit(game, &question.position, kind);
            }
            if let Audience::Watcher(watcher) = &mut queue.audience {
                let question = forfeited.map(|(question, _)| question);
                line::show(referee.contest, &self.lines[pool][lane], question, *watcher);
                watcher.end(*index);
            }
        } else {
            // This is rare, and the same game comes out, as the plain engine has no such limits.
            *outcome = play_plainly(referee, games[lane], &mut queue.audience)?;
        }
        queue.unfinished -= 1;
        self.refill(referee, queue, pool, lane);
        Ok(())
    }

    fn ask(&mut self, referee: &mut Referee, queue: &mut Queue) -> Result<()> {
        let game = &*referee.contest.game;
        let mut questions = std::mem::take(&mut self.questions);
        for (player, own) in questions.by_player() {
            let decisions: Vec<Decision> =
                own.clone().map(|it| it.decision(game, referee.cancelled)).collect();
            for (question, answer) in own.zip(referee.ask_many(player, &decisions)?) {
                let Question { pool, lane, .. } = question;
                match answer {
                    Ok(chosen) => self.pools[*pool].0.answer(*lane, chosen),
                    Err(kind) => {
                        self.settle(referee, queue, (*pool, *lane), Some((question, kind)))?
                    }
                }
            }
        }
        questions.clear();
        self.questions = questions;
        Ok(())
    }
}

fn play_plainly(referee: &mut Referee, game: LaneGame, audience: &mut Audience) -> Result<Outcome> {
    let watcher: &mut dyn Watcher = match audience {
        Audience::Nobody => return referee.play(game.deal, |_| {}),
        Audience::Watcher(watcher) => *watcher,
        Audience::Meter(meter) => *meter,
    };
    referee.play(game.deal, |ply| watcher.see(ply)).inspect(|_| watcher.end(game.index))
}
