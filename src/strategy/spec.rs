//! A bot with a value for each parameter: `mcts:budget=256`.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::formula::{self, Formula};
use super::{Bot, Param, Policy, Setup, Strategy, Value, evaluator, syntax};
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::eval::Evaluator;
use crate::game::Game;
use crate::system::Work;

const LABEL: &str = "label";
const LONGEST_LABEL: usize = 200;

#[derive(Clone)]
pub(crate) struct Spec {
    pub bot: Bot,
    /// What the user calls it. It is no part of the spec's text.
    pub label: String,
    /// In the order of the bot's parameters.
    values: Vec<Value>,
}

impl Spec {
    /// Such a spec must never be played just because a file names it.
    pub fn runs_a_program(&self) -> bool {
        self.bot.name == "exec"
    }
    /// With its defaults.
    pub fn of(bot: Bot) -> Self {
        let values = bot.params.iter().map(Param::default).collect();
        let stem = Path::new(&*bot.name)
            .file_stem()
            .filter(|_| bot.formula().is_some() && formula::names_file(&bot.name));
        let label = stem.map_or(bot.name.to_string(), |stem| {
            stem.to_string_lossy().replace(char::is_control, " ")
        });
        Self { bot, label, values }
    }

    pub fn parse(text: &str, bots: &[Bot]) -> Result<Self> {
        let parts = syntax::split(text, ':')?;
        let (name, settings) = (syntax::unquoted(parts[0]), &parts[1..]);
        let named = |name: &str| bots.iter().find(|bot| bot.name.eq_ignore_ascii_case(name));
        let (name, checksum) =
            if named(&name).is_some() { (&*name, None) } else { syntax::without_checksum(&name) };
        let bot = match named(name) {
            Some(bot) => bot.clone(),
            None if formula::names_file(name) => formula::read(name)?,
            None if Path::new(&format!("{name}.{}", formula::EXTENSION)).is_file() => {
                return Err(bad_input!(
                    "unknown strategy {}. For the file, write `{name}.{}`",
                    quote(name),
                    formula::EXTENSION
                ));
            }
            None => {
                return Err(Error::unknown(
                    "strategy",
                    name,
                    bots.iter().map(|bot| &*bot.name).chain(["a .bot file"]),
                ));
            }
        };
        if let Some(wanted) = checksum {
            ensure!(
                bot.formula().map(Formula::checksum) == Some(wanted),
                "{} has changed since it had the checksum {wanted:08x}: restore it, or drop `@{wanted:08x}` to play it as it is",
                quote(name)
            );
        }
        let mut spec = Self::of(bot);
        spec.set_all(settings)
            .map_err(|error| error.within(format!("strategy {}", quote(text))))?;
        Ok(spec)
    }

    fn set_all(&mut self, settings: &[&str]) -> Result<()> {
        let mut seen = Vec::new();
        for setting in settings {
            let (key, value) = setting.split_once('=').ok_or_else(|| {
                bad_input!(
                    "{} is not key=value. Put quotes round a value with `:`, `,` or `+`",
                    quote(setting)
                )
            })?;
            let key = key.trim().to_ascii_lowercase();
            ensure!(!seen.contains(&key), "{} is given twice: keep one", quote(&key));
            let is_for_evaluator = key != LABEL
                && self.index_of(&key).is_none()
                && self
                    .get(Param::EVALUATOR.key)
                    .is_some_and(|it| formula::names_file(&it.to_string()));
            ensure!(
                !is_for_evaluator,
                "unknown key {}. An evaluator's own go inside quotes, as in `eval='my.bot:{key}=1'`",
                quote(&key)
            );
            self.set(&key, &syntax::unquoted(value.trim()))?;
            seen.push(key);
        }
        Ok(())
    }

    /// Sets a parameter, or the label, from its text.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        if key == LABEL {
            let fits = (1..=LONGEST_LABEL).contains(&text.chars().count())
                && !text.contains(char::is_control);
            ensure!(
                fits,
                "{} is no label: use 1 to {LONGEST_LABEL} printable letters",
                quote(text)
            );
            text.clone_into(&mut self.label);
            return Ok(());
        }
        let keys = self.bot.params.iter().map(|param| param.key);
        let index =
            self.index_of(key).ok_or_else(|| Error::unknown("key", key, keys.chain([LABEL])))?;
        self.values[index] = self.bot.params[index]
            .parse(text)
            .map_err(|error| error.within(format!("key `{key}`")))?;
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.index_of(key).map(|index| &self.values[index])
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        self.bot.params.iter().position(|param| param.key.eq_ignore_ascii_case(key))
    }

    pub(super) fn note_file(&self, work: &Work) {
        self.bot.formula().and_then(Formula::file).inspect(|path| work.reads(path));
    }

    /// Readies the bot for a game: finds its evaluator, and builds it once to see that it can be.
    pub fn player(&self, game: &Arc<Game>, work: &Work) -> Result<Player> {
        self.note_file(work);
        let ready = || {
            let mut setup = Setup {
                game: game.clone(),
                work: work.clone(),
                spec: self.clone(),
                evaluator: None,
            };

            if let Some(index) = self.bot.params.iter().position(|param| *param == Param::EVALUATOR)
            {
                let chosen = evaluator::choose(&self.values[index].to_string(), game, work)?;
                setup.spec.values[index] = Value::Text(chosen.name);
                setup.evaluator = Some(chosen.evaluator);
            }
            let mut strategy = self.bot.build(&setup)?;
            let policy = strategy.policy();
            let is_in_lanes = policy.is_some() || strategy.in_lanes().is_some();
            Ok(Player { setup, batch_size: strategy.batch_size(), policy, is_in_lanes })
        };
        ready().map_err(|error: Error| error.within(format!("strategy `{}`", self.bot.name)))
    }
}

/// With every parameter written out.
impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.bot.formula() {
            Some(formula) => write!(
                out,
                "{}",
                syntax::quoted(&format!("{}@{:08x}", self.bot.name, formula.checksum()))
            )?,
            None => write!(out, "{}", self.bot.name)?,
        }
        for (param, value) in self.bot.params.iter().zip(&self.values) {
            write!(out, ":{}={}", param.key, syntax::quoted(&value.to_string()))?;
        }
        Ok(())
    }
}

/// A [`Spec`] that is ready for one game. Each thread builds its own strategy from it.
#[derive(Clone)]
pub(crate) struct Player {
    setup: Setup,
    pub batch_size: usize,
    pub policy: Option<Policy>,
    /// Whether it is a policy or a formula.
    pub is_in_lanes: bool,
}

impl Player {
    /// With the evaluator's exact name in place of `auto`.
    pub fn spec(&self) -> &Spec {
        &self.setup.spec
    }

    /// Puts something round the evaluator, if the bot has one.
    pub fn wrap_evaluator(&mut self, wrap: impl FnOnce(Arc<dyn Evaluator>) -> Arc<dyn Evaluator>) {
        self.setup.evaluator = self.setup.evaluator.take().map(wrap);
    }

    pub fn build(&self, work: &Work) -> Result<Box<dyn Strategy>> {
        self.setup.spec.bot.build(&Setup { work: work.clone(), ..self.setup.clone() })
    }
}
