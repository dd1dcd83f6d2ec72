//! The class `Game`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use aggravation::env::Encoding;
use aggravation::game;
use aggravation::lab::{Conditions, Options};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{bad_value, exception, unsigned};
use crate::position::Position;

/// Rules, seats and teams. `rules` is a preset with any switches, such as `czech:hop=off`, or a
/// TOML file. By default two sides play, on the usual arms.
#[pyclass(frozen, eq, module = "aggravation")]
#[derive(PartialEq)]
pub struct Game(pub game::Game);

impl Game {
    /// The arm with this number, if somebody sits there.
    pub fn seated(&self, arm: i128) -> PyResult<usize> {
        let arms = self.0.arms();
        let found = arms.iter().copied().find(|&seated| seated as i128 == arm);
        found.ok_or_else(|| bad_value(format!("nobody sits at arm {arm}: use one of {arms:?}")))
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (players=None, *, rules=None, team_size=1, arms=None))]
    fn new(
        players: Option<i128>,
        rules: Option<PathBuf>,
        team_size: i128,
        arms: Option<Vec<i128>>,
    ) -> PyResult<Self> {
        let mut table = Conditions::default();
        let rules = rules.map(|rules| Options::default().read_rules(&rules.to_string_lossy()));
        table.rules = rules.transpose().map_err(exception)?.unwrap_or_default();
        table.team_size = Some(unsigned("team_size", team_size)?);
        table.players = players.map(|players| unsigned("players", players)).transpose()?;
        let arms = arms.map(|arms| arms.into_iter().map(|arm| unsigned("arms", arm)).collect());
        table.arms = arms.transpose()?;
        table.game().map(Self).map_err(exception)
    }

    /// The preset, then each switch that differs from it.
    #[getter]
    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    /// The arms in use, in the order of play.
    #[getter]
    fn arms(&self) -> Vec<usize> {
        self.0.arms().to_vec()
    }

    /// Players on each side: 1, 2 or 3.
    #[getter]
    fn team_size(&self) -> usize {
        self.0.team_size()
    }

    /// How many players or teams play against each other.
    #[getter]
    fn sides(&self) -> usize {
        self.0.sides()
    }

    /// The number of rolls at which a game is cut off.
    #[getter]
    fn max_rolls(&self) -> u32 {
        self.0.rules().max_rolls()
    }

    /// The length of an observation.
    #[getter]
    fn observation_size(&self) -> usize {
        Encoding::new(&self.0).observation_size()
    }

    /// The side that an arm plays for. Sides are numbered from 0 by their lowest arm.
    fn side_of(&self, arm: i128) -> PyResult<usize> {
        Ok(self.0.side_of(self.seated(arm)?))
    }

    /// By default all marbles are in base, and the lowest arm rolls. Any other start is refused
    /// unless this game can begin there.
    #[pyo3(signature = (text=None))]
    fn start(this: Py<Self>, text: Option<&str>) -> PyResult<Position> {
        let game = &this.get().0;
        let state = text.map_or(Ok(game.start()), |text| game.parse_start(text));
        Ok(Position { state: state.map_err(exception)?, game: this })
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.rules(), self.0.arms(), self.team_size()).hash(&mut hasher);
        hasher.finish()
    }

    pub fn __repr__(&self) -> String {
        let rules = self.rules();
        let team_size = self.team_size();
        let arms = self.0.arms();
        format!("Game(rules='{rules}', team_size={team_size}, arms={arms:?})")
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((usize,), Bound<'py, PyDict>)> {
        let keywords = PyDict::new(py);
        keywords.set_item("rules", self.rules())?;
        keywords.set_item("team_size", self.team_size())?;
        keywords.set_item("arms", self.arms())?;
        Ok(((self.0.arms().len(),), keywords))
    }
}
