//! Turns a name into a bot or an evaluator. Every job looks its names up here.

use std::path::Path;

use super::evaluator::{AUTO, EvaluatorSpec, PERFECT, RACE, Source};
use super::formula::Formula;
use super::rollout::{self, BuildRollout, ROLLOUT};
use super::weights::{BuiltIn, Tailored, checksum_at};
use super::{Bot, Defaults, Param, Spec, evaluator, formula, syntax};
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::eval::{CustomEvaluator, Ties, weights_file};

/// The bots and evaluators that a job knows by name, and the defaults that it has.
#[derive(Clone)]
pub(crate) struct Catalogue {
    /// Of two with one name, the first is meant.
    bots: Vec<Bot>,
    evaluators: Vec<CustomEvaluator>,
    rollout: BuildRollout,
    pub defaults: Defaults,
}

impl Catalogue {
    pub fn new(bots: Vec<Bot>, evaluators: Vec<CustomEvaluator>, rollout: BuildRollout) -> Self {
        Self { bots, evaluators, rollout, defaults: Defaults::LATEST }
    }

    pub fn with_defaults(&self, defaults: Defaults) -> Self {
        Self { defaults, ..self.clone() }
    }

    /// For specs as a result or a saved game holds them. Whatever they leave open is something that
    /// their release could not choose yet.
    pub fn for_stored_specs(&self) -> Self {
        Self { defaults: Defaults::V0_2, ..self.clone() }
    }

    pub fn bots(&self) -> &[Bot] {
        &self.bots
    }

    /// Reads a strategy such as `mcts:budget=256`.
    pub fn spec(&self, text: &str) -> Result<Spec> {
        let parts = syntax::split(text, ':')?;
        let mut spec = Spec::of(self.bot(&syntax::unquoted(parts[0]))?);
        if spec.bot.is_pinned {
            for (key, value) in self.defaults.earlier_values(spec.bot.name()) {
                spec.set(key, value)?;
            }
        }
        let place = format!("strategy {}", quote(text));
        self.set_all(&mut spec, &parts[1..]).map_err(|error| error.within(place))?;
        let is_given = |key: &str| {
            let mut given = parts[1..].iter().filter_map(|part| part.split_once('='));
            given.any(|(own, _)| own.trim().eq_ignore_ascii_case(key))
        };
        for (key, value) in super::defaults::implied_values(&spec) {
            if spec.bot.is_pinned && !is_given(key) {
                spec.set(key, value)?;
            }
        }
        Ok(spec)
    }

    /// Sets one key of a spec from its text.
    pub fn set(&self, spec: &mut Spec, key: &str, text: &str) -> Result<()> {
        spec.set(key, text)?;
        if key.eq_ignore_ascii_case(Param::EVALUATOR.key) && spec.evaluator.is_some() {
            let mut evaluator = self.evaluator(text)?;
            // A spec with a formula's checksum and no `ties` is as release 0.2 wrote it out.
            if has_formula_checksum(text) {
                evaluator.ties = Ties::First;
            }
            spec.evaluator = Some(evaluator);
        }
        Ok(())
    }

    fn set_all(&self, spec: &mut Spec, settings: &[&str]) -> Result<()> {
        if spec.evaluator.is_some() {
            spec.evaluator = Some(EvaluatorSpec::auto(self.defaults));
        }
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
            let evaluator_with_keys = match spec.evaluator.as_ref().map(|it| &it.source) {
                Some(Source::Formula(_)) => Some("my.bot"),
                Some(Source::Rollout { .. }) => Some(ROLLOUT),
                _ => None,
            };
            if let Some(name) = evaluator_with_keys {
                ensure!(
                    spec.has_key(&key),
                    "unknown key {}. An evaluator's own go inside quotes, as in `eval='{name}:{key}=1'`",
                    quote(&key)
                );
            }
            self.set(spec, &key, &syntax::unquoted(value.trim()))?;
            seen.push(key);
        }
        Ok(())
    }

    fn bot(&self, text: &str) -> Result<Bot> {
        let named = |name: &str| self.bots.iter().find(|bot| bot.name.eq_ignore_ascii_case(name));
        let (name, checksum) =
            if named(text).is_some() { (text, None) } else { syntax::without_checksum(text) };
        let bot = match named(name) {
            Some(bot) => formula::as_released(bot, checksum, self.defaults)?,
            None if formula::names_file(name) => {
                formula::read(name, checksum.is_some() || self.defaults.forgive_formulas())?
            }
            None if Path::new(&format!("{name}.{}", formula::EXTENSION)).is_file() => {
                return Err(bad_input!(
                    "unknown strategy {}. For the file, write `{name}.{}`",
                    quote(name),
                    formula::EXTENSION
                ));
            }
            None => {
                let known = self.bots.iter().map(Bot::name).chain(["a .bot file"]);
                return Err(Error::unknown("strategy", name, known));
            }
        };
        if let Some(wanted) = checksum {
            ensure!(
                bot.formula().map(Formula::checksum) == Some(wanted),
                "{} has changed since it had the checksum {wanted:08x}: restore it, or drop `@{wanted:08x}` to play it as it is",
                quote(name)
            );
        }
        Ok(bot)
    }

    /// Reads the name of an evaluator, wherever it stands.
    pub fn evaluator(&self, name: &str) -> Result<EvaluatorSpec> {
        let custom = self.evaluators.iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()));
        if let Some(custom) = custom {
            return Ok(self.users_own(Source::Custom(custom.clone())));
        }
        if is_formula(name) {
            let formulas = Self { bots: formula::built_in().to_vec(), ..self.clone() };
            return Ok(self.users_own(Source::Formula(Box::new(formulas.spec(name)?))));
        }
        let (name, checksum) = syntax::without_checksum(name);
        Ok(EvaluatorSpec { source: self.source(name, checksum)?, checksum, ties: Ties::First })
    }

    fn users_own(&self, source: Source) -> EvaluatorSpec {
        EvaluatorSpec { source, checksum: None, ties: self.defaults.ties() }
    }

    fn source(&self, name: &str, checksum: Option<u32>) -> Result<Source> {
        let word = name.trim().to_ascii_lowercase();
        let path = Path::new(name);
        let built_in = match &*word {
            AUTO => Some(Source::Auto(self.defaults)),
            RACE => Some(Source::Race),
            PERFECT => Some(Source::Perfect),
            _ if rollout::is_named(name) => {
                Some(Source::Rollout { games: rollout::games_in(name)?, build: self.rollout })
            }
            _ => match Tailored::ALL.into_iter().find(|method| method.name() == word) {
                Some(method) => Some(Source::Tailored(method)),
                None => BuiltIn::named(name, checksum, self.defaults).map(Source::BuiltIn),
            },
        };
        // A stored spec may mean a file whose name a later release gave to something built in.
        let means_file = checksum.is_some() && checksum_at(path) == checksum;
        match built_in {
            Some(source) if !means_file => Ok(source),
            _ if name.contains(['.', '/', '\\']) || path.exists() => {
                Ok(Source::File(name.to_owned()))
            }
            _ => Err(Error::unknown("evaluator", name, evaluator::names())),
        }
    }
}

/// An evaluator's name without any parameters.
fn first_part(name: &str) -> String {
    syntax::split(name, ':').map_or(String::new(), |parts| syntax::unquoted(parts[0]))
}

fn is_formula(name: &str) -> bool {
    let first = first_part(name);
    let source = syntax::without_checksum(&first).0;
    let is_built_in = formula::built_in().iter().any(|bot| bot.name.eq_ignore_ascii_case(source));
    (is_built_in || formula::names_file(source)) && !weights_file::is_at(Path::new(source))
}

fn has_formula_checksum(name: &str) -> bool {
    syntax::without_checksum(&first_part(name)).1.is_some()
}
