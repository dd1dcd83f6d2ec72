//! Many decisions side by side, one byte of each in every column. A kernel fills them straight from
//! its lanes.

use crate::game::dice::Key;
use crate::game::{Game, MAX_ARMS, MAX_MARBLES, Move, Place, Position, Roll, Stage};

/// A column of [`Boards`]. Players have *slots*: 0 for `me`, and the others clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Column {
    /// It is named by slot and number. Marbles are sorted as in a position.
    Marble(u8, u8),
    /// The place of `me` among the arms in use.
    Seat,
    /// The roller's slot, or the number of players once the game is over.
    Roller,
    Roll,
    /// How many moves there are.
    Count,
    /// It is a part of the move with this number. A pass leads from base to base, and a give from a slot.
    Move(u8, Part),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    From,
    To,
    Shortcut,
}

impl Part {
    pub(super) const COUNT: usize = 3;
}

/// What a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    Board(Column),
    /// Of the move that is being scored.
    Scored(Part),
    /// It is one digit of `random`, of the move with this number, or else of the one that is being scored.
    Random {
        number: Option<u8>,
        place: u8,
    },
}

impl Column {
    const fn index(self) -> usize {
        const MARBLES: usize = MAX_ARMS * MAX_MARBLES;
        match self {
            Self::Marble(slot, number) => slot as usize * MAX_MARBLES + number as usize,
            Self::Seat => MARBLES,
            Self::Roller => MARBLES + 1,
            Self::Roll => MARBLES + 2,
            Self::Count => MARBLES + 3,
            Self::Move(number, part) => MARBLES + 4 + Part::COUNT * number as usize + part as usize,
        }
    }
}

pub(crate) struct Boards {
    bytes: Box<[u8; Self::BYTES]>,
    /// Each has the key of its decision, if the formula draws random numbers.
    pub keys: Box<[Key; Self::SIZE]>,
}

impl Boards {
    /// How many decisions it holds.
    pub const SIZE: usize = 512;
    const BYTES: usize = 2 << u16::BITS;

    pub fn new() -> Self {
        Self { bytes: bytemuck::zeroed_box(), keys: Box::new([Key::default(); _]) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn place(column: Column, board: usize) -> usize {
        column.index() * Self::SIZE + board
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn column(&self, column: Column) -> &[u8] {
        self.lanes(column, 0, Self::SIZE)
    }

    /// This part of every move. Any `u16` is within it, which spares a bounds check.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn moves(&self, part: Part) -> &[u8] {
        self.lanes(Column::Move(0, part), 0, 1 << u16::BITS)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn lanes(&self, column: Column, first: usize, count: usize) -> &[u8] {
        &self.bytes[Self::place(column, first)..][..count]
    }

    /// Fills a column from one board on.
    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, column: Column, first: usize, bytes: &[u8]) {
        self.bytes[Self::place(column, first)..][..bytes.len()].copy_from_slice(bytes);
    }

    /// A position as the arm `me` sees it, with its choices.
    pub(super) fn put(
        &mut self,
        board: usize,
        game: &Game,
        (position, me): (&Position, usize),
        roll: Option<Roll>,
        moves: &[Move],
    ) {
        let mut set = |column, byte: usize| self.set(column, board, &[byte as u8]);
        let seat = |arm| game.arms().partition_point(|&lower| lower < arm);
        let slot = |arm| {
            game.others(me).iter().position(|&other| other == arm).map_or(0, |ahead| ahead + 1)
        };
        for (slot, &arm) in (0..).zip([me].iter().chain(game.others(me))) {
            for (number, place) in (0..).zip(position.marbles[arm].0) {
                set(Column::Marble(slot, number), place.index());
            }
        }
        set(Column::Seat, seat(me));
        set(
            Column::Roller,
            if position.stage() == Stage::Over {
                game.arms().len()
            } else {
                slot(position.roller())
            },
        );
        set(Column::Roll, roll.map_or(0, |roll| roll.pips().into()));
        // A position that is only evaluated takes one row.
        set(Column::Count, moves.len().max(1));
        for (number, mv) in (0..).zip(moves) {
            set(Column::Move(number, Part::From), mv.named().map_or(mv.from().index(), slot));
            set(
                Column::Move(number, Part::To),
                mv.named().map_or(mv.to(), |_| Place::START).index(),
            );
            set(Column::Move(number, Part::Shortcut), mv.is_shortcut().into());
        }
    }
}
