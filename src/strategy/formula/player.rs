//! A formula as a strategy.

use std::hint::select_unpredictable;

use super::boards::{Boards, Part};
use super::rows::Row;
use super::runner::{Compiled, Runner};
use crate::game::{Kind, Move, PLACES, Place, Position};
use crate::strategy::{Choice, Decision, Effort, Policy, Strategy, Weights};

/// The moves of this many games fill the boards several times over, once each player's worth takes one.
const GAMES_FOR_WORTH: usize = 256;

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

    /// Whether its score reads `move.random`, and so needs the [keys](Boards::keys) of the boards.
    pub(crate) fn reads_random(&self) -> bool {
        self.score.as_ref().is_some_and(|it| it.program.reads_random())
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

    fn best(&self, decision: &Decision, values: &mut impl Iterator<Item = f32>) -> Move {
        let rank = |place: Place| self.ranks[place.index()];
        decision.best_by(|mv| {
            (mv.kind() != Kind::Pass, values.next().map(ordered), rank(mv.from()), rank(mv.to()))
        })
    }

    /// A value for each move of one of the [`batches`], or `None` if the formula leaves them to `greedy`.
    fn values(&mut self, batch: &[Decision]) -> Option<Vec<f32>> {
        let is_give = batch.first()?.roll().is_none();
        let boards = self.boards.get_or_insert_with(Boards::new);
        match if is_give { &mut self.give } else { &mut self.score } {
            Some(runner) => Some(scores(runner, boards, batch)),
            None if is_give => None,
            None => Some(log_odds(self.worth.as_mut()?, boards, batch)),
        }
    }
}

fn scores(runner: &mut Runner, boards: &mut Boards, batch: &[Decision]) -> Vec<f32> {
    for (board, decision) in batch.iter().enumerate() {
        let view = (decision.position(), decision.position().mover());
        boards.put(board, decision.game(), view, decision.roll(), decision.moves());
        boards.keys[board] = decision.key();
    }
    runner.results(boards, batch.len())
}

/// The log-odds of the mover's side after each move, by `worth`. A chance would soon round to 0 or 1.
fn log_odds(runner: &mut Runner, boards: &mut Boards, batch: &[Decision]) -> Vec<f32> {
    let game = batch[0].game();
    let mut afters: Vec<Position> = Vec::new();
    let mut sides = Vec::new();
    for decision in batch {
        game.add_successors(decision.position(), decision.moves(), &mut afters);
        sides.resize(afters.len(), decision.side());
    }
    let mut values = Vec::with_capacity(afters.len());
    runner.worths(boards, &afters, |after, sums| {
        let lead = lead(sums, sides[values.len()]).min(f32::MAX.into()) as f32;
        values.push(if game.winner(after).is_some() { f32::INFINITY } else { lead });
    });
    values
}

/// By how much a side's worth exceeds that of one rival who is as likely to win as all its rivals.
fn lead(worths: &[f32], side: usize) -> f64 {
    let rivals = (0..worths.len()).filter(|&other| other != side);
    let rivals = rivals.map(|other| f64::from(worths[other]));
    let highest = rivals.clone().fold(f64::MIN, f64::max);
    let together = match worths.len() {
        2 => highest,
        _ => highest + libm::log2(rivals.map(|worth| libm::exp2(worth - highest)).sum()),
    };
    f64::from(worths[side]) - together
}

impl Strategy for FormulaPlayer {
    fn effort(&self) -> Effort {
        Effort::ScoresEachMove
    }

    fn choose(&mut self, decision: &Decision) -> Choice {
        match self.values(&[*decision]) {
            Some(values) => Ok(self.best(decision, &mut values.into_iter())),
            None => greedy().choose(decision),
        }
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        let mut choices = Vec::with_capacity(decisions.len());
        for batch in batches(decisions) {
            match self.values(batch).map(Vec::into_iter) {
                Some(mut values) => {
                    choices.extend(batch.iter().map(|it| Ok(self.best(it, &mut values))))
                }
                None => choices.extend(greedy().choose_many(batch)),
            }
        }
        choices
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        self.scores_of_many(&[*decision])
    }

    fn scores_of_many(&mut self, decisions: &[Decision]) -> Option<Vec<f64>> {
        let mut all = Vec::new();
        for batch in batches(decisions) {
            let is_by_worth = self.score.is_none() && batch[0].roll().is_some();
            let shown = |value: f32| match is_by_worth {
                true => 1.0 / (1.0 + libm::exp2(-f64::from(value))),
                false => f64::from(value + 0.0),
            };
            match self.values(batch) {
                Some(values) => all.extend(values.into_iter().map(shown)),
                None => all.extend(greedy().scores_of_many(batch)?),
            }
        }
        Some(all)
    }

    fn batch_size(&self) -> usize {
        if self.score.is_some() { Boards::SIZE } else { GAMES_FOR_WORTH }
    }
}

fn greedy() -> Policy {
    Policy::Weighted(Weights::GREEDY)
}

/// Runs of moves or of gives, that each fit the boards.
fn batches<'a, 'd>(decisions: &'a [Decision<'d>]) -> impl Iterator<Item = &'a [Decision<'d>]> {
    decisions
        .chunk_by(|a, b| a.roll().is_some() == b.roll().is_some())
        .flat_map(|run| run.chunks(Boards::SIZE))
}
