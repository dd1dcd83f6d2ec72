//! Decision records as arrays.

use std::path::Path;

use super::Encoding;
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::game::{Game, Moves, Roll, Rules, Stage};
use crate::lab::Options;
use crate::store::sheet::{FileKind, ParsedRow, Reader, column, place};

/// A row or value for each decision.
#[derive(Default)]
pub struct Encoded {
    /// Unless it is given, the default rules on the arms of the first position.
    pub game: Option<Game>,
    /// Each is seen from the mover's side, and includes the roll.
    pub observations: Vec<i8>,
    /// Rows of [`Encoding::ACTIONS`].
    pub masks: Vec<bool>,
    /// The one that was played.
    pub actions: Vec<i64>,
    /// Each is 1 if the mover's side won the game, −1 if it lost, and otherwise 0.
    pub outcomes: Vec<f32>,
}

/// The cells of one record. Those that may be empty are numbers.
pub struct DecisionRecord<'a> {
    /// The position's text.
    pub position: &'a str,
    /// None before a give.
    pub roll: Option<f64>,
    /// The move's text.
    pub played: &'a str,
    /// How many moves were legal.
    pub choices: Option<f64>,
    /// It is 1 or 0.
    pub won: Option<f64>,
}

impl Encoded {
    /// Adds the records of a file.
    pub fn read(&mut self, path: &Path, options: &Options) -> Result<()> {
        let mut rows = Reader::of_kinds(path, &[FileKind::Decisions], &options.work()?)?;
        let mut read = || {
            while let Some(row) = rows.next_row()? {
                self.add(&record(&row)?)
                    .map_err(|error| error.within(format!("line {}", row.line())))?;
            }
            Ok(())
        };
        read().map_err(|error: Error| error.within(place(path)))
    }

    /// Adds one.
    pub fn add(&mut self, record: &DecisionRecord) -> Result<()> {
        let game = match &mut self.game {
            Some(game) => game,
            none => none.insert(Game::at_position(&Rules::default(), 1, record.position)?.0),
        };
        let position = game.parse_position(record.position)?;
        let encoding = Encoding::new(game);
        let face = |pips: f64| {
            let roll = Roll::ALL.into_iter().find(|roll| f64::from(roll.pips()) == pips);
            roll.ok_or_else(|| bad_input!("a roll is 1 to 6, not {pips}"))
        };
        let roll = record.roll.map(face).transpose()?;
        let mut moves = Moves::new();
        ensure!(
            roll.is_some() || position.stage() != Stage::Roll,
            "{} has no roll",
            quote(record.position)
        );
        game.list_choices(&position, roll, &mut moves);
        let has_as_many = record.choices.is_none_or(|choices| choices == moves.len() as f64);
        let Some(played) = game.find_move(&moves, record.played).filter(|_| has_as_many) else {
            return Err(bad_input!(
                "{} and its choices in {} do not fit the rules `{}` with teams of {}: give the `game` that was played",
                quote(record.played),
                quote(record.position),
                game.rules(),
                game.team_size()
            ));
        };
        let outcome = match record.won {
            None => 0.0,
            Some(1.0) => 1.0,
            Some(0.0) => -1.0,
            Some(other) => return Err(bad_input!("`won` is 1, 0 or empty, not {other}")),
        };
        encoding.append(&position, roll, &mut self.observations);
        let start = self.masks.len();
        self.masks.resize(start + Encoding::ACTIONS, false);
        encoding.allow(&position, &moves, &mut self.masks[start..]);
        self.actions.push(encoding.action(&position, played) as i64);
        self.outcomes.push(outcome);
        Ok(())
    }
}

fn record(row: &ParsedRow) -> Result<DecisionRecord<'_>> {
    Ok(DecisionRecord {
        position: row.text(column::POSITION),
        roll: row.optional(column::ROLL)?,
        played: row.text(column::MOVE),
        choices: row.optional(column::CHOICES)?,
        won: row.optional(column::WON)?,
    })
}
