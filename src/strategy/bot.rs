//! A bot's declaration, and what it is given to build a strategy from.

use std::borrow::Cow;
use std::sync::Arc;

use super::formula::{Formula, kept};
use super::{Param, Spec, Strategy, Value};
use crate::error::{Error, Result, bad_input};
use crate::eval::Evaluator;
use crate::game::Game;
use crate::solver::Table;
use crate::system::Work;

type Built = Result<Box<dyn Strategy>>;

/// A named strategy with its parameters. Each file in `strategies/` declares one as `BOT`.
///
/// ```
/// use aggravation::strategy::{Bot, Policy};
///
/// pub const BOT: Bot = Bot::new("coin", "moves at random", &[], |_| Ok(Box::new(Policy::Uniform)));
/// ```
#[derive(Clone)]
pub struct Bot {
    pub(crate) name: Cow<'static, str>,
    pub(crate) about: &'static str,
    pub(crate) params: Cow<'static, [Param]>,
    /// Whether a release has promised that its games never change.
    pub(crate) is_pinned: bool,
    builder: Builder,
}

#[derive(Clone)]
enum Builder {
    Function(fn(&Setup) -> Built),
    Closure(Arc<dyn Fn(&Setup) -> Built + Send + Sync>),
    Formula(Arc<Formula>),
}

impl Bot {
    /// `build` is called once to check the settings, and then once on each thread.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        params: &'static [Param],
        build: fn(&Setup) -> Result<Box<dyn Strategy>>,
    ) -> Self {
        Self {
            name: Cow::Borrowed(name),
            about,
            params: Cow::Borrowed(params),
            is_pinned: false,
            builder: Builder::Function(build),
        }
    }

    /// A bot that is only known at run time.
    pub fn from_closure(
        name: impl Into<String>,
        params: &'static [Param],
        build: impl Fn(&Setup) -> Result<Box<dyn Strategy>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: Cow::Owned(name.into()),
            about: "",
            params: params.into(),
            is_pinned: false,
            builder: Builder::Closure(Arc::new(build)),
        }
    }

    /// The same with real parameters that are only known at run time: key, default, lowest and highest.
    #[doc(hidden)]
    pub fn with_reals(self, reals: &[(String, f64, f64, f64)]) -> Self {
        let real = |(key, default, low, high): &(String, _, _, _)| {
            Param::real(kept(&key.to_lowercase()), *default, *low..=*high, "")
        };
        Self { params: reals.iter().map(real).collect(), ..self }
    }

    pub(super) fn of_formula(
        name: &str,
        about: &'static str,
        params: Vec<Param>,
        formula: Arc<Formula>,
    ) -> Self {
        Self {
            name: name.to_owned().into(),
            about,
            params: params.into(),
            is_pinned: false,
            builder: Builder::Formula(formula),
        }
    }

    pub(crate) fn formula(&self) -> Option<&Formula> {
        if let Builder::Formula(formula) = &self.builder { Some(formula) } else { None }
    }

    pub(super) fn is_same_formula(&self, other: &Self) -> bool {
        self.formula().zip(other.formula()).is_some_and(|(own, other)| std::ptr::eq(own, other))
    }

    /// The name that specs call it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn build(&self, setup: &Setup) -> Built {
        match &self.builder {
            Builder::Function(build) => build(setup),
            Builder::Closure(build) => build(setup),
            Builder::Formula(formula) => Ok(Box::new(formula.player(setup)?)),
        }
    }
}

/// The game that a strategy will play, and the values of its parameters.
#[derive(Clone)]
pub struct Setup {
    pub(crate) game: Arc<Game>,
    pub(crate) work: Work,
    pub(crate) spec: Spec,
    pub(super) evaluator: Option<Arc<dyn Evaluator>>,
}

impl Setup {
    /// The rules and the table.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game's exact chances, as [`Table::shared`] gives them. If they must be worked out first,
    /// that uses the job's threads, shows progress and can be cancelled.
    pub fn table(&self) -> Result<Arc<Table>> {
        Table::shared_for(&self.game, &self.work)
    }

    /// The value of a [`Param::integer`] or [`Param::weight`].
    pub fn integer(&self, param: &Param) -> Result<i64> {
        match self.spec.get(param.key) {
            Some(Value::Integer(number)) => Ok(*number),
            _ => Err(undeclared(param, "a whole number")),
        }
    }

    /// The value of a [`Param::real`].
    pub fn real(&self, param: &Param) -> Result<f64> {
        match self.spec.get(param.key) {
            Some(Value::Real(number)) => Ok(*number),
            _ => Err(undeclared(param, "a real number")),
        }
    }

    /// The values of all real parameters, in their order.
    #[doc(hidden)]
    pub fn reals(&self) -> Vec<f64> {
        self.spec.bot.params.iter().filter_map(|param| self.real(param).ok()).collect()
    }

    /// The value of a [`Param::word`] or [`Param::text`].
    pub fn text(&self, param: &Param) -> Result<&str> {
        match self.spec.get(param.key) {
            Some(Value::Text(text)) => Ok(text),
            _ => Err(undeclared(param, "a word or text")),
        }
    }

    /// The evaluator that [`Param::EVALUATOR`] names.
    pub fn evaluator(&self) -> Result<Arc<dyn Evaluator>> {
        self.evaluator.clone().ok_or_else(|| undeclared(&Param::EVALUATOR, "`Param::EVALUATOR`"))
    }
}

fn undeclared(param: &Param, kind: &str) -> Error {
    bad_input!("it reads `{}`, but does not list that among its parameters as {kind}", param.key)
}
