//! The moves of many boards in one line, a row for each, as the machine works on them.

use super::boards::{Boards, Column, Input, Part};
use super::move_random;
use crate::game::MAX_MOVES;

/// Most boards have no more moves, and writing this many for each saves a branch.
const RUN: usize = 8;

/// One for each row, and room for the last run.
pub(super) type Bytes = [i8; Rows::MOST + RUN];

/// One move of one board, by its place in [`Boards::moves`].
#[derive(Clone, Copy, Default)]
pub(super) struct Row(pub u16);

impl Row {
    /// This is the distance from one move of a board to its next.
    const STRIDE: usize = Part::COUNT * Boards::SIZE;

    #[cfg_attr(optimised, inline(always))]
    pub fn is_first(self) -> bool {
        usize::from(self.0) < Boards::SIZE
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn number(self) -> usize {
        usize::from(self.0) / Self::STRIDE
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn board(self) -> usize {
        usize::from(self.0) % Boards::SIZE
    }
}

pub(super) struct Rows {
    rows: [Row; Self::MOST + RUN],
    count: usize,
    /// Each run of one board's rows has that board and its first row here.
    runs: [(u16, u16); Self::MOST],
    run_count: usize,
}

impl Rows {
    /// Enough for the usual moves of all boards.
    pub const MOST: usize = 2048;

    pub fn new() -> Self {
        Self { rows: [Row(0); _], count: 0, runs: [(0, 0); _], run_count: 0 }
    }

    pub fn all(&self) -> &[Row] {
        &self.rows[..self.count]
    }

    /// Takes the moves of as many of these boards as fit, and returns how many that is.
    pub fn fill(&mut self, boards: &Boards, wanted: &[u16]) -> usize {
        let mut count = 0;
        let mut runs = 0;
        let mut taken = 0;
        for &board in wanted {
            if count > Self::MOST - MAX_MOVES {
                break;
            }
            let moves = usize::from(boards.column(Column::Count)[Row(board).board()]);
            let mut first = 0;
            loop {
                let run: [Row; RUN] =
                    std::array::from_fn(|next| Row(board + ((first + next) * Row::STRIDE) as u16));
                self.rows[(count + first) % Self::MOST..][..RUN].copy_from_slice(&run);
                self.runs[runs % Self::MOST] = (board, (count + first) as u16);
                runs += 1;
                first += RUN;
                if first >= moves {
                    break;
                }
            }
            count += moves;
            taken += 1;
        }
        self.count = count;
        self.run_count = runs;
        taken
    }

    /// It stays out of line, as vector instructions only make this slower.
    #[inline(never)]
    pub fn read(&self, input: Input, boards: &Boards, into: &mut Bytes) {
        match input {
            Input::Board(column) => {
                let bytes = boards.column(column);
                for &(board, row) in &self.runs[..self.run_count] {
                    let run = u64::from(bytes[Row(board).board()]) * u64::from_ne_bytes([1; RUN]);
                    into[usize::from(row) % Self::MOST..][..RUN]
                        .copy_from_slice(&bytemuck::cast::<_, [i8; RUN]>(run));
                }
            }
            Input::Random { number, place } => {
                for (byte, row) in into.iter_mut().zip(self.all()) {
                    let index = number.map_or(row.number(), usize::from);
                    *byte = move_random::digit(boards.keys[row.board()], index, place) as i8;
                }
            }
            Input::Scored(part) => {
                let bytes = boards.moves(part);
                into.iter_mut()
                    .zip(self.all())
                    .for_each(|(byte, row)| *byte = bytes[usize::from(row.0)] as i8);
            }
        }
    }
}
