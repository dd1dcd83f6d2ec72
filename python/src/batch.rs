//! What `BatchEnv` is built on.

use std::cell::OnceCell;
use std::sync::Mutex;

use aggravation::lab::Options;
use aggravation::lab::env::{self, Encoding, Step};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays;
use crate::errors::{bad_value, exception, unsigned};
use crate::game::Game;
use crate::strategy::PythonBot;
use crate::watch::watched;

#[pyclass(frozen, module = "aggravation._native")]
pub struct Batch {
    games: Mutex<env::Batch>,
    observation_size: usize,
    listener: Py<PyAny>,
}

impl Batch {
    fn carry_out<'py>(
        &self,
        py: Python<'py>,
        order: impl FnOnce(&mut env::Batch, &dyn Fn() -> bool) -> aggravation::Result<Step> + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let busy = "the environment is in the middle of a step: use it from one thread at a time";
        let games = &mut *self.games.try_lock().map_err(|_| bad_value(busy.to_owned()))?;
        let (step, raised) = py.detach(|| {
            let raised = OnceCell::new();
            let wants_to_stop = || {
                let heard = Python::attach(|py| py.check_signals());
                heard.unwrap_or_else(|error| drop(raised.set(error)));
                raised.get().is_some()
            };
            (order(games, &wants_to_stop), raised.into_inner())
        });
        let step = raised.map_or_else(|| step.map_err(exception), Err)?;
        for note in &step.notes {
            self.listener.call_method1(py, "note", (note,))?;
        }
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
        bots: Vec<PythonBot>,
        listener: Bound<PyAny>,
    ) -> PyResult<Self> {
        let size = unsigned("size", size)?;
        let mut options = Options::default();
        options.bots = bots.into_iter().map(PythonBot::bot).collect();
        let games = watched(&listener, options, |options| {
            env::Batch::new(size, &game.0, strategies, options)
        })?
        .map_err(exception)?;
        let observation_size = Encoding::new(&game.0).observation_size();
        Ok(Self { games: Mutex::new(games), observation_size, listener: listener.unbind() })
    }

    fn reset<'py>(&self, py: Python<'py>, seed: Option<i128>) -> PyResult<Bound<'py, PyTuple>> {
        let seed = seed.map(|seed| unsigned("seed", seed)).transpose()?;
        self.carry_out(py, |games, stop| games.reset(seed, stop))
    }

    fn step<'py>(&self, actions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, actions) = (actions.py(), arrays::actions(actions)?);
        self.carry_out(py, |games, stop| games.step(actions, stop))
    }
}
