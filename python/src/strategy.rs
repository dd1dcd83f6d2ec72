//! Python callables as strategies.

use std::sync::Arc;

use aggravation::Error;
use aggravation::game::{self, Roll};

use aggravation::env::Encoding;
use aggravation::strategy::{self, Bot, Choice, Fault, Param, Setup, Strategy};
use numpy::IntoPyArray;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::arrays;
use crate::errors::bad_value;
use crate::game::Game;
use crate::moves::Move;
use crate::position::Position;

/// What a strategy is asked. It answers with one of `moves`.
#[pyclass(frozen, get_all, module = "aggravation")]
pub struct Decision {
    /// The strategy plays for its mover.
    position: Py<Position>,
    /// From 1 to 6, or `None` when a teammate is to be named.
    roll: Option<u8>,
    /// Two or more.
    moves: Py<PyTuple>,
    /// For this decision's random numbers. It follows from the run's seed, and tells nothing of the dice.
    seed: u64,
}

#[derive(FromPyObject)]
pub struct CallableBot {
    name: String,
    call: Py<PyAny>,
    /// `None` for a callable that takes one decision.
    batch_size: Option<usize>,
    /// Each with its default, lowest and highest value.
    params: Vec<(String, f64, f64, f64)>,
}

impl CallableBot {
    pub fn bot(self) -> Bot {
        let real = |(key, default, low, high): &(String, f64, f64, f64)| {
            Param::real_at_run_time(key, *default, *low..=*high, "")
        };
        let params: Vec<Param> = self.params.iter().map(real).collect();
        let declared = params.clone();
        let bot = Arc::new(self);
        let name = bot.name.clone();
        let build = move |setup: &Setup| -> aggravation::Result<Box<dyn Strategy>> {
            let values = params.iter().map(|param| setup.real(param));
            let values = values.collect::<aggravation::Result<Vec<f64>>>()?;
            let seated = Python::attach(|py| Seated::new(py, &bot, setup.game(), &values));
            Ok(Box::new(seated.map_err(|error| Error::Strategy(error.into()))?))
        };
        Bot::from_closure(name, &[], build).with_params(declared)
    }
}

/// A callable that plays one game on one thread.
struct Seated {
    bot: Arc<CallableBot>,
    game: Py<Game>,
    /// Of its parameters, as keywords.
    values: Py<PyDict>,
}

impl Seated {
    fn new(
        py: Python,
        bot: &Arc<CallableBot>,
        game: &game::Game,
        values: &[f64],
    ) -> PyResult<Self> {
        let keys = bot.params.iter().map(|(key, ..)| key);
        let values = keys.zip(values).into_py_dict(py)?.unbind();
        Ok(Self { bot: bot.clone(), game: Py::new(py, Game(game.clone()))?, values })
    }

    fn ask_one(&self, py: Python, asked: &strategy::Decision) -> PyResult<game::Move> {
        let position = Position { game: self.game.clone_ref(py), state: *asked.position() };
        let position = Bound::new(py, position)?;
        let offer = |(index, &mv): (usize, &game::Move)| {
            Move::new(&position, asked.roll(), mv).with_random(asked.random_for(index))
        };
        let moves = PyTuple::new(py, asked.moves().iter().enumerate().map(offer))?;
        let decision = Decision {
            position: position.clone().unbind(),
            roll: asked.roll().map(Roll::pips),
            moves: moves.clone().unbind(),
            seed: asked.seed(),
        };
        let answer = self.bot.call.bind(py).call((decision,), Some(self.values.bind(py)))?;
        let complaint = || -> PyResult<String> {
            let name = &self.bot.name;
            let answer = answer.repr()?;
            let position = position.get().__str__();
            Ok(format!(
                "strategy `{name}` returned {answer} in `{position}`: return one of {moves}"
            ))
        };
        let Ok(chosen) = answer.cast::<Move>() else {
            return Err(PyTypeError::new_err(complaint()?));
        };
        match chosen.get().made_in(position.get()) {
            Ok(mv) if asked.moves().contains(&mv) => Ok(mv),
            _ => Err(bad_value(complaint()?)),
        }
    }

    fn ask_batch(&self, py: Python, asked: &[strategy::Decision]) -> PyResult<Vec<game::Move>> {
        let encoding = Encoding::new(&self.game.get().0);
        let width = encoding.observation_size();
        let mut observations = vec![0; asked.len() * width];
        let mut masks = vec![false; asked.len() * Encoding::ACTIONS];
        let rows = observations.chunks_mut(width).zip(masks.chunks_mut(Encoding::ACTIONS));
        for (decision, (cells, mask)) in asked.iter().zip(rows) {
            let position = decision.position();
            encoding.observe(position, decision.roll(), position.mover(), cells);
            encoding.allow(position, decision.moves(), mask);
        }
        let seeds: Vec<u64> = asked.iter().map(strategy::Decision::seed).collect();
        let answer = self.bot.call.bind(py).call(
            (
                arrays::table(py, observations, width)?,
                arrays::table(py, masks, Encoding::ACTIONS)?,
                seeds.into_pyarray(py),
            ),
            Some(self.values.bind(py)),
        )?;

        let blame = |why: String| bad_value(format!("strategy `{}`: {why}", self.bot.name));
        let actions = arrays::actions(&answer)?;
        if actions.len() != asked.len() {
            let given = actions.len();
            let wanted = asked.len();
            return Err(blame(format!("{wanted} decisions need {wanted} actions, not {given}")));
        }
        let find = |(decision, action): (&strategy::Decision, i64)| {
            let position = decision.position();
            let moves = decision.moves();
            let found = encoding.find(position, moves, action);
            found.ok_or_else(|| blame(encoding.refusal(position, moves, action)))
        };
        asked.iter().zip(actions).map(find).collect()
    }

    /// Stops short if the run is cancelled.
    fn ask_all(&self, py: Python, asked: &[strategy::Decision]) -> PyResult<Vec<game::Move>> {
        let mut moves = Vec::with_capacity(asked.len());
        for part in asked.chunks(self.batch_size()).take_while(|part| !part[0].is_cancelled()) {
            match self.bot.batch_size {
                Some(_) => moves.extend(self.ask_batch(py, part)?),
                None => moves.push(self.ask_one(py, &part[0])?),
            }
        }
        Ok(moves)
    }
}

impl Strategy for Seated {
    fn choose(&mut self, decision: &strategy::Decision) -> Choice {
        // There is no answer once the run is cancelled, and then any move will do.
        self.choose_many(&[*decision]).pop().unwrap_or(Ok(decision.moves()[0]))
    }

    fn choose_many(&mut self, decisions: &[strategy::Decision]) -> Vec<Choice> {
        match Python::attach(|py| self.ask_all(py, decisions)) {
            Ok(moves) => moves.into_iter().map(Ok).collect(),
            Err(raised) => vec![Err(Fault::Abort(raised.into()))],
        }
    }

    fn batch_size(&self) -> usize {
        self.bot.batch_size.unwrap_or(1).max(1)
    }

    fn wants_full_batches(&self) -> bool {
        self.bot.batch_size.is_some()
    }
}
