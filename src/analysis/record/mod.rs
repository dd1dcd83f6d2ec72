//! One game of people and bots, as far as it has come.

mod file;

use std::sync::Arc;

use crate::engine::{Deal, GameState, Ply};
use crate::error::{Result, bad_input, ensure, quote};
use crate::eval::scope::Scope;
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, Move, Position, Roll, Stage};
use crate::strategy::{Catalogue, EvaluatorSpec, Spec, syntax};

pub(super) use file::EXTENSION;

/// This bounds the memory, and the size of a page. A game of the usual `max_rolls` always fits.
pub(crate) const MAX_PLIES: usize = 200_000;

/// Who chooses the moves of an arm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    /// This is a person's name.
    Person(String),
    /// This is a bot's spec.
    Bot(String),
}

/// One game of people and bots, as far as it has come.
#[derive(Clone)]
pub struct Record {
    pub(crate) game: Arc<Game>,
    pub(crate) start: Position,
    /// Without one, the rolls are typed in.
    pub(crate) seed: Option<u64>,
    /// In the order of the arms in use.
    pub(crate) seats: Vec<Seat>,
    plies: Vec<Ply>,
    pub(crate) state: GameState,
    /// The file that it was read from, whose comments must not be lost.
    pub(super) source: Option<Source>,
}

#[derive(Clone)]
pub(super) struct Source {
    pub lines: Vec<String>,
    /// These are the indices of the lines that the first plies came from.
    pub plies: Vec<usize>,
}

impl Record {
    pub(crate) fn new(
        game: Arc<Game>,
        start: Position,
        seed: Option<u64>,
        seats: Vec<Seat>,
    ) -> Self {
        let [dice, bots] =
            [Purpose::Dice, Purpose::Bots].map(|it| Key::new(seed.unwrap_or(0), it).child(0));
        let state = GameState::new(Deal { dice, bots, ..Deal::default() }, start);
        Self { game, start, seed, seats, plies: Vec::new(), state, source: None }
    }

    /// The rules and the table.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The rolls and gives so far.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.state.position
    }

    pub(crate) fn goes_on(&self) -> bool {
        self.state.goes_on(self.game.rules().max_rolls())
    }

    /// Whether both have the same rules, dice and bots. People may have other names.
    pub(crate) fn has_table_of(&self, other: &Self) -> bool {
        let is_same = |seats: (&Seat, &Seat)| {
            matches!(seats, (Seat::Person(_), Seat::Person(_))) || seats.0 == seats.1
        };
        Scope::of(&self.game) == Scope::of(&other.game)
            && (self.start, self.seed) == (other.start, other.seed)
            && self.seats.iter().zip(&other.seats).all(is_same)
    }

    pub(crate) fn has_moves_of(&self, other: &Self) -> bool {
        let played = |ply: &Ply| (ply.roll, ply.chosen);
        self.plies.iter().map(played).eq(other.plies.iter().map(played))
    }

    /// The place of an arm among the seats.
    pub(crate) fn seat_of(&self, arm: usize) -> usize {
        self.game.arms().partition_point(|&lower| lower < arm).min(self.seats.len() - 1)
    }

    /// Whether a person plays this arm.
    pub fn is_person(&self, arm: usize) -> bool {
        matches!(self.seats[self.seat_of(arm)], Seat::Person(_))
    }

    /// A person's name, or a bot's with no parameters.
    pub fn label(&self, arm: usize) -> String {
        match &self.seats[self.seat_of(arm)] {
            Seat::Person(name) => name.clone(),
            Seat::Bot(spec) => {
                let name = syntax::split(spec, ':')
                    .map_or(spec.clone(), |parts| syntax::unquoted(parts[0]));
                syntax::without_checksum(&name).0.to_owned()
            }
        }
    }

    pub(crate) fn title(&self) -> String {
        let dice = self.seed.map_or("real dice".to_owned(), |seed| format!("seed {seed}"));
        format!("A game with {dice}, under {}", self.game.rules())
    }

    /// The position and its choices, with none chosen. `roll` is `None` for a give.
    pub(crate) fn next(&self, roll: Option<Roll>) -> Ply {
        let ply = Ply { position: *self.position(), roll, choices: 0, chosen: None };
        Ply { choices: ply.moves(&self.game).len(), ..ply }
    }

    /// Whether a roll must be typed in next.
    pub(crate) fn needs_roll(&self) -> bool {
        self.seed.is_none() && self.position().stage() == Stage::Roll
    }

    pub(crate) fn play(&mut self, roll: Option<Roll>, chosen: Move) {
        self.plies.push(Ply { chosen: Some(chosen), ..self.next(roll) });
        self.state.advance(&self.game, chosen);
    }

    /// Keeps the first plies.
    pub(crate) fn truncate(&mut self, count: usize) {
        self.plies.truncate(count);
        if let Some(Source { lines, plies }) = &mut self.source {
            // Only the moves go. What a person has written about them stays.
            for index in plies.split_off(count.min(plies.len())).into_iter().rev() {
                match lines[index].find('#') {
                    Some(comment) => drop(lines[index].drain(..comment)),
                    None => drop(lines.remove(index)),
                }
            }
        }
        self.state = GameState::new(self.state.deal, self.start);
        self.plies
            .iter()
            .filter_map(|ply| ply.chosen)
            .for_each(|mv| self.state.advance(&self.game, mv));
    }

    /// The legal move that a person means. A capture need not have its `x`, and a forced move need
    /// not be written at all.
    pub(crate) fn move_named(&self, roll: Option<Roll>, text: &str) -> Result<Move> {
        let game = &self.game;
        let moves = self.next(roll).moves(game);
        let names: Vec<String> = moves.iter().map(|&mv| game.move_text(mv)).collect();
        if text.is_empty() {
            ensure!(moves.len() == 1, "the move is missing: write one of {}", names.join(", "));
            return Ok(moves[0]);
        }
        let typed = text.replace(' ', "").replace('–', "-");
        let as_capture = || game.find_move(&moves, &typed.replace('-', "x"));
        game.find_move(&moves, &typed).or_else(as_capture).ok_or_else(|| {
            let roll = roll.map_or(String::new(), |roll| format!(" with a {roll}"));
            bad_input!(
                "{} is not legal for arm {}{roll}: choose from {}",
                quote(text),
                self.position().mover(),
                names.join(", ")
            )
        })
    }
}

impl Record {
    /// Returns the specs of the game's bots, as far as the catalogue knows them.
    fn specs(&self, catalogue: &Catalogue) -> Vec<Spec> {
        let spec = |seat: &Seat| match seat {
            Seat::Bot(spec) => catalogue.spec(spec).ok(),
            Seat::Person(_) => None,
        };
        self.seats.iter().filter_map(spec).collect()
    }

    /// Returns the evaluators that the game's bots name.
    pub(crate) fn evaluators(&self, catalogue: &Catalogue) -> Vec<EvaluatorSpec> {
        self.specs(catalogue).into_iter().filter_map(|spec| spec.evaluator).collect()
    }

    /// A file from anywhere must not be able to start a program.
    pub(crate) fn without_programs(self, catalogue: &Catalogue) -> Result<Self> {
        let has_program = self.specs(catalogue).iter().any(Spec::runs_a_program);
        ensure!(in "against", !has_program, "a bot of this game is a program, which is never started from a file: give the table again, as when it began");
        Ok(self)
    }
}
