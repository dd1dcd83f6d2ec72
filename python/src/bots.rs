//! What the package hands over with a job: its formulas, callables and evaluators.

use aggravation::Error;
use aggravation::env::model_evaluator;
use aggravation::eval::CustomEvaluator;
use aggravation::lab::{Options, built_in_bots};
use aggravation::strategy::{self, Bot};
use pyo3::prelude::*;

use crate::arrays;
use crate::errors::exception;
use crate::strategy::CallableBot;

#[derive(FromPyObject)]
pub enum PythonBot {
    Callable(CallableBot),
    Formula(FormulaBot),
    Model(Model),
}

impl PythonBot {
    pub fn add_to(self, options: &mut Options) {
        match self {
            Self::Callable(callable) => options.bots.push(callable.bot()),
            // A file that is only mentioned is sent to a cluster too, so a mistake waits until it plays.
            Self::Formula(formula) => options.bots.push(formula.bot().unwrap_or_else(|error| {
                let message = error.to_string();
                Bot::from_closure(formula.name, &[], move |_| Err(Error::Input(message.clone())))
            })),
            Self::Model(model) => options.evaluators.push(model.evaluator()),
        }
    }
}

#[derive(FromPyObject)]
pub struct FormulaBot {
    name: String,
    source: String,
    defaults: Vec<(String, String)>,
}

impl FormulaBot {
    fn bot(&self) -> aggravation::Result<Bot> {
        Bot::from_formula_with(&self.name, &self.source, &self.defaults)
    }
}

/// Raises the first mistake of a formula.
#[pyfunction]
pub fn check_formula(formula: FormulaBot) -> PyResult<()> {
    formula.bot().map(drop).map_err(exception)
}

/// What the built-in strategies are called.
#[pyfunction]
pub fn bot_names() -> Vec<String> {
    built_in_bots().iter().map(|bot| bot.name().to_owned()).collect()
}

/// What the built-in evaluators are called.
#[pyfunction]
pub fn evaluator_names() -> Vec<&'static str> {
    strategy::evaluator_names().collect()
}

#[derive(FromPyObject)]
pub struct Model {
    name: String,
    function: Py<PyAny>,
    size: usize,
}

impl Model {
    fn evaluator(self) -> CustomEvaluator {
        model_evaluator(self.name.clone(), self.size, move |observations, width| {
            let answer = Python::attach(|py| {
                let returned =
                    self.function.bind(py).call1((arrays::table(py, observations, width)?,))?;
                arrays::numbers(&returned, &format!("evaluator `{}`", self.name))
            });
            answer.map_err(|raised| Error::Strategy(raised.into()))
        })
    }
}
