//! A bot with a value for each parameter: `mcts:budget=256`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::doubt::{self, USUAL_BUDGET, USUAL_DOUBT};
use super::evaluator::EvaluatorSpec;
use super::formula::Formula;
use super::{Bot, Built, Defaults, Effort, Param, Policy, Setup, Value, external, formula, syntax};
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::eval::{Evaluator, Ties};
use crate::game::Game;
use crate::system::Work;

const LABEL: &str = "label";
const TIES: &str = "ties";
const LONGEST_LABEL: usize = 200;

#[derive(Clone)]
pub(crate) struct Spec {
    pub bot: Bot,
    /// What the user calls it. It is no part of the spec's text.
    pub label: String,
    /// They are in the order of the bot's parameters.
    values: Vec<Value>,
    /// What its `eval` names, if the bot has that parameter.
    pub evaluator: Option<EvaluatorSpec>,
    /// How it breaks ties, if the spec says so.
    ties: Option<Ties>,
}

impl Spec {
    /// Such a spec must never be played just because a file names it.
    pub fn runs_a_program(&self) -> bool {
        self.bot.name == "exec"
    }

    /// Whether the spec's text settles how it plays. That of a program or of a caller's code does not.
    pub fn is_pinned(&self) -> bool {
        let has_custom_evaluator = self.evaluator.as_ref().is_some_and(EvaluatorSpec::is_custom);
        (self.bot.is_pinned || self.bot.formula().is_some()) && !has_custom_evaluator
    }

    /// The files that the command of a program names.
    pub fn program_files(&self) -> Vec<PathBuf> {
        let command = self.get("cmd").filter(|_| self.runs_a_program());
        command.map(|it| external::files_named_by(&it.to_string())).unwrap_or_default()
    }

    /// It has the bot's defaults.
    pub fn of(bot: Bot) -> Self {
        let values = bot.params.iter().map(Param::default).collect();
        let stem = Path::new(&*bot.name)
            .file_stem()
            .filter(|_| bot.formula().is_some() && formula::names_file(&bot.name));
        let label = stem.map_or(bot.name.to_string(), |stem| {
            stem.to_string_lossy().replace(char::is_control, " ")
        });
        let evaluator =
            bot.params.contains(&Param::EVALUATOR).then(|| EvaluatorSpec::auto(Defaults::LATEST));
        Self { bot, label, values, evaluator, ties: None }
    }

    /// How it breaks ties, if it has an evaluator.
    fn ties(&self) -> Option<Ties> {
        Some(self.ties.unwrap_or(self.evaluator.as_ref()?.ties))
    }

    pub(super) fn has_key(&self, key: &str) -> bool {
        self.keys().any(|known| known.eq_ignore_ascii_case(key))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        let own = self.bot.params.iter().map(|param| param.key);
        own.chain(self.has_ties().then_some(TIES)).chain([LABEL])
    }

    /// A bot's own parameter of that name comes first.
    fn has_ties(&self) -> bool {
        self.evaluator.is_some() && self.index_of(TIES).is_none()
    }

    /// Sets a key from its text. An evaluator is set through the [`Catalogue`](super::Catalogue).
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
        if key == TIES && self.has_ties() {
            let ties = text.parse().map_err(|error: Error| error.within(format!("key `{key}`")))?;
            self.ties = Some(ties);
            return Ok(());
        }
        let index = self.index_of(key).ok_or_else(|| Error::unknown("key", key, self.keys()))?;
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

    /// Replaces a `doubt` of `auto` by a number, given what the evaluator needs at the usual budget.
    fn settle_doubt(&mut self, evaluators_doubt: f64) {
        let budget = match self.get(Param::BUDGET.key) {
            Some(&Value::Integer(budget)) => budget,
            _ => USUAL_BUDGET,
        };
        let doubt = doubt::at_budget(evaluators_doubt, budget);
        for (param, value) in self.bot.params.iter().zip(&mut self.values) {
            if *param == Param::DOUBT && *value == Value::auto() {
                *value = Value::Real(doubt);
            }
        }
    }

    /// The `worth` of the formula that it names.
    pub(super) fn as_evaluator(&self, game: &Game, work: &Work) -> Result<Arc<dyn Evaluator>> {
        self.note_file(work);
        let formula = self
            .bot
            .formula()
            .ok_or_else(|| bad_input!("{} is no evaluator", quote(&self.bot.name)))?;
        formula.evaluator(self, game, work.kernel)
    }

    fn note_file(&self, work: &Work) {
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

            let mut doubt = USUAL_DOUBT;
            if let Some((evaluator, index)) =
                self.evaluator.as_ref().zip(self.index_of(Param::EVALUATOR.key))
            {
                let chosen = evaluator.build(game, work)?;
                setup.spec.values[index] = Value::Text(chosen.name);
                doubt = chosen.doubt;
                let ties = self.ties.unwrap_or(evaluator.ties);
                if evaluator.is_users_own() && ties == Ties::First && self.ties.is_none() {
                    work.note(format!(
                        "`{}` takes the first of equally good moves, as this spec did in release 0.2. With `{TIES}=greedy` it may play far better",
                        self.label
                    ));
                }
                setup.evaluator = Some(ties.apply(chosen.evaluator));
            }
            setup.spec.settle_doubt(doubt);
            let mut built = self.bot.build(&setup)?;
            let policy = built.strategy().policy();
            let is_in_lanes = policy.is_some() || built.in_lanes().is_some();
            let batch_size = built.strategy().batch_size();
            let effort = built.strategy().effort();
            Ok(Player { setup, batch_size, policy, is_in_lanes, effort })
        };
        ready().map_err(|error: Error| error.within(format!("strategy `{}`", self.bot.name)))
    }
}

/// It has every parameter written out.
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
        // Where `first` is all that a release knew, its specs must keep their text.
        let is_users_own = self.evaluator.as_ref().is_some_and(EvaluatorSpec::is_users_own);
        let is_said = |ties: &Ties| *ties == Ties::Greedy || (is_users_own && self.ties.is_some());
        if let Some(ties) = self.ties().filter(|it| self.has_ties() && is_said(it)) {
            write!(out, ":{TIES}={ties}")?;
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
    /// What it said before its first decision.
    effort: Effort,
}

impl Player {
    /// It has the evaluator's exact name, and a number for `doubt`, in place of `auto`.
    pub fn spec(&self) -> &Spec {
        &self.setup.spec
    }

    /// Whether its work can be counted.
    pub fn tells_effort(&self) -> bool {
        self.effort != Effort::Unknown || self.has_evaluator()
    }

    pub fn has_evaluator(&self) -> bool {
        self.setup.evaluator.is_some()
    }

    /// Puts something round the evaluator, if the bot has one.
    pub fn wrap_evaluator(&mut self, wrap: impl FnOnce(Arc<dyn Evaluator>) -> Arc<dyn Evaluator>) {
        self.setup.evaluator = self.setup.evaluator.take().map(wrap);
    }

    pub fn build(&self, work: &Work) -> Result<Built> {
        self.setup.spec.bot.build(&Setup { work: work.clone(), ..self.setup.clone() })
    }
}
