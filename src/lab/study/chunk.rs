//! What a thread does with a run of blocks: plays them, counts them and writes their records.

use std::ops::Range;
use std::sync::Arc;

use super::luck::Luck;
use super::records::{PlayedGame, Recorder};
use super::state::Counts;
use super::stop::Stop;
use crate::engine::{Dealer, Outcome, Ply, Watcher, Worker};
use crate::error::Result;
use crate::eval::Evaluator;
use crate::game::{Game, MAX_ARMS};

/// The same for all chunks of a cell.
pub(super) struct ChunkPlayer<'a> {
    pub stop: Stop,
    pub blank: Counts,
    pub judge: Option<Arc<dyn Evaluator>>,
    pub recorder: &'a Recorder,
    /// The number, from 1, of the cell's first table among all tables.
    pub first_table: usize,
}

/// Blocks that end where the cell may stop, or with their chunk.
pub(super) struct Piece {
    pub counts: Counts,
    /// Rows of the per-game and the per-decision records.
    pub records: [Vec<u8>; 2],
}

/// One table's games of a chunk. Each list is by game, or empty if it is not wanted.
#[derive(Default)]
struct TableGames {
    outcomes: Vec<Outcome>,
    luck: Vec<[i64; MAX_ARMS]>,
    decisions: Vec<Vec<Ply>>,
}

/// Takes what is wanted from the plies of a table's games.
struct PlyWatcher<'a> {
    game: &'a Game,
    meter: Option<Luck>,
    /// Of the game that is being shown.
    decisions: Option<Vec<Ply>>,
    played: TableGames,
}

impl Watcher for PlyWatcher<'_> {
    fn see(&mut self, ply: Ply) {
        if let Some(meter) = &mut self.meter {
            meter.add(self.game, &ply);
        }
        if let Some(decisions) = self.decisions.as_mut().filter(|_| ply.choices > 1) {
            decisions.push(ply);
        }
    }

    fn end(&mut self, index: usize) {
        self.played.luck[index] = self.meter.as_mut().map(Luck::take).unwrap_or_default();
        self.played.decisions[index] =
            self.decisions.as_mut().map(std::mem::take).unwrap_or_default();
    }
}

impl ChunkPlayer<'_> {
    pub fn play_chunk(&self, workers: &mut [Worker], blocks: Range<u64>) -> Result<Vec<Piece>> {
        let tables = workers.iter_mut().map(|worker| self.play(worker, &blocks));
        let tables: Vec<TableGames> = tables.collect::<Result<_>>()?;
        let blank = || Piece { counts: self.blank.clone(), records: Default::default() };
        let (mut pieces, mut piece, mut wins) = (Vec::new(), blank(), vec![0; tables.len()]);
        for (offset, block) in blocks.clone().enumerate() {
            for (table, (played, worker)) in tables.iter().zip(&*workers).enumerate() {
                let (contest, tally) = (worker.referee.contest, &mut piece.counts.tallies[table]);
                let games = offset * contest.entrants.len()..(offset + 1) * contest.entrants.len();
                wins[table] = tally.add_block(&played.outcomes[games.clone()])[0];
                if self.judge.is_some() {
                    tally.add_luck(&played.outcomes[games.clone()], &played.luck[games.clone()]);
                }
                if self.recorder.is_wanted() {
                    let numbers = contest.games_of(&(block..block + 1));
                    let deals = numbers.clone().zip(Dealer::new(contest, numbers));
                    for (index, (number, deal)) in games.zip(deals) {
                        let (table, outcome) = (self.first_table + table, &played.outcomes[index]);
                        let decisions = played.decisions.get(index).map_or(&[][..], Vec::as_slice);
                        let game = PlayedGame { table, contest, number, deal, outcome, decisions };
                        self.recorder.write(&game, &mut piece.records);
                    }
                }
            }
            piece.counts.candidates.add(&wins, 1);
            if block + 1 == blocks.end || self.stop.looks_after(block + 1) {
                pieces.push(std::mem::replace(&mut piece, blank()));
            }
        }
        Ok(pieces)
    }

    fn play(&self, worker: &mut Worker, blocks: &Range<u64>) -> Result<TableGames> {
        let keeps_decisions = self.recorder.keeps_decisions();
        if self.judge.is_none() && !keeps_decisions {
            return Ok(TableGames { outcomes: worker.play(blocks)?, ..TableGames::default() });
        }
        let contest = worker.referee.contest;
        let count = contest.games_of(blocks).count();
        let mut watcher = PlyWatcher {
            game: &contest.game,
            meter: self.judge.clone().map(Luck::new),
            decisions: keeps_decisions.then(Vec::new),
            played: TableGames {
                outcomes: Vec::new(),
                luck: vec![[0; _]; count],
                decisions: vec![Vec::new(); count],
            },
        };
        Ok(TableGames { outcomes: worker.show(blocks, &mut watcher)?, ..watcher.played })
    }
}
