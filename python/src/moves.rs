//! The class `Move`.

use std::hash::{Hash, Hasher};

use aggravation::env::Encoding;
use aggravation::game::{self, Kind, Place, Roll};
use aggravation::strategy::measures::{self, Play};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;

use crate::errors::bad_value;
use crate::measures::{Marble, Player};
use crate::position::Position;

/// One legal choice in one position. `str` gives its text, such as `5x47`.
#[pyclass(frozen, eq, hash, module = "aggravation")]
pub struct Move {
    position: Py<Position>,
    roll: Option<Roll>,
    mv: game::Move,
    /// Only the move of a decision has one.
    random: Option<f32>,
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        (self.mv, self.roll) == (other.mv, other.roll)
            && self.position.get() == other.position.get()
    }
}

impl Hash for Move {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.mv, self.roll, self.position.get()).hash(hasher);
    }
}

impl Move {
    pub fn new(position: &Bound<Position>, roll: Option<Roll>, mv: game::Move) -> Self {
        Self { position: position.clone().unbind(), roll, mv, random: None }
    }

    pub fn with_random(self, random: f32) -> Self {
        Self { random: Some(random), ..self }
    }

    /// The engine's move, which it trusts to be legal.
    pub fn made_in(&self, position: &Position) -> PyResult<game::Move> {
        if self.position.get() == position {
            return Ok(self.mv);
        }
        let mv = self.__str__();
        let own = self.position.get().__str__();
        let other = position.__str__();
        Err(bad_value(format!(
            "`{mv}` is a move of `{own}` in its game: take one of the moves of `{other}`"
        )))
    }

    fn table(&self) -> &game::Game {
        self.position.get().table()
    }

    fn play(&self) -> Play {
        let position = self.position.get().state;
        Play { me: measures::Player::new(position, position.mover()), mv: self.mv }
    }

    fn marble(&self, py: Python, marble: measures::Marble) -> Marble {
        Marble { game: self.position.get().game.clone_ref(py), marble }
    }

    fn place_text(&self, place: Place) -> Option<String> {
        let moves_a_marble = !matches!(self.mv.kind(), Kind::Pass | Kind::Give);
        moves_a_marble.then(|| self.table().board().place_text(place))
    }
}

type Recipe<'py> = (Bound<'py, PyAny>, (Option<u8>, String));

#[pymethods]
impl Move {
    /// The place that the marble leaves, in the mover's numbers. `None` for a pass or a give.
    #[getter]
    fn source(&self) -> Option<String> {
        self.place_text(self.mv.from())
    }

    /// The place where the marble lands, in the mover's numbers. `None` for a pass or a give.
    #[getter]
    fn target(&self) -> Option<String> {
        self.place_text(self.mv.to())
    }

    /// The arm whose marble is captured, or `None`.
    #[getter]
    fn victim(&self) -> Option<usize> {
        self.mv.victim()
    }

    /// Whether it is a hop, or a move into or out of the centre.
    #[getter]
    fn is_shortcut(&self) -> bool {
        self.mv.is_shortcut()
    }

    /// A number from 0 up to 1, which is drawn anew for each move of each decision.
    #[getter]
    fn random(&self) -> PyResult<f32> {
        self.random.ok_or_else(|| {
            PyAttributeError::new_err("only the moves of a `Decision` have `random`")
        })
    }

    /// The progress that the marble makes.
    #[getter]
    fn gain(&self) -> i32 {
        self.play().gain(self.table())
    }

    /// 1 for capturing a rival, -1 for a teammate, else 0.
    #[getter]
    fn hit(&self) -> i32 {
        self.play().hit(self.table())
    }

    /// `hit` times the victim's progress.
    #[getter]
    fn captured(&self) -> i32 {
        self.play().captured(self.table())
    }

    /// The marble before the move.
    #[getter]
    fn source_marble(&self, py: Python) -> Marble {
        self.marble(py, self.play().source())
    }

    /// The marble after the move.
    #[getter]
    fn target_marble(&self, py: Python) -> Marble {
        self.marble(py, self.play().target(self.table()))
    }

    /// The captured marble, as it stood. With none, a marble in base.
    #[getter]
    fn victim_marble(&self, py: Python) -> Marble {
        self.marble(py, self.play().victim(self.table()))
    }

    /// The mover, as a player, in the position after the move.
    #[getter]
    fn after(&self, py: Python) -> Player {
        Player {
            game: self.position.get().game.clone_ref(py),
            player: self.play().after(self.table()),
        }
    }

    /// Its number in an action mask.
    #[getter]
    fn action(&self) -> usize {
        let position = self.position.get();
        Encoding::new(position.table()).action(&position.state, self.mv)
    }

    fn __str__(&self) -> String {
        self.table().move_text(self.mv)
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.__str__())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        Ok((self.position.bind(py).getattr("move")?, (self.roll.map(Roll::pips), self.__str__())))
    }
}
