//! The class `Position`.

use std::hash::{Hash, Hasher};

use aggravation::env::Encoding;
use aggravation::game::{self, Moves, Roll, Rules, Stage};
use aggravation::report::board::{self, Svg};
use aggravation::strategy::measures;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::errors::{bad_value, exception};
use crate::game::Game;
use crate::measures::Player;
use crate::moves::Move;

/// A state of a game, read from text such as `0:b.b.5.h4/3:b.b.40.c@3`. It never changes.
///
/// Without a `game`, it is played under the default rules with no teams.
#[pyclass(frozen, eq, hash, module = "aggravation")]
pub struct Position {
    /// The rules and the table.
    #[pyo3(get)]
    pub game: Py<Game>,
    pub state: game::Position,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state && self.game.get() == other.game.get()
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl Position {
    pub fn table(&self) -> &game::Game {
        &self.game.get().0
    }

    fn face_of(pips: Option<i128>) -> PyResult<Option<Roll>> {
        let face = |pips: i128| {
            let roll = u8::try_from(pips).ok().and_then(Roll::new);
            roll.ok_or_else(|| bad_value(format!("a roll is 1 to 6, not {pips}")))
        };
        pips.map(face).transpose()
    }

    fn choices(&self, roll: Option<Roll>) -> PyResult<Moves> {
        let refusal = |remedy| Err(bad_value(format!("`{}` {remedy}", self.__str__())));
        match (self.state.stage(), roll) {
            (Stage::Roll, None) => refusal("waits for a roll: give one from 1 to 6"),
            (Stage::Give, Some(_)) => refusal("waits for a teammate to be named: give no roll"),
            (_, Some(roll)) => Ok(self.table().moves(&self.state, roll)),
            (_, None) => Ok(self.table().gives(&self.state)),
        }
    }
}

#[derive(FromPyObject)]
enum MoveName {
    #[pyo3(annotation = "str")]
    Text(String),
    #[pyo3(annotation = "int")]
    Action(i64),
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text, game=None))]
    fn new(py: Python, text: &str, game: Option<Py<Game>>) -> PyResult<Self> {
        let Some(game) = game else {
            let (game, state) =
                game::Game::at_position(&Rules::default(), 1, text).map_err(exception)?;
            return Ok(Self { game: Py::new(py, Game(game))?, state });
        };
        Ok(Self { state: game.get().0.parse_position(text).map_err(exception)?, game })
    }

    /// What it waits for: `roll`, `give` (a finished player names a teammate), or `over`.
    #[getter]
    fn stage(&self) -> &'static str {
        match self.state.stage() {
            Stage::Roll => "roll",
            Stage::Give => "give",
            Stage::Over => "over",
        }
    }

    /// The arm whose turn it is.
    #[getter]
    fn roller(&self) -> usize {
        self.state.roller()
    }

    /// The arm that makes the next choice: the roller, or the teammate who is given the roll.
    #[getter]
    fn mover(&self) -> usize {
        self.state.mover()
    }

    /// The tries that a waiting roller has used, or any other roller's sixes in a row.
    #[getter]
    fn count(&self) -> u8 {
        self.state.count()
    }

    /// The side that has won, or `None`.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.table().winner(&self.state)
    }

    /// The places of one arm's marbles, in the order of their slots: track, home, centre, base.
    fn marbles(&self, arm: i128) -> PyResult<Vec<String>> {
        let marbles = self.table().marbles(&self.state, self.game.get().seated(arm)?);
        Ok(marbles.iter().map(|&place| self.table().board().place_text(place)).collect())
    }

    /// How far one arm's marbles have come in all, as `greedy` counts it.
    fn progress(&self, arm: i128) -> PyResult<u32> {
        Ok(self.table().progress(&self.state, self.game.get().seated(arm)?))
    }

    /// The player at an arm, by default the mover, with the measures that formulas have.
    #[pyo3(signature = (arm=None))]
    fn player(&self, py: Python, arm: Option<i128>) -> PyResult<Player> {
        let arm = arm.map_or(Ok(self.mover()), |arm| self.game.get().seated(arm))?;
        Ok(Player { game: self.game.clone_ref(py), player: measures::Player::new(self.state, arm) })
    }

    /// The legal moves for a roll, or with `None` the gives. Empty once the game is over.
    fn moves(this: &Bound<Self>, roll: Option<i128>) -> PyResult<Vec<Move>> {
        let roll = Self::face_of(roll)?;
        Ok(this.get().choices(roll)?.iter().map(|&mv| Move::new(this, roll, mv)).collect())
    }

    /// The legal move with this text, such as `5x47`, or with this action number.
    #[pyo3(name = "move")]
    fn find_move(this: &Bound<Self>, roll: Option<i128>, name: MoveName) -> PyResult<Move> {
        let game = this.get().table();
        let state = &this.get().state;
        let roll = Self::face_of(roll)?;
        let moves = this.get().choices(roll)?;
        let encoding = Encoding::new(game);
        let found = match name {
            MoveName::Action(action) => encoding
                .find(state, &moves, action)
                .ok_or_else(|| encoding.refusal(state, &moves, action)),
            MoveName::Text(text) => game.find_move(&moves, &text).ok_or_else(|| {
                let legal: Vec<_> = moves.iter().map(|&mv| game.move_text(mv)).collect();
                let position = game.position_text(state);
                format!("{text:?} is not legal in `{position}`: the moves are {legal:?}")
            }),
        };
        Ok(Move::new(this, roll, found.map_err(bad_value)?))
    }

    /// The position after one of its own moves.
    fn after(&self, py: Python, r#move: &Move) -> PyResult<Self> {
        let state = self.table().after(&self.state, r#move.made_in(self)?);
        Ok(Self { game: self.game.clone_ref(py), state })
    }

    /// The position and a roll as `int8` cells, seen by `arm`: by default the mover.
    #[pyo3(signature = (roll, arm=None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        roll: Option<i128>,
        arm: Option<i128>,
    ) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let viewer = arm.map_or(Ok(self.mover()), |arm| self.game.get().seated(arm))?;
        let encoding = Encoding::new(self.table());
        let mut cells = vec![0; encoding.observation_size()];
        encoding.observe(&self.state, Self::face_of(roll)?, viewer, &mut cells);
        Ok(cells.into_pyarray(py))
    }

    /// For each action, whether it is one of `moves(roll)`.
    fn action_mask<'py>(
        &self,
        py: Python<'py>,
        roll: Option<i128>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let mut mask = vec![false; Encoding::ACTIONS];
        Encoding::new(self.table()).allow(
            &self.state,
            &self.choices(Self::face_of(roll)?)?,
            &mut mask,
        );
        Ok(mask.into_pyarray(py))
    }

    /// The board as lines of text.
    fn diagram(&self) -> String {
        board::text(self.table(), &self.state)
    }

    fn _repr_svg_(&self) -> String {
        Svg::new(self.table()).picture(&self.state, None)
    }

    pub fn __str__(&self) -> String {
        self.table().position_text(&self.state)
    }

    fn __repr__(&self) -> String {
        format!("Position('{}', {})", self.__str__(), self.game.get().__repr__())
    }

    fn __getnewargs__(&self, py: Python) -> (String, Py<Game>) {
        (self.__str__(), self.game.clone_ref(py))
    }
}
