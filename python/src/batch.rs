//! What `BatchEnv` is built on.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aggravation::env::{self, Encoding, Environment, Step};
use aggravation::lab::Options;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays;
use crate::bots::PythonBot;
use crate::errors::{bad_value, exception, unsigned};
use crate::game::Game;
use crate::keywords::Keywords;
use crate::position::Position;
use crate::watch::watched;

/// The exception of a signal that was heard while the opponents thought.
type Raised = Arc<Mutex<Option<PyErr>>>;

#[pyclass(frozen, module = "aggravation._native")]
pub struct Batch {
    /// There are none once it is closed.
    games: Mutex<Option<env::Batch>>,
    raised: Raised,
    game: Py<Game>,
    listener: Py<PyAny>,
}

impl Batch {
    /// Does something with the games, and frees the GIL meanwhile.
    fn with_games<T: Send>(
        &self,
        py: Python,
        act: impl FnOnce(&mut env::Batch) -> aggravation::Result<T> + Send,
    ) -> PyResult<T> {
        let mut games = self.lock()?;
        let closed = || bad_value("the environment is closed: make a new one".to_owned());
        let games = games.as_mut().ok_or_else(closed)?;
        let done = py.detach(|| act(games));
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        raised.map_or_else(|| done.map_err(exception), Err)
    }

    fn lock(&self) -> PyResult<MutexGuard<'_, Option<env::Batch>>> {
        let busy = "the environment is in the middle of a step: use it from one thread at a time";
        self.games.try_lock().map_err(|_| bad_value(busy.to_owned()))
    }

    /// They come in the order of the arguments of `Step`.
    fn arrays<'py>(&self, py: Python<'py>, step: Step) -> PyResult<Bound<'py, PyTuple>> {
        for note in &step.notes {
            self.listener.call_method1(py, "note", (note,))?;
        }
        let game = &self.game.get().0;
        let width = Encoding::new(game).observation_size();
        let has_afterstates = !step.afterstates.is_empty();
        let arrays = (
            arrays::table(py, step.observations, width)?,
            arrays::table(py, step.masks, Encoding::ACTIONS)?,
            step.rewards.into_pyarray(py),
            step.terminated.into_pyarray(py),
            step.truncated.into_pyarray(py),
            step.sides.into_pyarray(py),
            arrays::table(py, step.outcomes, game.sides())?,
            (step.final_slots.into_pyarray(py), arrays::table(py, step.final_observations, width)?),
            has_afterstates.then(|| arrays::table(py, step.afterstates, width)).transpose()?,
            has_afterstates.then(|| step.after_sides.into_pyarray(py)),
        );
        arrays.into_pyobject(py)
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        given: Keywords,
        bots: Vec<PythonBot>,
        listener: Bound<PyAny>,
        size: i128,
        game: Py<Game>,
    ) -> PyResult<Self> {
        let mut environment = Environment::new(unsigned("size", size)?, game.get().0.clone());
        environment.opponents = given.value("opponents")?;
        environment.dice = given.word("dice", str::parse)?.unwrap_or_default();
        environment.afterstates = given.value("afterstates")?.unwrap_or(false);
        environment.starts = given.value("starts")?.unwrap_or_default();
        let saved = given.value::<String>("saved")?;
        let open = |options: &Options| match &saved {
            Some(saved) => environment.restore(saved, options),
            None => environment.open(options),
        };
        let mut games = watched(&listener, given.options(bots)?, open)?.map_err(exception)?;

        let raised = Raised::default();
        let heard = raised.clone();
        games.stop_when(move || {
            let signal = Python::attach(|py| py.check_signals()).err();
            let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
            *heard = heard.take().or(signal);
            heard.is_some()
        });
        Ok(Self { games: Mutex::new(Some(games)), raised, game, listener: listener.unbind() })
    }

    fn reset<'py>(&self, py: Python<'py>, seed: Option<i128>) -> PyResult<Bound<'py, PyTuple>> {
        let seed = checked(seed)?;
        self.arrays(py, self.with_games(py, |games| games.reset(seed))?)
    }

    fn restart<'py>(
        &self,
        py: Python<'py>,
        slots: Vec<(usize, Option<i128>)>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let slots = slots
            .into_iter()
            .map(|(index, seed)| Ok((index, checked(seed)?)))
            .collect::<PyResult<Vec<_>>>()?;
        self.arrays(py, self.with_games(py, |games| games.restart(&slots))?)
    }

    fn begin_game<'py>(
        &self,
        py: Python<'py>,
        seed: i128,
        number: u64,
        start: Option<&str>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let seed = unsigned("seed", seed)?;
        self.arrays(py, self.with_games(py, |games| games.begin_game(seed, number, start))?)
    }

    /// Ends its threads and its opponents. The threads need the GIL to end, so it is freed meanwhile.
    fn close(&self, py: Python) -> PyResult<()> {
        let games = self.lock()?.take();
        py.detach(|| drop(games));
        Ok(())
    }

    fn step<'py>(
        &self,
        actions: &Bound<'py, PyAny>,
        held: Vec<bool>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let py = actions.py();
        let actions = arrays::actions(actions)?;
        self.arrays(py, self.with_games(py, |games| games.step_unless(&actions, &held))?)
    }

    fn positions(&self, py: Python) -> PyResult<Vec<Position>> {
        let states = self.with_games(py, |games| games.positions())?;
        Ok(states
            .into_iter()
            .map(|state| Position { game: self.game.clone_ref(py), state })
            .collect())
    }

    fn is_in_play(&self, py: Python) -> PyResult<bool> {
        self.with_games(py, |games| Ok(games.is_in_play()))
    }

    fn opponents(&self, py: Python) -> PyResult<Option<String>> {
        self.with_games(py, |games| Ok(games.opponents()))
    }

    fn save(&self, py: Python) -> PyResult<String> {
        self.with_games(py, |games| Ok(games.save()))
    }
}

fn checked(seed: Option<i128>) -> PyResult<Option<u64>> {
    seed.map(|seed| unsigned("seed", seed)).transpose()
}

impl Drop for Batch {
    fn drop(&mut self) {
        // Nobody else can be using it now, so closing cannot fail.
        let _ = Python::attach(|py| self.close(py));
    }
}
