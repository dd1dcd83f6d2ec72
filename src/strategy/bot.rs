//! A bot's declaration, and what it is given to build a strategy from.

use std::borrow::Cow;
use std::sync::Arc;

use super::formula::{Formula, FormulaPlayer};
use super::{Param, Spec, Strategy, Value};
use crate::error::{Error, Result, bad_input};
use crate::eval::Evaluator;
use crate::game::Game;
use crate::solver::Table;
use crate::system::Work;

type Boxed = Result<Box<dyn Strategy>>;

/// A strategy that has been built for one thread.
pub(crate) enum Built {
    /// The vector kernel can hand a formula its lanes whole.
    Formula(Box<FormulaPlayer>),
    Other(Box<dyn Strategy>),
}

impl Built {
    pub fn strategy(&self) -> &dyn Strategy {
        match self {
            Self::Formula(player) => &**player,
            Self::Other(strategy) => &**strategy,
        }
    }

    pub fn strategy_mut(&mut self) -> &mut dyn Strategy {
        match self {
            Self::Formula(player) => &mut **player,
            Self::Other(strategy) => &mut **strategy,
        }
    }

    /// The formula, if it scores moves in lanes.
    pub fn in_lanes(&mut self) -> Option<&mut FormulaPlayer> {
        match self {
            Self::Formula(player) if player.program().is_some() => Some(player),
            _ => None,
        }
    }
}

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
    Function(fn(&Setup) -> Boxed),
    Closure(Arc<dyn Fn(&Setup) -> Boxed + Send + Sync>),
    Formula(Arc<Formula>),
    /// The formula is the value of a parameter.
    Expression(fn(&Setup) -> Result<FormulaPlayer>),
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

    /// The same bot with these parameters, for one whose parameters are only known at run time.
    #[must_use]
    pub fn with_params(self, params: Vec<Param>) -> Self {
        Self { params: params.into(), ..self }
    }

    pub(crate) const fn of_expression(
        name: &'static str,
        about: &'static str,
        params: &'static [Param],
        build: fn(&Setup) -> Result<FormulaPlayer>,
    ) -> Self {
        Self {
            name: Cow::Borrowed(name),
            about,
            params: Cow::Borrowed(params),
            is_pinned: false,
            builder: Builder::Expression(build),
        }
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

    /// Whether its formula is the value of its key `score`.
    pub(super) fn is_expression(&self) -> bool {
        matches!(self.builder, Builder::Expression(_))
    }

    pub(super) fn is_same_formula(&self, other: &Self) -> bool {
        self.formula().zip(other.formula()).is_some_and(|(own, other)| std::ptr::eq(own, other))
    }

    /// The name that specs call it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn build(&self, setup: &Setup) -> Result<Built> {
        Ok(match &self.builder {
            Builder::Function(build) => Built::Other(build(setup)?),
            Builder::Closure(build) => Built::Other(build(setup)?),
            Builder::Formula(formula) => Built::Formula(Box::new(formula.player(setup)?)),
            Builder::Expression(build) => Built::Formula(Box::new(build(setup)?)),
        })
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
