//! What a thread does with a run of blocks: plays them, counts them and writes their records.

use std::ops::Range;
use std::sync::Arc;

use super::board::{BoardEvent, BoardEvents};
use super::records::{PlayedGame, Recorder};
use super::state::Counts;
use super::stop::Stop;
use crate::engine::luck::LuckByGame;
use crate::engine::{Dealer, Decisions, GameCounts, Meter, Outcome, Ply, Watcher, Worker};
use crate::error::Result;
use crate::eval::Evaluator;
use crate::game::MAX_ARMS;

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
struct TableGames {
    outcomes: Vec<Outcome>,
    luck: Vec<[i64; MAX_ARMS]>,
    decisions: Vec<Vec<Ply>>,
    events: Vec<Vec<BoardEvent>>,
    counts: Vec<GameCounts>,
}

impl ChunkPlayer<'_> {
    pub fn play_chunk(&self, workers: &mut [Worker], blocks: Range<u64>) -> Result<Vec<Piece>> {
        let tables = workers.iter_mut().map(|worker| self.play(worker, &blocks));
        let tables: Vec<TableGames> = tables.collect::<Result<_>>()?;
        let blank = || Piece { counts: self.blank.clone(), records: Default::default() };
        let mut pieces = Vec::new();
        let mut piece = blank();
        let mut wins = vec![0; tables.len()];
        for (offset, block) in blocks.clone().enumerate() {
            for (table, (played, worker)) in tables.iter().zip(&*workers).enumerate() {
                let contest = worker.referee.contest;
                let tally = &mut piece.counts.tallies[table];
                let games = offset * contest.entrants.len()..(offset + 1) * contest.entrants.len();
                wins[table] = tally.add_block(&played.outcomes[games.clone()])[0];
                if self.judge.is_some() {
                    let scores = tally
                        .add_luck(&played.outcomes[games.clone()], &played.luck[games.clone()]);
                    wins[table] = if tables.len() > 1 { scores[0] } else { wins[table] };
                }
                if let Some(sums) = piece.counts.measures.get_mut(table) {
                    sums.add_block(&played.outcomes[games.clone()], &played.counts[games.clone()]);
                }
                if let Some(board) = piece.counts.boards.get_mut(table) {
                    games.clone().for_each(|index| {
                        board.add_game(&played.outcomes[index], &played.events[index])
                    });
                }
                if self.recorder.is_wanted() {
                    let numbers = contest.games_of(&(block..block + 1));
                    let deals = numbers.clone().zip(Dealer::new(contest, numbers));
                    for (index, (number, deal)) in games.zip(deals) {
                        let table = self.first_table + table;
                        let outcome = &played.outcomes[index];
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
        let contest = worker.referee.contest;
        let game = &*contest.game;
        let games = contest.games_of(blocks).count();
        let mut meter = (!self.blank.measures.is_empty()).then(|| Meter::new(game, games));
        let mut luck = self.judge.clone().map(|judge| LuckByGame::new(judge, game));
        let mut decisions = self.recorder.keeps_decisions().then(Decisions::default);
        let mut events = (!self.blank.boards.is_empty()).then(|| BoardEvents::new(game));
        let mut watchers: Vec<&mut dyn Watcher> = Vec::new();
        watchers.extend(luck.as_mut().map(|it| it as &mut dyn Watcher));
        watchers.extend(decisions.as_mut().map(|it| it as &mut dyn Watcher));
        watchers.extend(events.as_mut().map(|it| it as &mut dyn Watcher));
        let outcomes = match (&mut watchers[..], &mut meter) {
            ([], None) => worker.play(blocks)?,
            ([], Some(meter)) => worker.measure(blocks, meter)?,
            ([only], None) => worker.show(blocks, *only)?,
            (_, meter) => {
                watchers.extend(meter.as_mut().map(|it| it as &mut dyn Watcher));
                worker.show(blocks, &mut watchers)?
            }
        };
        Ok(TableGames {
            outcomes,
            luck: luck.map_or(Vec::new(), |it| it.by_game),
            counts: meter.map_or(Vec::new(), |it| it.by_game),
            decisions: decisions.map_or(Vec::new(), Decisions::by_game),
            events: events.map_or(Vec::new(), |it| it.by_game),
        })
    }
}
