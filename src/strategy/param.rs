//! A bot's parameters. One declaration gives the parsing, the help text and the tuner's search space.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use super::{Feature, Weights, doubt, evaluator};
use crate::error::{Error, Result, bad_input, ensure, quote};

/// One `key=value` of a strategy.
///
/// ```
/// use aggravation::strategy::Param;
///
/// const NERVE: Param = Param::integer("nerve", 10, 0..=100, "how much danger it ignores");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Param {
    pub(crate) key: &'static str,
    pub(crate) about: &'static str,
    pub(crate) domain: Domain,
    pub(crate) is_effort: bool,
    /// Whether its default is the word `auto`, which becomes a number once the game is known.
    may_be_auto: bool,
}

/// The values that a parameter takes, and its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Domain {
    Integer {
        default: i64,
        low: i64,
        high: i64,
    },
    Real {
        default: f64,
        low: f64,
        high: f64,
    },
    /// The first is the default.
    Word(&'static [&'static str]),
    Text {
        default: &'static str,
    },
    Evaluator,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Param {
    /// The key `eval`: what judges positions. Read it with [`Setup::evaluator`](super::Setup::evaluator).
    pub const EVALUATOR: Self = Self::new("eval", Domain::Evaluator, "what judges positions");

    /// The key `budget` of a search. Read it with [`Setup::integer`](super::Setup::integer).
    pub const BUDGET: Self = Self::integer(
        "budget",
        doubt::USUAL_BUDGET,
        1..=1_000_000,
        "positions to evaluate for one decision",
    )
    .effort();

    /// The key `doubt` of a search. Its default is `auto`, which suits the evaluator and the budget. Read it
    /// with [`Setup::real`](super::Setup::real).
    pub const DOUBT: Self = Self::real(
        "doubt",
        doubt::USUAL_DOUBT,
        0.0..=1.0,
        "a lead of doubt × √budget ends the search; `auto` suits the evaluator and the budget",
    )
    .effort()
    .or_auto();

    const fn or_auto(self) -> Self {
        Self { may_be_auto: true, ..self }
    }

    const fn new(key: &'static str, domain: Domain, about: &'static str) -> Self {
        Self { key, about, domain, is_effort: false, may_be_auto: false }
    }

    /// A whole number.
    pub const fn integer(
        key: &'static str,
        default: i64,
        range: RangeInclusive<i64>,
        about: &'static str,
    ) -> Self {
        Self::new(key, Domain::Integer { default, low: *range.start(), high: *range.end() }, about)
    }

    /// Any number.
    pub const fn real(
        key: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        about: &'static str,
    ) -> Self {
        Self::new(key, Domain::Real { default, low: *range.start(), high: *range.end() }, about)
    }

    /// Does as [`Param::real`], for a key that is only known at run time.
    pub fn real_at_run_time(
        key: &str,
        default: f64,
        range: RangeInclusive<f64>,
        about: &str,
    ) -> Self {
        Self::real(interned(key), default, range, interned(about))
    }

    /// One of a few words. The first is the default.
    pub const fn word(
        key: &'static str,
        words: &'static [&'static str],
        about: &'static str,
    ) -> Self {
        Self::new(key, Domain::Word(words), about)
    }

    /// Free text.
    pub const fn text(key: &'static str, default: &'static str, about: &'static str) -> Self {
        Self::new(key, Domain::Text { default }, about)
    }

    /// A feature's weight: a whole number over its full range, with its default from `defaults`.
    pub const fn weight(
        key: &'static str,
        feature: Feature,
        defaults: &Weights,
        about: &'static str,
    ) -> Self {
        let most = feature.most_weight() as i64;
        Self::integer(key, defaults.get(feature), -most..=most, about)
    }

    /// Marks a parameter that buys strength with time, such as a depth. The tuner leaves it alone.
    #[must_use]
    pub const fn effort(self) -> Self {
        Self { is_effort: true, ..self }
    }

    pub(crate) fn default(&self) -> Value {
        match self.domain {
            _ if self.may_be_auto => Value::auto(),
            Domain::Integer { default, .. } => Value::Integer(default),
            Domain::Real { default, .. } => Value::Real(default),
            Domain::Word(words) => {
                Value::Text(words.first().copied().unwrap_or_default().to_owned())
            }
            Domain::Text { default } => Value::Text(default.to_owned()),
            Domain::Evaluator => Value::auto(),
        }
    }

    /// The range, in words.
    pub(crate) fn range_text(&self) -> String {
        match self.domain {
            Domain::Integer { low, high, .. } => format!("{low} to {high}"),
            Domain::Real { low, high, .. } if self.may_be_auto => {
                format!("{low:?} to {high:?}, or auto")
            }
            Domain::Real { low, high, .. } => format!("{low:?} to {high:?}"),
            Domain::Word(words) => words.join(", "),
            Domain::Text { .. } => "text".to_owned(),
            Domain::Evaluator => evaluator::names().collect::<Vec<_>>().join(", "),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        let number = |low: f64, high: f64| {
            let number =
                text.replace('_', "").parse::<f64>().ok().filter(|number| !number.is_nan());
            let range = self.range_text();
            let number =
                number.ok_or_else(|| bad_input!("{} is not a number: use {range}", quote(text)))?;
            ensure!(
                !(self.is_effort && number > high),
                "{} would take too long to finish: use {range}",
                quote(text)
            );
            ensure!((low..=high).contains(&number), "{} is out of range: use {range}", quote(text));
            Ok(number)
        };
        match self.domain {
            _ if self.may_be_auto && text.eq_ignore_ascii_case(evaluator::AUTO) => {
                Ok(Value::auto())
            }
            Domain::Integer { low, high, .. } => {
                let number = number(low as f64, high as f64)?;
                ensure!(
                    number.fract() == 0.0,
                    "{} is not a whole number: use {}",
                    quote(text),
                    self.range_text()
                );
                Ok(Value::Integer(text.parse().unwrap_or(number as i64)))
            }
            Domain::Real { low, high, .. } => number(low, high).map(Value::Real),
            Domain::Word(words) => {
                match words.iter().find(|word| word.eq_ignore_ascii_case(text)) {
                    Some(word) => Ok(Value::Text((*word).to_owned())),
                    None => Err(Error::unknown("value", text, words.iter().copied())),
                }
            }
            Domain::Text { .. } | Domain::Evaluator => Ok(Value::Text(text.to_owned())),
        }
    }
}

/// A [`Param`] must be a constant in users' bots, so its words last for ever. Each distinct text is
/// kept only once, however often a formula is read.
pub(super) fn interned(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let text = kept.get(text).copied().unwrap_or_else(|| text.to_owned().leak());
    kept.insert(text);
    text
}

impl Value {
    /// It is settled once the game is known.
    pub(super) fn auto() -> Self {
        Self::Text(evaluator::AUTO.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(out),
            Self::Real(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}
