//! Plays whole games in lanes: refills those that end, and asks the strategies that cannot run there.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::formulas::Formulas;
use super::line::{self, Played};
use super::pool::{Halted, Pool, lanes_of, new_pool};
use crate::engine::{Deal, Dealer, Outcome, Referee, Watcher};
use crate::error::{Error, Result};
use crate::game::{Game, Move, Moves, Position, Roll, Stage};
use crate::strategy::{Decision, FaultKind, Stream};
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

struct Question {
    pool: usize,
    lane: usize,
    position: Position,
    roll: Option<Roll>,
    stream: Stream,
    /// Its part of the list of all questions' moves.
    moves: Range<usize>,
}

/// One thread's engine for the games of a contest.
pub(crate) struct Games {
    /// None for the scalar kernel, and several for a strategy that wants large batches.
    pools: Vec<(Box<dyn Pool>, Vec<LaneGame>)>,
    /// For each pool and lane, this has its game so far, while somebody watches.
    lines: Vec<Vec<Vec<Played>>>,
    steps: u32,
    formulas: Option<Formulas>,
    /// There is one for each player.
    questions: Vec<Vec<Question>>,
    moves: Vec<Move>,
    /// There is one for each lane of one pool.
    positions: Vec<Position>,
}

/// The games of one call to [`Games::play`].
struct Queue<'a, 'w> {
    waiting: std::iter::Enumerate<Dealer<'a>>,
    outcomes: Vec<Outcome>,
    unfinished: usize,
    watcher: Option<&'w mut dyn Watcher>,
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
            questions: policies.iter().map(|_| Vec::new()).collect(),
            moves: Vec::new(),
            positions: Vec::new(),
        }
    }

    /// The outcomes of these games of the contest, in order.
    pub fn play(
        &mut self,
        referee: &mut Referee,
        games: Range<u64>,
        mut watcher: Option<&mut dyn Watcher>,
    ) -> Result<Vec<Outcome>> {
        let count = (games.end - games.start) as usize;
        let dealer = Dealer::new(referee.contest, games);
        if self.pools.is_empty() {
            return dealer
                .enumerate()
                .map(|(index, deal)| play_plainly(referee, LaneGame { deal, index }, &mut watcher))
                .collect();
        }
        let mut queue = Queue {
            waiting: dealer.enumerate(),
            outcomes: vec![Outcome::default(); count],
            unfinished: count,
            watcher,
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
            self.questions.iter_mut().for_each(Vec::clear);
            self.moves.clear();
            for pool in 0..self.pools.len() {
                let halted = match queue.watcher {
                    Some(_) => self.trace(&referee.contest.game, pool),
                    None => self.pools[pool].0.advance(self.steps),
                };
                for lane in lanes_of(halted.ended) {
                    self.settle(referee, &mut queue, (pool, lane), None)?;
                }
                let lanes = &*self.pools[pool].0;
                let mut asking = halted.asking;
                if let Some(formulas) = &mut self.formulas {
                    asking = formulas.collect(lanes, pool * lanes.lanes(), asking);
                }
                self.note_questions(referee, pool, asking);
            }
            if let Some(formulas) = &mut self.formulas {
                formulas.answer(referee, self.pools.iter_mut().map(|it| &mut it.0));
            }
            if !self.moves.is_empty() {
                self.ask(referee, &mut queue)?;
            }
        }
        Ok(queue.outcomes)
    }

    /// Advances a pool one roll at a time, and adds each to the lines.
    fn trace(&mut self, game: &Game, number: usize) -> Halted {
        let pool = &mut self.pools[number].0;
        let mut halted = pool.advance(0);
        for _ in 0..self.steps {
            halted = pool.advance(1);
            pool.trace(game, &mut self.lines[number]);
        }
        halted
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
                if queue.watcher.is_some() {
                    self.lines[number][lane].clear();
                }
            }
            None => pool.vacate(lane),
        }
    }

    /// Records a lane's game, which has ended or is forfeited in this position, and begins the next.
    #[inline]
    fn settle(
        &mut self,
        referee: &mut Referee,
        queue: &mut Queue,
        (pool, lane): (usize, usize),
        forfeited: Option<(&Position, FaultKind)>,
    ) -> Result<()> {
        let game = &referee.contest.game;
        let LaneGame { deal, index } = &self.pools[pool].1[lane];
        let outcome = &mut queue.outcomes[*index];
        if self.pools[pool].0.count(game, lane, outcome) {
            outcome.entrants = deal.entrants;
            if let Some((position, kind)) = forfeited {
                outcome.forfeit(game, position, kind);
            }
            if let Some(watcher) = &mut queue.watcher {
                line::show(referee, (*deal, &self.lines[pool][lane]), forfeited, *watcher)?;
                watcher.end(*index);
            }
        } else {
            // This is rare, and the same game comes out, as the plain engine has no such limits.
            *outcome = play_plainly(referee, self.pools[pool].1[lane], &mut queue.watcher)?;
        }
        queue.unfinished -= 1;
        self.refill(referee, queue, pool, lane);
        Ok(())
    }

    fn note_questions(&mut self, referee: &Referee, pool_index: usize, asking: u128) {
        if asking == 0 {
            return;
        }
        let game = &referee.contest.game;
        let (pool, games) = &self.pools[pool_index];
        // All are read first: to copy a position that has just been written stalls the CPU.
        self.positions.resize(pool.lanes(), referee.contest.start);
        for lane in lanes_of(asking) {
            pool.read_position(game, lane, &mut self.positions[lane]);
        }
        let mut legal = Moves::new();
        for lane in lanes_of(asking) {
            let deal = &games[lane].deal;
            let position = &self.positions[lane];
            let (rolls, roll) = pool.next_roll(game, lane, deal);
            let roll = (position.stage() == Stage::Roll).then_some(roll);
            game.list_choices(position, roll, &mut legal);
            let moves = self.moves.len()..self.moves.len() + legal.len();
            self.moves.extend_from_slice(&legal);
            let question = Question {
                pool: pool_index,
                lane,
                position: *position,
                roll,
                stream: Stream { key: deal.bots, rolls },
                moves,
            };
            self.questions[usize::from(deal.players[position.mover()])].push(question);
        }
    }

    fn ask(&mut self, referee: &mut Referee, queue: &mut Queue) -> Result<()> {
        let game = &*referee.contest.game;
        let cancelled = referee.cancelled;
        for player in 0..self.questions.len() {
            if self.questions[player].is_empty() {
                continue;
            }
            let questions = std::mem::take(&mut self.questions[player]);
            let decisions: Vec<Decision> = questions
                .iter()
                .map(|Question { position, roll, stream, moves, .. }| Decision {
                    game,
                    position,
                    roll: *roll,
                    moves: &self.moves[moves.clone()],
                    stream: *stream,
                    cancelled,
                })
                .collect();
            for (question, answer) in questions.iter().zip(referee.ask_many(player, &decisions)?) {
                match answer {
                    Ok(chosen) => self.pools[question.pool].0.answer(question.lane, chosen),
                    Err(kind) => self.settle(
                        referee,
                        queue,
                        (question.pool, question.lane),
                        Some((&question.position, kind)),
                    )?,
                }
            }
            self.questions[player] = questions;
        }
        Ok(())
    }
}

fn play_plainly(
    referee: &mut Referee,
    game: LaneGame,
    watcher: &mut Option<&mut dyn Watcher>,
) -> Result<Outcome> {
    match watcher {
        Some(watcher) => {
            referee.play(game.deal, |ply| watcher.see(ply)).inspect(|_| watcher.end(game.index))
        }
        None => referee.play(game.deal, |_| {}),
    }
}
