//! Where things happen: landings and captures by entrant and place.

use serde::{Deserialize, Serialize};

use super::{Heading, Study};
use crate::engine::{Outcome, Ply, Watcher};
use crate::error::Result;
use crate::game::{Game, Place};
use crate::store::sheet::{Row, column};

/// The columns, in the order of their counts.
pub(crate) const BOARD_COUNTS: [&str; 3] = [column::LANDINGS, column::CAPTURES, column::CAPTURED];
const LANDINGS: u8 = 0;
const CAPTURES: u8 = 1;
const CAPTURED: u8 = 2;
/// All but the base.
const PLACES: usize = Place::BASE.0 as usize;

/// It is indexed by entrant, and then by place in the entrant's own numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BoardCounts(Vec<Vec<[u64; 3]>>);

impl BoardCounts {
    pub(super) fn new(entrants: usize) -> Self {
        Self(vec![vec![[0; 3]; PLACES]; entrants])
    }

    pub(super) fn add_game(&mut self, outcome: &Outcome, events: &[BoardEvent]) {
        for &BoardEvent { side, place, count } in events {
            self.0[usize::from(outcome.entrants[usize::from(side)])][place.index()]
                [usize::from(count)] += 1;
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let own = self.0.iter_mut().flatten().flatten();
        own.zip(other.0.iter().flatten().flatten())
            .for_each(|(own, other)| *own = own.saturating_add(*other));
    }

    /// Whether stored counts can be those of this many entrants.
    pub(super) fn fits(&self, entrants: usize) -> bool {
        self.0.iter().map(Vec::len).eq(vec![PLACES; entrants])
    }

    fn rows(&self, key: &Row, heading: &Heading, blocks: u64) -> Result<Vec<Row>> {
        let game = Game::on_arms(&heading.rules.parse()?, &heading.arms, heading.team_size())?;
        let mut rows = Vec::new();
        for ((label, spec), counts) in heading.labels.iter().zip(&heading.specs).zip(&self.0) {
            for place in game.board().places().filter(|&place| place != Place::BASE) {
                let row = key
                    .clone()
                    .with(column::STRATEGY, &**label)
                    .with(column::PLACE, game.board().place_text(place));
                let row = BOARD_COUNTS
                    .into_iter()
                    .zip(counts[place.index()])
                    .fold(row, |row, (name, count)| row.with(name, count));
                let row = row
                    .with(column::GAMES, blocks * heading.sides() as u64)
                    .with(column::BLOCKS, blocks);
                rows.push(
                    row.with(column::SPEC, &**spec)
                        .with(column::LINEUP, heading.lineup())
                        .followed_by(heading.table_cells()),
                );
            }
        }
        Ok(rows)
    }
}

impl Study {
    pub fn counts_places(&self) -> bool {
        !self.cells[0].counts.boards.is_empty()
    }

    /// One for each table, entrant and place.
    pub fn board_rows(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for (key, cell, table) in self.tables() {
            let key =
                self.shard.iter().fold(key, |key, shard| key.with(column::SHARD, shard.number));
            rows.extend(cell.counts.boards[table].rows(
                &key,
                &cell.headings[table],
                cell.blocks(),
            )?);
        }
        Ok(rows)
    }
}

/// One more of a count.
#[derive(Clone, Copy)]
pub(super) struct BoardEvent {
    side: u8,
    place: Place,
    count: u8,
}

/// Notes those of all the games that it is shown.
pub(super) struct BoardEvents<'a> {
    game: &'a Game,
    current: Vec<BoardEvent>,
    pub by_game: Vec<Vec<BoardEvent>>,
}

impl<'a> BoardEvents<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, current: Vec::new(), by_game: Vec::new() }
    }
}

impl Watcher for BoardEvents<'_> {
    fn see(&mut self, Ply { position, chosen, .. }: Ply) {
        let Some(mv) = chosen.filter(|mv| mv.plays_a_marble()) else {
            return;
        };
        let mut note = |arm, place, count| {
            self.current.push(BoardEvent { side: self.game.side_of(arm) as u8, place, count })
        };
        note(position.mover(), mv.to(), LANDINGS);
        if let Some((victim, place)) = mv.victim().zip(self.game.captured_place(&position, mv)) {
            note(position.mover(), mv.to(), CAPTURES);
            note(victim, place, CAPTURED);
        }
    }

    fn end(&mut self, index: usize) {
        self.by_game.resize(self.by_game.len().max(index + 1), Vec::new());
        self.by_game[index] = std::mem::take(&mut self.current);
    }
}
