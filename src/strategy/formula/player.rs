//! A formula at work: as a strategy, and as an evaluator.

use std::hint::select_unpredictable;
use std::sync::{Arc, Mutex, PoisonError};

use super::boards::{Boards, Part};
use super::machine::{Machine, Tables};
use super::program::Program;
use super::rows::Row;
use crate::eval::{Chances, Evaluator, LOGIT_UNIT};
use crate::game::{Game, Kind, MAX_ARMS, Move, PLACES, Place, Position};
use crate::strategy::{Choice, Decision, Policy, Strategy, Weights};
use crate::system::Kernel;

/// A formula's functions for one game and one value of each parameter.
#[derive(Clone)]
pub(super) struct Compiled {
    pub game: Arc<Game>,
    pub kernel: Kernel,
    pub tables: Arc<Tables>,
    pub score: Option<Arc<Program>>,
    pub give: Option<Arc<Program>>,
    pub worth: Option<Arc<Program>>,
}

/// One function with the room that it needs, which is only taken once it runs.
struct Runner {
    compiled: Compiled,
    program: Arc<Program>,
    machine: Option<Machine>,
}

impl Runner {
    fn of(compiled: &Compiled, program: &Option<Arc<Program>>) -> Option<Self> {
        let compiled = compiled.clone();
        let program = program.clone()?;
        Some(Self { compiled, program, machine: None })
    }

    fn machine(&mut self) -> &mut Machine {
        let Compiled { tables, kernel, .. } = &self.compiled;
        self.machine
            .get_or_insert_with(|| Machine::new(self.program.clone(), tables.clone(), *kernel))
    }

    /// For every move of the first `count` boards, in order.
    fn results(&mut self, boards: &Boards, count: usize) -> Vec<f32> {
        let mut all = Vec::new();
        self.machine()
            .run(boards, &Vec::from_iter(0..count as u16), |_, results| all.extend(results));
        all
    }

    /// Each side's summed worth, in each position.
    fn worths(
        &mut self,
        boards: &mut Boards,
        positions: &[Position],
        mut each: impl FnMut(&Position, &[f32]),
    ) {
        let game = self.compiled.game.clone();
        for positions in positions.chunks(Boards::SIZE / MAX_ARMS) {
            let players =
                positions.iter().flat_map(|it| game.arms().iter().map(move |&arm| (it, arm)));
            for (board, player) in players.enumerate() {
                boards.put(board, &game, player, None, &[]);
            }
            let results = self.results(boards, positions.len() * game.arms().len());
            for (position, worths) in positions.iter().zip(results.chunks(game.arms().len())) {
                let mut sums = [0.0; MAX_ARMS];
                game.arms()
                    .iter()
                    .zip(worths)
                    .for_each(|(&arm, worth)| sums[game.side_of(arm)] += worth);
                // What is not a number is the lowest.
                each(
                    position,
                    &sums.map(
                        |sum| if sum.is_nan() { f32::MIN } else { sum.clamp(f32::MIN, f32::MAX) },
                    )[..game.sides()],
                );
            }
        }
    }
}

/// Orders floats as they compare, with what is not a number lowest, but above 0.
#[cfg_attr(optimised, inline(always))]
fn ordered(score: f32) -> u32 {
    let bits = (score + 0.0).to_bits();
    let ordered = bits ^ (((bits as i32) >> 31) as u32 | 1 << 31);
    if score.is_nan() { 1 } else { ordered }
}

/// A formula as a strategy.
pub struct FormulaPlayer {
    score: Option<Runner>,
    give: Option<Runner>,
    worth: Option<Runner>,
    boards: Option<Boards>,
    /// For each place, this says how ties go, above the 16 bits of a row.
    ranks: [u32; 256],
    keys: Vec<u32>,
}

impl FormulaPlayer {
    pub(super) fn new(compiled: &Compiled) -> Self {
        let [score, give, worth] =
            [&compiled.score, &compiled.give, &compiled.worth].map(|it| Runner::of(compiled, it));
        let ranks = std::array::from_fn(|place| {
            u32::from(Policy::rank(compiled.game.board(), Place((place % PLACES) as u8))) << 16
        });
        Self { score, give, worth, boards: None, ranks, keys: Vec::new() }
    }

    /// Equal for players that make the same moves.
    pub(crate) fn program(&self) -> Option<impl PartialEq + use<>> {
        self.score.as_ref().map(|it| it.program.clone())
    }

    /// Sets `chosen` to the number of the best move, for each of the `wanted` boards.
    pub(crate) fn choose_on(
        &mut self,
        boards: &Boards,
        wanted: &[u16],
        chosen: &mut [u8; Boards::SIZE],
    ) {
        let Some(runner) = &mut self.score else { return };
        let ranks = &self.ranks;
        let kernel = runner.compiled.kernel;
        let mut best_rows = [Row::default(); Boards::SIZE];
        let froms = boards.moves(Part::From);
        let tos = boards.moves(Part::To);
        runner.machine().run(boards, wanted, |rows, scores| {
            let keys = &mut self.keys;
            let mut best = 0;
            keys.resize(keys.len().max(rows.len()), 0);
            kernel.vectorised(
                #[cfg_attr(optimised, inline(always))]
                || keys.iter_mut().zip(scores).for_each(|(key, &score)| *key = ordered(score)),
            );
            for (&row, &key) in rows.iter().zip(&*keys) {
                let [from, to] = [froms, tos].map(|places| usize::from(places[usize::from(row.0)]));
                let key = if to == Place::BASE.index() { 0 } else { key };
                let merit = u64::from(key) << 32
                    | u64::from(ranks[from] << 8 | ranks[to] | u32::from(row.0));
                best = select_unpredictable(row.is_first(), merit, best.max(merit));
                best_rows[row.board()] = Row(best as u16);
            }
        });
        for board in wanted.iter().map(|&board| usize::from(board) % Boards::SIZE) {
            chosen[board] = best_rows[board].number() as u8;
        }
    }

    /// The scores of all their moves, in order, if `score` decides them all.
    fn batch_scores(&mut self, decisions: &[Decision]) -> Option<Vec<f32>> {
        let runner =
            self.score.as_mut().filter(|_| decisions.iter().all(|it| it.roll().is_some()))?;
        let boards = self.boards.get_or_insert_with(Boards::new);
        for (board, it) in decisions.iter().enumerate() {
            boards.put(
                board,
                it.game(),
                (it.position(), it.position().mover()),
                it.roll(),
                it.moves(),
            );
        }
        Some(runner.results(boards, decisions.len()))
    }

    fn best(&self, decision: &Decision, values: &mut impl Iterator<Item = f32>) -> Move {
        let rank = |place: Place| self.ranks[place.index()];
        decision.best_by(|mv| {
            (mv.kind() != Kind::Pass, values.next().map(ordered), rank(mv.from()), rank(mv.to()))
        })
    }

    /// By move, or `None` if the formula leaves this decision to `greedy`. They are the log-odds of
    /// the mover's side if they come from `worth`: a chance would soon round to 0 or 1.
    fn values(&mut self, decision: &Decision) -> Option<Vec<f32>> {
        let game = decision.game();
        let position = decision.position();
        let boards = self.boards.get_or_insert_with(Boards::new);
        if let Some(runner) =
            if decision.roll().is_some() { &mut self.score } else { &mut self.give }
        {
            boards.put(0, game, (position, position.mover()), decision.roll(), decision.moves());
            return Some(runner.results(boards, 1));
        }
        let runner = self.worth.as_mut().filter(|_| decision.roll().is_some())?;
        let mut values = Vec::new();
        let afters: Vec<Position> = decision.moves().iter().map(|&mv| decision.after(mv)).collect();
        runner.worths(boards, &afters, |after, sums| {
            let others = || {
                (0..sums.len())
                    .filter(|&side| side != decision.side())
                    .map(|side| f64::from(sums[side]))
            };
            let highest = others().fold(f64::MIN, f64::max);
            let against = highest + libm::log2(others().map(|sum| libm::exp2(sum - highest)).sum());
            let log_odds = (f64::from(sums[decision.side()]) - against).min(f32::MAX.into()) as f32;
            values.push(if game.winner(after).is_some() { f32::INFINITY } else { log_odds });
        });
        Some(values)
    }
}

impl Strategy for FormulaPlayer {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let Some(values) = self.values(decision) else {
            return Policy::Weighted(Weights::GREEDY).choose(decision);
        };
        Ok(self.best(decision, &mut values.into_iter()))
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        let mut choices = Vec::with_capacity(decisions.len());
        for batch in batches(decisions) {
            match self.batch_scores(batch).map(Vec::into_iter) {
                Some(mut scores) => {
                    choices.extend(batch.iter().map(|it| Ok(self.best(it, &mut scores))))
                }
                None => choices.extend(batch.iter().map(|decision| self.choose(decision))),
            }
        }
        choices
    }

    fn scores_of_many(&mut self, decisions: &[Decision]) -> Option<Vec<f64>> {
        let mut all = Vec::new();
        for batch in batches(decisions) {
            match self.batch_scores(batch) {
                Some(scores) => all.extend(scores.into_iter().map(f64::from)),
                None => batch
                    .iter()
                    .try_for_each(|it| self.scores(it).map(|scores| all.extend(scores)))?,
            }
        }
        Some(all)
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        let is_by_worth = self.score.is_none() && decision.roll().is_some();
        let shown = |value: f32| match is_by_worth {
            true => 1.0 / (1.0 + libm::exp2(-f64::from(value))),
            false => f64::from(value + 0.0),
        };
        let Some(values) = self.values(decision) else {
            return Policy::Weighted(Weights::GREEDY).scores(decision);
        };
        Some(values.into_iter().map(shown).collect())
    }

    fn batch_size(&self) -> usize {
        if self.score.is_some() { Boards::SIZE } else { 1 }
    }
}

/// Runs of moves or of gives, that each fit the boards.
fn batches<'a, 'd>(decisions: &'a [Decision<'d>]) -> impl Iterator<Item = &'a [Decision<'d>]> {
    decisions
        .chunk_by(|a, b| a.roll().is_some() == b.roll().is_some())
        .flat_map(|run| run.chunks(Boards::SIZE))
}

/// A formula's `worth`. Threads borrow the room to run it.
pub(super) struct FormulaEvaluator {
    pub compiled: Compiled,
    spare: Mutex<Vec<(Runner, Boards)>>,
}

impl FormulaEvaluator {
    pub fn new(compiled: Compiled) -> Self {
        Self { compiled, spare: Mutex::default() }
    }
}

impl Evaluator for FormulaEvaluator {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = spare().pop();
        let new = || Some((Runner::of(&self.compiled, &self.compiled.worth)?, Boards::new()));
        let Some((mut runner, mut boards)) = kept.or_else(new) else { return };
        runner.worths(&mut boards, positions, |position, sums| {
            let highest = sums.iter().copied().fold(f32::MIN, f32::max);
            let mut logits = [0; MAX_ARMS];
            logits.iter_mut().zip(sums).for_each(|(logit, sum)| {
                *logit = ((sum - highest) * LOGIT_UNIT as f32).round() as i32
            });
            let finished = Chances::of_finished(&self.compiled.game, position);
            chances.push(finished.unwrap_or_else(|| Chances::from_logits(&logits[..sums.len()])));
        });
        spare().push((runner, boards));
    }
}
