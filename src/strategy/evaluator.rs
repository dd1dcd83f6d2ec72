//! An evaluator that has been named, and is built once its game is known.

use std::sync::Arc;

use super::doubt::USUAL_DOUBT;
use super::rollout::{self, BuildRollout, ROLLOUT};
use super::weights::{self, BuiltIn, NamedWeights, Tailored};
use super::{Defaults, Spec};
use crate::error::{Result, bad_input, ensure, quote};
use crate::eval::learned::Learned;
use crate::eval::race::Race;
use crate::eval::{CustomEvaluator, Evaluator, Ties};
use crate::game::Game;
use crate::solver::Table;
use crate::system::Work;

pub(crate) const AUTO: &str = "auto";
pub(super) const RACE: &str = "race";
pub(crate) const PERFECT: &str = "perfect";

/// What an evaluator's name may be, for messages and help.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    [AUTO]
        .into_iter()
        .chain(Tailored::ALL.map(Tailored::name))
        .chain([RACE, ROLLOUT, PERFECT])
        .chain(weights::names())
        .chain(["a weights file", "a .bot file"])
}

/// Whether a result's name for an evaluator is that of weights which `auto` may have picked.
#[cfg(feature = "report")]
pub(crate) fn may_be_auto(name: &str) -> bool {
    let name = super::syntax::without_checksum(name).0;
    name == Tailored::Quick.name() || weights::names().any(|built_in| built_in == name)
}

/// What `doubt=auto` comes to, under a result's name for an evaluator.
#[cfg(feature = "report")]
pub(crate) fn auto_doubt(name: &str, budget: i64) -> f64 {
    let (weights, checksum) = super::syntax::without_checksum(name);
    let of_weights = BuiltIn::named(weights, checksum, Defaults::LATEST).and_then(|it| it.doubt);
    let games = rollout::games_in(name).ok().filter(|_| rollout::is_named(name));
    let own = of_weights.or(games.map(rollout::doubt_for));
    super::doubt::at_budget(own.unwrap_or(USUAL_DOUBT), budget)
}

/// What the [`Catalogue`](super::Catalogue) makes of an evaluator's name.
#[derive(Clone)]
pub(crate) struct EvaluatorSpec {
    pub(super) source: Source,
    /// If the name had one, any other weights are refused.
    pub(super) checksum: Option<u32>,
    pub(super) ties: Ties,
}

#[derive(Clone)]
pub(super) enum Source {
    Auto(Defaults),
    Race,
    Rollout { games: u32, build: BuildRollout },
    Perfect,
    BuiltIn(&'static BuiltIn),
    Tailored(Tailored),
    File(String),
    Formula(Box<Spec>),
    Custom(CustomEvaluator),
}

/// An evaluator at work on one game.
#[derive(Clone)]
pub(crate) struct NamedEvaluator {
    pub evaluator: Arc<dyn Evaluator>,
    /// It chooses the same evaluator again, or fails: weights carry their checksum after an `@`.
    pub name: String,
    /// What `doubt=auto` means with it, at the usual budget.
    pub doubt: f64,
}

impl NamedEvaluator {
    fn new(evaluator: Arc<dyn Evaluator>, name: impl Into<String>) -> Self {
        Self { evaluator, name: name.into(), doubt: USUAL_DOUBT }
    }
}

impl EvaluatorSpec {
    pub fn auto(defaults: Defaults) -> Self {
        Self { source: Source::Auto(defaults), checksum: None, ties: Ties::First }
    }

    pub fn is_auto(&self) -> bool {
        matches!(self.source, Source::Auto(_))
    }

    pub fn is_perfect(&self) -> bool {
        matches!(self.source, Source::Perfect)
    }

    /// Whether it is a formula, or code that came with the job.
    pub fn is_users_own(&self) -> bool {
        matches!(self.source, Source::Formula(_) | Source::Custom(_))
    }

    /// Whether it is code that came with the job, and so has no checksum.
    pub fn is_custom(&self) -> bool {
        matches!(self.source, Source::Custom(_))
    }

    /// Whether it names built-in weights that suit this game.
    pub fn is_built_in_for(&self, game: &Game) -> bool {
        matches!(self.source, Source::BuiltIn(weights) if weights.serves(game))
    }

    /// If the evaluator was not made for this game, a note says so.
    pub fn build(&self, game: &Game, work: &Work) -> Result<NamedEvaluator> {
        let built = match &self.source {
            Source::Auto(defaults) => auto(*defaults, game, work)?,
            Source::Race => race(game),
            &Source::Rollout { games, build } => NamedEvaluator {
                evaluator: build(game, games, work),
                name: rollout::name_for(games),
                doubt: rollout::doubt_for(games),
            },
            Source::Perfect => NamedEvaluator::new(Table::shared_for(game, work)?, PERFECT),
            Source::BuiltIn(weights) => learned(weights.load()?, game, work)?,
            Source::Tailored(method) => learned(method.weights(game, work)?, game, work)?,
            Source::File(file) => learned(NamedWeights::read(file, work)?, game, work)?,
            Source::Formula(spec) => {
                NamedEvaluator::new(spec.as_evaluator(game, work)?, spec.to_string())
            }
            Source::Custom(CustomEvaluator { name, build }) => {
                NamedEvaluator::new(build(game, work)?, name)
            }
        };
        // A rehearsal's stand-in for weights that are still to be learned has no checksum in its name.
        if Tailored::ALL.iter().all(|method| method.name() != built.name) {
            self.check_checksum(&built.name)?;
        }
        Ok(NamedEvaluator { evaluator: self.ties.apply(built.evaluator), ..built })
    }

    /// The weights that it takes for this game.
    pub fn weights_for(&self, game: &Game, work: &Work) -> Result<NamedWeights> {
        let built_in = |defaults| BuiltIn::for_auto(game, defaults);
        match &self.source {
            Source::Auto(defaults) => built_in(*defaults)
                .map_or_else(|| Tailored::Quick.weights(game, work), BuiltIn::load),
            Source::Tailored(method) => method.weights(game, work),
            _ => self.weights(work),
        }
    }

    /// The weights that it names, whatever the game.
    pub fn weights(&self, work: &Work) -> Result<NamedWeights> {
        let weights = match &self.source {
            Source::BuiltIn(weights) => weights.load()?,
            Source::File(file) => NamedWeights::read(file, work)?,
            _ => {
                let names: Vec<&str> = weights::names().collect();
                return Err(bad_input!("name a weights file, or one of {}", names.join(", ")));
            }
        };
        self.check_checksum(&weights.name)?;
        Ok(weights)
    }

    fn check_checksum(&self, found: &str) -> Result<()> {
        let Some(wanted) = self.checksum else { return Ok(()) };
        ensure!(
            found.ends_with(&format!("@{wanted:08x}")),
            "`@{wanted:08x}` asks for other weights than {}: drop it to use these",
            quote(found)
        );
        Ok(())
    }
}

fn auto(defaults: Defaults, game: &Game, work: &Work) -> Result<NamedEvaluator> {
    let built_in = BuiltIn::for_auto(game, defaults);
    let chosen = match built_in {
        Some(weights) => learned(weights.load()?, game, work)?,
        None if !defaults.learn_weights() => race(game),
        None => return learned(Tailored::Quick.weights(game, work)?, game, work),
    };
    let latest = BuiltIn::for_auto(game, Defaults::LATEST);
    if built_in.is_none() || built_in.map(BuiltIn::checksum) != latest.map(BuiltIn::checksum) {
        let name = &chosen.name;
        work.note(format!(
            "this job keeps to `{name}`, with which it began. A new job gets better weights"
        ));
    }
    Ok(chosen)
}

fn race(game: &Game) -> NamedEvaluator {
    NamedEvaluator::new(Arc::new(Race::new(game)), RACE)
}

fn learned(weights: NamedWeights, game: &Game, work: &Work) -> Result<NamedEvaluator> {
    weights.check_fit(game, work)?;
    let evaluator = Arc::new(Learned::new(weights.network, game, work.kernel));
    Ok(NamedEvaluator { evaluator, name: weights.name, doubt: weights.doubt })
}
