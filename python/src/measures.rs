//! The classes `Player` and `Marble`, with the measures that formulas have.

use std::hash::{Hash, Hasher};

use aggravation::game;
use aggravation::strategy::measures;
use pyo3::prelude::*;

use crate::errors::bad_value;
use crate::game::Game;
use crate::position::Position;

/// One arm's player in one position.
#[pyclass(frozen, eq, hash, module = "aggravation")]
pub struct Player {
    pub game: Py<Game>,
    pub player: measures::Player,
}

/// One marble in one position.
#[pyclass(frozen, eq, hash, module = "aggravation")]
pub struct Marble {
    pub game: Py<Game>,
    pub marble: measures::Marble,
}

impl PartialEq for Player {
    fn eq(&self, other: &Self) -> bool {
        self.player == other.player && self.game.get() == other.game.get()
    }
}

impl Hash for Player {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.player.hash(state);
    }
}

impl PartialEq for Marble {
    fn eq(&self, other: &Self) -> bool {
        self.marble == other.marble && self.game.get() == other.game.get()
    }
}

impl Hash for Marble {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.marble.hash(state);
    }
}

impl Player {
    fn table(&self) -> &game::Game {
        &self.game.get().0
    }

    fn listed(&self, py: Python, players: Vec<measures::Player>) -> Vec<Self> {
        players.into_iter().map(|player| Self { game: self.game.clone_ref(py), player }).collect()
    }
}

#[pymethods]
impl Player {
    /// Where it sits.
    #[getter]
    fn arm(&self) -> usize {
        self.player.arm
    }

    /// The position that it is in.
    #[getter]
    fn position(&self, py: Python) -> Position {
        Position { game: self.game.clone_ref(py), state: self.player.position }
    }

    /// Those in base, then along the track, in the centre, and in home.
    #[getter]
    fn marbles(&self, py: Python) -> Vec<Marble> {
        let marbles = self.player.marbles(self.table()).into_iter();
        marbles.map(|marble| Marble { game: self.game.clone_ref(py), marble }).collect()
    }

    /// The sum of its marbles'.
    #[getter]
    fn progress(&self) -> i32 {
        self.player.progress(self.table())
    }

    /// The players of the other sides, clockwise from this one.
    #[getter]
    fn rivals(&self, py: Python) -> Vec<Self> {
        self.listed(py, self.player.rivals(self.table()))
    }

    /// The others of its side, clockwise from this one.
    #[getter]
    fn teammates(&self, py: Python) -> Vec<Self> {
        self.listed(py, self.player.teammates(self.table()))
    }

    /// Whether it is the roller. False once the game is over.
    #[getter]
    fn on_turn(&self) -> bool {
        self.player.on_turn()
    }

    fn __repr__(&self) -> String {
        format!("<Player at arm {}>", self.player.arm)
    }
}

impl Marble {
    fn table(&self) -> &game::Game {
        &self.game.get().0
    }

    fn check_same_game(&self, other: &Py<Game>) -> PyResult<()> {
        let is_same = self.game.is(other) || self.game.get() == other.get();
        is_same.then_some(()).ok_or_else(|| bad_value("the two are of different games".to_owned()))
    }
}

#[pymethods]
impl Marble {
    /// Its player, in the same position.
    #[getter]
    fn owner(&self, py: Python) -> Player {
        Player { game: self.game.clone_ref(py), player: self.marble.owner }
    }

    /// How far it has come, as `greedy` counts it.
    #[getter]
    fn progress(&self) -> i32 {
        self.marble.progress(self.table())
    }

    /// Whether it waits to enter.
    #[getter]
    fn in_base(&self) -> bool {
        self.marble.in_base()
    }

    /// Whether it is on the track, of which the stars are part.
    #[getter]
    fn on_track(&self) -> bool {
        self.marble.on_track(self.table())
    }

    /// Whether it is on a star.
    #[getter]
    fn on_star(&self) -> bool {
        self.marble.on_star(self.table())
    }

    /// Whether it is in the centre.
    #[getter]
    fn in_centre(&self) -> bool {
        self.marble.in_centre()
    }

    /// Whether it is in home.
    #[getter]
    fn in_home(&self) -> bool {
        self.marble.in_home(self.table())
    }

    /// Its number on the track, or -1.
    #[getter]
    fn hole(&self) -> i32 {
        self.marble.hole(self.table())
    }

    /// 1 to 4 in home, else 0.
    #[getter]
    fn depth(&self) -> i32 {
        self.marble.depth(self.table())
    }

    /// How many stars lie beyond it. 0 off the track.
    #[getter]
    fn stars_ahead(&self) -> i32 {
        self.marble.stars_ahead(self.table())
    }

    /// The holes to the next star, or `FAR`.
    #[getter]
    fn to_star(&self) -> i32 {
        self.marble.to_star(self.table())
    }

    /// The pairs of a rival and a face with which that rival could land on it.
    #[getter]
    fn threats(&self) -> i32 {
        self.marble.threats(self.table())
    }

    /// Its hole in that player's numbers. -1 off the track, or on a hole that this player never passes.
    fn hole_for(&self, player: &Player) -> PyResult<i32> {
        self.check_same_game(&player.game)
            .map(|()| self.marble.hole_for(self.table(), player.player))
    }

    /// The holes that it must walk to land there, or `FAR`.
    fn distance_to(&self, marble: &Self) -> PyResult<i32> {
        self.check_same_game(&marble.game)
            .map(|()| self.marble.distance_to(self.table(), marble.marble))
    }

    fn __repr__(&self) -> String {
        format!(
            "<Marble of arm {} at {}>",
            self.marble.owner.arm,
            self.table().board().place_text(self.marble.place)
        )
    }
}
