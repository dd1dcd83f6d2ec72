//! What `BatchEnv` is built on.

use std::cell::OnceCell;
use std::sync::Mutex;

use aggravation::env::{self, Encoding, Layout, Step};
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

#[pyclass(frozen, module = "aggravation._native")]
pub struct Batch {
    games: Mutex<env::Batch>,
    game: Py<Game>,
    listener: Py<PyAny>,
}

impl Batch {
    fn carry_out<T: Send>(
        &self,
        py: Python,
        order: impl FnOnce(&mut env::Batch, &dyn Fn() -> bool) -> aggravation::Result<T> + Send,
    ) -> PyResult<T> {
        let busy = "the environment is in the middle of a step: use it from one thread at a time";
        let games = &mut *self.games.try_lock().map_err(|_| bad_value(busy.to_owned()))?;
        let (done, raised) = py.detach(|| {
            let raised = OnceCell::new();
            let wants_to_stop = || {
                let heard = Python::attach(|py| py.check_signals());
                heard.unwrap_or_else(|error| drop(raised.set(error)));
                raised.get().is_some()
            };
            (order(games, &wants_to_stop), raised.into_inner())
        });
        raised.map_or_else(|| done.map_err(exception), Err)
    }

    /// In the order of the arguments of `Step`.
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
        let opponents = given.value::<String>("opponents")?;
        let layout = Layout {
            size: unsigned("size", size)?,
            game: &game.get().0,
            opponents: opponents.as_deref(),
            is_restored: given.value("restored")?.unwrap_or(false),
            dice: given.word("dice", str::parse)?,
            afterstates: given.value("afterstates")?.unwrap_or(false),
        };
        let games =
            watched(&listener, given.options(bots)?, |options| env::Batch::new(&layout, options))?;
        Ok(Self { games: Mutex::new(games.map_err(exception)?), game, listener: listener.unbind() })
    }

    fn reset<'py>(&self, py: Python<'py>, seed: Option<i128>) -> PyResult<Bound<'py, PyTuple>> {
        let seed = checked(seed)?;
        self.arrays(py, self.carry_out(py, |games, stop| games.reset(seed, stop))?)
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
        self.arrays(py, self.carry_out(py, |games, stop| games.restart(&slots, stop))?)
    }

    fn step<'py>(
        &self,
        actions: &Bound<'py, PyAny>,
        held: Vec<bool>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let py = actions.py();
        let actions = arrays::actions(actions)?;
        self.arrays(py, self.carry_out(py, |games, stop| games.step(&actions, &held, stop))?)
    }

    fn positions(&self, py: Python) -> PyResult<Vec<Position>> {
        let states = self.carry_out(py, |games, _| games.positions())?;
        Ok(states
            .into_iter()
            .map(|state| Position { game: self.game.clone_ref(py), state })
            .collect())
    }

    fn is_in_play(&self, py: Python) -> PyResult<bool> {
        self.carry_out(py, |games, _| Ok(games.is_in_play()))
    }

    fn opponents(&self, py: Python) -> PyResult<Option<String>> {
        self.carry_out(py, |games, _| Ok(games.opponents()))
    }

    fn save(&self, py: Python) -> PyResult<String> {
        self.carry_out(py, |games, _| Ok(games.save()))
    }

    fn restore(&self, py: Python, saved: &str) -> PyResult<()> {
        self.carry_out(py, |games, stop| games.restore(saved, stop))
    }
}

fn checked(seed: Option<i128>) -> PyResult<Option<u64>> {
    seed.map(|seed| unsigned("seed", seed)).transpose()
}
