//! What `BatchEnv` is built on.

use std::sync::Mutex;

use aggravation::embed::{self, Encoding, Opposition, Step, Watch};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays;
use crate::errors::{bad_value, unsigned};
use crate::game::Game;
use crate::strategy::Guest;
use crate::watch::watched;

#[pyclass(frozen, module = "aggravation._native")]
pub struct Batch {
    games: Mutex<embed::Batch>,
    observation_size: usize,
    listener: Py<PyAny>,
}

impl Batch {
    fn carry_out<'py>(
        &self,
        py: Python<'py>,
        order: impl FnOnce(&mut embed::Batch, &dyn Watch) -> aggravation::Result<Step> + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let busy = "the environment is in the middle of a step: use it from one thread at a time";
        let games = &mut *self.games.try_lock().map_err(|_| bad_value(busy.to_owned()))?;
        let step = watched(self.listener.bind(py), |watch| {
            order(games, watch).inspect(|step| step.notes.iter().for_each(|it| watch.note(it)))
        })?;
        let arrays = (
            arrays::table(py, step.observations, self.observation_size)?,
            arrays::table(py, step.masks, Encoding::ACTIONS)?,
            step.rewards.into_pyarray(py),
            step.terminated.into_pyarray(py),
            step.truncated.into_pyarray(py),
        );
        arrays.into_pyobject(py)
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        size: i128,
        game: &Game,
        strategies: &str,
        guests: Vec<Guest>,
        listener: Bound<PyAny>,
    ) -> PyResult<Self> {
        let size = unsigned("size", size)?;
        let bots = guests.into_iter().map(Guest::bot).collect();
        let opposition = Opposition { game: &game.0, strategies, bots };
        let games = watched(&listener, |watch| embed::Batch::new(size, opposition, watch))?;
        let observation_size = Encoding::new(&game.0).observation_size();
        Ok(Self { games: Mutex::new(games), observation_size, listener: listener.unbind() })
    }

    fn reset<'py>(&self, py: Python<'py>, seed: Option<i128>) -> PyResult<Bound<'py, PyTuple>> {
        let seed = seed.map(|seed| unsigned("seed", seed)).transpose()?;
        self.carry_out(py, |games, watch| games.reset(seed, watch))
    }

    fn step<'py>(&self, actions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, actions) = (actions.py(), arrays::actions(actions)?);
        self.carry_out(py, |games, watch| games.step(actions, watch))
    }
}
