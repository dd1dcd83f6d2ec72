//! Formula bots: short texts in a small part of Python. `docs/formulas.md` has the language.
//!
//! `parse` and `check` read a text. `unroll` turns each function into a `graph` for one table, which
//! becomes a `program` for the `machine`. The tests hold that equal to the plain `reference`.

mod ast;
mod boards;
mod check;
mod evaluator;
mod grammar;
mod graph;
mod jumps;
mod machine;
mod measures;
pub(super) mod move_random;
mod parse;
mod places;
mod player;
mod program;
#[cfg(test)]
pub(crate) mod random;
mod recipes;
#[cfg(test)]
mod reference;
mod registers;
mod released;
mod rows;
mod runner;
#[cfg(feature = "tune")]
mod scorer;
mod summands;
mod tabulate;
#[cfg(test)]
mod tests;
mod unroll;
mod value;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) use boards::{Boards, Column, Part};
pub(crate) use player::FormulaPlayer;
pub(crate) use released::as_released;
#[cfg(feature = "tune")]
pub(crate) use scorer::{Batch, Scorer};
pub(crate) use summands::Summands;

use super::param::interned;
use super::{Bot, Param, Setup, Spec, Value};
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::eval::Evaluator;
use crate::game::{Game, Rules};
use crate::store::read_text;
use crate::system::Kernel;
use ast::{Checked, Mistake, Module};
use evaluator::FormulaEvaluator;
use jumps::JumpGroup;
use program::Program;
use runner::Compiled;

const MAX_BYTES: usize = 100_000;
const MAX_PARAMETERS: usize = 500;
pub(crate) const EXTENSION: &str = "bot";

// The `.bot` files of `strategies/`, which the build script lists as `BUILT_IN`.
include!(concat!(env!("OUT_DIR"), "/formulas.rs"));

/// A text that has been read and checked.
pub(crate) struct Formula {
    /// What messages call it.
    origin: String,
    text: String,
    module: Module,
    /// Whether it was read from the file that `origin` names.
    is_file: bool,
}

impl Bot {
    /// A formula bot, from its text. Specs call it by `name`, and may set its parameters.
    ///
    /// ```
    /// use aggravation::Simulation;
    /// use aggravation::strategy::Bot;
    ///
    /// let text = "greed = param(1, 0, 10)\ndef score(move): return move.gain + greed * move.captured";
    /// let simulation = Simulation::new("mine:greed=2,random").bot(Bot::from_formula("mine", text)?);
    /// assert!(simulation.run(1000)?[0].ci_low > 0.8);
    /// # Ok::<(), aggravation::Error>(())
    /// ```
    pub fn from_formula(name: &str, text: &str) -> Result<Self> {
        Ok(Formula::new(name, text, parse::module)?.into_bot(name))
    }

    /// Does as [`Bot::from_formula`], but gives some parameters other defaults. Each is a key with
    /// its value, as a spec would write them.
    pub fn from_formula_with(
        name: &str,
        text: &str,
        defaults: &[(String, String)],
    ) -> Result<Self> {
        let mut formula = Formula::new(name, text, parse::module)?;
        let mut spec = Spec::of(Self::from_formula(name, text)?);
        defaults.iter().try_for_each(|(key, value)| spec.set(key, value))?;
        let values = formula.values(&spec);
        for (parameter, value) in formula.module.parameters.iter_mut().zip(values) {
            parameter.default = value;
        }
        Ok(formula.into_bot(name))
    }
}

/// Whether a strategy's name is the path of a formula.
pub(crate) fn names_file(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
}

/// A formula that `is_stored` is named by an earlier spec or job, and is forgiven a [`Lapse`](ast::Lapse).
pub(crate) fn read(path: &str, is_stored: bool) -> Result<Bot> {
    let text = read_text(Path::new(path), 1)?;
    let read = if is_stored { Formula::with_any_lapse } else { Formula::new };
    let formula = read(path, &text, parse::module)?;
    Ok(Formula { is_file: true, ..formula }.into_bot(path))
}

/// One that is faulty is refused when it is built, so that the other bots still play.
pub(crate) fn built_in() -> &'static [Bot] {
    static BOTS: LazyLock<Vec<Bot>> = LazyLock::new(|| {
        let bot = |&(name, text): &(&str, &str)| match Formula::new(
            &format!("strategies/{name}.bot"),
            text,
            parse::module,
        ) {
            Ok(formula) => formula.into_bot(name),
            Err(error) => {
                let message = error.to_string();
                Bot::from_closure(name, &[], move |_| Err(bad_input!("{message}")))
            }
        };
        BUILT_IN.iter().map(bot).collect()
    });
    &BOTS
}

/// The strategy whose `score` is this expression.
pub(crate) fn from_score(expression: &str, setup: &Setup) -> Result<FormulaPlayer> {
    let formula = Formula::new("score", expression, parse::score_alone)?;
    Ok(FormulaPlayer::new(&formula.compile(&[], &setup.game, setup.work.kernel)?))
}

impl Formula {
    fn new(origin: &str, text: &str, parse: fn(&str) -> Checked<Module>) -> Result<Self> {
        let formula = Self::with_any_lapse(origin, text, parse)?;
        match formula.module.lapse.get() {
            Some(lapse) => Err(formula.shown(lapse)),
            None => Ok(formula),
        }
    }

    fn with_any_lapse(
        origin: &str,
        text: &str,
        parse: fn(&str) -> Checked<Module>,
    ) -> Result<Self> {
        ensure!(
            text.len() <= MAX_BYTES,
            "{} is longer than the limit of {MAX_BYTES} bytes",
            quote(origin)
        );
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut formula =
            Self { origin: origin.to_owned(), text, module: Module::default(), is_file: false };
        let module = parse(&formula.text).and_then(|module| check::check(&module).map(|()| module));
        formula.module = module.map_err(|mistake| formula.shown(&mistake))?;
        let count = formula.module.parameters.len();
        ensure!(
            count <= MAX_PARAMETERS,
            "{} has {count} parameters, and the limit is {MAX_PARAMETERS}",
            quote(origin)
        );

        // At this table no list is empty, so every line is tried.
        static PARTNERS: LazyLock<Result<Game>> =
            LazyLock::new(|| Game::new(&Rules::czech(), 4, 2));
        let defaults: Vec<f32> =
            formula.module.parameters.iter().map(|it| it.default as f32).collect();
        for (entry, game) in check::ENTRIES
            .iter()
            .filter_map(|it| formula.module.function(it.0).zip(PARTNERS.as_ref().ok()))
        {
            unroll::unroll(&formula.module, entry, &defaults, game, true)
                .map_err(|mistake| formula.shown(&mistake))?;
        }
        Ok(formula)
    }

    /// The message has the mistake's place, and the line itself.
    fn shown(&self, Mistake { at, message }: &Mistake) -> Error {
        let before = &self.text[..*at];
        let text = &self.text;
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let word = text[*at..]
            .find(|it: char| !it.is_alphanumeric() && it != '_')
            .unwrap_or(text.len() - at);
        let snippet =
            Snippet::source(text).annotation(AnnotationKind::Primary.span(*at..at + word));
        let title = Level::ERROR
            .no_name()
            .primary_title(format!("{}:{line}:{column}: {message}", self.origin));
        Error::Input(Renderer::plain().render(&[title.element(snippet)]))
    }

    fn into_bot(self, name: &str) -> Bot {
        let param = |it: &ast::Parameter| {
            // A comment on its line says what it is for.
            let comment =
                self.text[it.span.end..].lines().next().and_then(|rest| rest.split_once('#'));
            let about = comment.map_or("", |it| it.1.trim());
            Param::real_at_run_time(&it.name.text, it.default, it.low..=it.high, about)
        };
        let about = interned(
            self.text
                .lines()
                .next()
                .and_then(|line| line.strip_prefix('#'))
                .unwrap_or("a formula")
                .trim(),
        );
        let params = self.module.parameters.iter().map(param).collect();
        Bot::of_formula(name, about, params, Arc::new(self))
    }

    /// Tells this text from any other. How its lines end makes no difference.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(self.text.as_bytes())
    }

    /// The names of its parameters, constants and functions.
    #[cfg(feature = "tune")]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.module.top_names().map(|name| &*name.text)
    }

    pub fn file(&self) -> Option<&Path> {
        self.is_file.then(|| Path::new(&self.origin))
    }

    fn values(&self, spec: &Spec) -> Vec<f64> {
        let value = |it: &ast::Parameter| {
            if let Some(Value::Real(value)) = spec.get(&it.name.text) { *value } else { it.default }
        };
        self.module.parameters.iter().map(value).collect()
    }

    /// The text, with the spec's values as the defaults.
    pub fn text_with(&self, spec: &Spec) -> String {
        let mut text = self.text.clone();
        for (parameter, value) in self.module.parameters.iter().zip(self.values(spec)).rev() {
            if self.text[parameter.span.clone()].parse() != Ok(value) {
                text.replace_range(parameter.span.clone(), &value.to_string());
            }
        }
        text
    }

    fn compile(&self, values: &[f64], game: &Arc<Game>, kernel: Kernel) -> Result<Compiled> {
        self.compile_module(&self.module, values, game, kernel)
    }

    /// The module is its own, or one that is made from that.
    fn compile_module(
        &self,
        module: &Module,
        values: &[f64],
        game: &Arc<Game>,
        kernel: Kernel,
    ) -> Result<Compiled> {
        let values: Vec<f32> = values.iter().map(|&value| value as f32).collect();
        let [score, give, worth] = check::ENTRIES.map(|(name, _)| -> Result<_> {
            let Some(entry) = module.function(name) else { return Ok(None) };
            let (graph, result) = unroll::unroll(module, entry, &values, game, false)
                .map_err(|it| self.shown(&it))?;
            Ok(Some(Arc::new(Program::new(graph, result))))
        });
        Ok(Compiled {
            game: game.clone(),
            kernel,
            jumps: JumpGroup::all_of(game).into(),
            score: score?,
            give: give?,
            worth: worth?,
        })
    }

    pub fn player(&self, setup: &Setup) -> Result<FormulaPlayer> {
        Ok(FormulaPlayer::new(&self.compile(
            &self.values(&setup.spec),
            &setup.game,
            setup.work.kernel,
        )?))
    }

    pub fn evaluator(
        &self,
        spec: &Spec,
        game: &Game,
        kernel: Kernel,
    ) -> Result<Arc<dyn Evaluator>> {
        ensure!(
            self.module.function("worth").is_some(),
            "{} is no evaluator: add `def worth(player):`",
            quote(&self.origin)
        );
        Ok(Arc::new(FormulaEvaluator::new(self.compile(
            &self.values(spec),
            &Arc::new(game.clone()),
            kernel,
        )?)))
    }
}
