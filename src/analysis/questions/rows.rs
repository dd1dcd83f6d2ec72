//! Answers as the cells of a CSV file.

use super::{Answer, Question};
use crate::analysis::Positions;
use crate::game::Roll;
use crate::store::sheet::Datum;
use crate::store::sheet::column::{MOVE, POSITION, ROLL, TERM, VALUE};

impl Question {
    pub(super) fn header(&self) -> &'static [&'static str] {
        match self {
            Self::Moves => &[POSITION, ROLL, MOVE, "after"],
            Self::Choices { scores: false, .. } => &[POSITION, ROLL, MOVE],
            Self::Choices { scores: true, .. } => &[POSITION, ROLL, MOVE, "score", "chosen"],
            Self::Terms { .. } => &[POSITION, ROLL, MOVE, TERM, VALUE],
            Self::Chances { .. } => &[POSITION, "win"],
        }
    }
}

impl Answer {
    /// The answer is about the position with this index.
    pub(super) fn cells(self, positions: &Positions, index: usize) -> Vec<Datum> {
        let (game, position) = positions.get(index);
        let pips = |roll: Option<Roll>| Datum::from(roll.map(|roll| u64::from(roll.pips())));
        let mut cells = vec![game.position_text(position).into()];
        match self {
            Self::Move { roll, mv, after } => {
                cells.extend([
                    pips(roll),
                    game.move_text(mv).into(),
                    game.position_text(&after).into(),
                ]);
            }
            Self::Choice { roll, mv } => cells.extend([pips(roll), game.move_text(mv).into()]),
            Self::Score { roll, mv, score, is_chosen } => {
                // Adding zero turns a negative zero into a plain one.
                let score = score.map_or(Datum::Empty, |score| Datum::Score(score as f32 + 0.0));
                cells.extend([
                    pips(roll),
                    game.move_text(mv).into(),
                    score,
                    u64::from(is_chosen).into(),
                ]);
            }
            Self::Term { roll, mv, term, value } => {
                let value = Datum::Score(value as f32);
                cells.extend([pips(roll), game.move_text(mv).into(), term.into(), value]);
            }
            Self::Chance(win) => cells.push(win.into()),
        }
        cells
    }
}
