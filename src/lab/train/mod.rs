//! Learns an evaluator by self-play.

mod job;

use std::path::Path;

use tiny_sort::stable::sort;

use super::driver::{Content, Driver};
use super::study::MAX_GAMES;
use super::{Conditions, Options, Played, Results};
use crate::error::{Result, ensure};
use crate::eval::learning::{Recipe, Teacher, Training};
use crate::eval::network::GROUP;
use crate::eval::scope::Scope;
use crate::eval::weights_file;
use crate::game::Rules;
use crate::strategy::weights::NamedWeights;
use crate::strategy::{Catalogue, syntax, weights};
use crate::system::Work;
use job::TrainingJob;

/// Learns an evaluator by self-play, for any rules and table.
///
/// ```
/// use aggravation::lab::{Options, Output, Run, Train};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let mut train = Train::default();
/// train.rules = "czech:marbles=2".parse()?;
/// train.games = 2000;
/// let mut options = Options::default();
/// let file = folder.path().join("two.weights");
/// options.out = Output::File(file.clone());
/// train.play(&options)?;
///
/// let mut run = Run::new(&format!("learned:eval='{}',random", file.display()));
/// run.conditions.rules = train.rules;
/// assert!(run.play(&Options::default())?.standings[0].ci_low > 0.5);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Train {
    /// The rules.
    pub rules: Rules,
    /// Players on each side.
    pub team_size: usize,
    /// Tables by their number of players, on the usual arms. All tables take turns.
    pub players: Vec<usize>,
    /// Tables by their arms. With no table at all, two sides play.
    pub arms: Vec<Vec<usize>>,
    /// Games of self-play. By default 200,000.
    pub games: u64,
    /// Hidden units: a multiple of 64. With `from`, no fewer than those weights have.
    pub hidden: usize,
    /// The λ of TD(λ): how far back an error reaches. By default 0.7.
    pub lambda: f32,
    /// The first learning rate, which falls evenly to a hundredth of that. By default 0.02.
    pub rate: f32,
    /// The share of moves that are made at random. By default 0.05.
    pub exploration: f32,
    /// Fixes all that is random.
    pub seed: u64,
    /// Weights to start from: built-in ones or a file, for any game. By default random ones.
    pub from: Option<String>,
    /// Weights to learn from: built-in ones, a file or `auto`, which must fit every table. The network then learns
    /// to choose as they do when they look one roll ahead, and `lambda` has no use.
    pub teacher: Option<String>,
    /// Whether to learn the very weights of `eval=adapt`. They are for one table, and fix the
    /// settings from `games` on.
    pub adapt: bool,
}

/// What a [`Train`] learned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainResult {
    /// The bytes of the weights file.
    pub weights: Vec<u8>,
    /// How many games went into it: fewer than planned in partial results.
    pub games: u64,
}

impl Results<TrainResult> {
    /// The strategy that plays these weights, if they went to a file.
    pub fn spec(&self) -> Option<String> {
        // A bare word could name built-in weights.
        let path = self.file()?;
        let path = Path::new(if path.extension().is_none() { "." } else { "" }).join(path);
        Some(format!("learned:eval={}", syntax::quoted(&path.to_string_lossy())))
    }
}

impl Default for Train {
    fn default() -> Self {
        let Conditions { rules, seed, .. } = Conditions::default();
        Self {
            rules,
            team_size: 1,
            players: Vec::new(),
            arms: Vec::new(),
            games: 200_000,
            hidden: GROUP,
            lambda: 0.7,
            rate: 0.02,
            exploration: 0.05,
            seed,
            from: None,
            teacher: None,
            adapt: false,
        }
    }
}

impl Train {
    /// Learns, and writes the weights as the result.
    pub fn play(&self, options: &Options) -> Played<TrainResult> {
        let scope = self.scope()?;
        let driver = Driver::open(options, &|catalogue, work| {
            let training = self.training(&scope, catalogue, work)?;
            TrainingJob::new(training, catalogue.defaults, work)
        })?;
        driver.run(|TrainingJob { training, .. }| {
            let weights = training.weights();
            let result = TrainResult { weights: weights.clone(), games: training.progress.games };
            (result, Content::Bytes(weights))
        })
    }

    fn recipe(&self) -> Recipe {
        let &Self { games, hidden, lambda, rate, exploration, seed, .. } = self;
        Recipe { games, hidden, lambda, rate, exploration, seed }
    }

    fn training(&self, scope: &Scope, catalogue: &Catalogue, work: &Work) -> Result<Training> {
        if self.adapt {
            let is_free = self.recipe() == Self::default().recipe()
                && self.from.is_none()
                && self.teacher.is_none();
            ensure!(in "adapt", is_free, "it fixes how the weights are learned: give only the rules and the table");
            let games = scope.games()?;
            ensure!(in "adapt", games.len() == 1, "it learns for one table, not {}", games.len());
            return weights::adapt_training(&games[0]);
        }
        let start = self.from.as_ref().map(|name| catalogue.evaluator(name)?.weights(work));
        let start = start.transpose().map_err(|error| error.in_setting("from"))?;
        let mut training =
            Training::new(scope, self.recipe(), start.as_ref().map(NamedWeights::as_start));
        if let Some(name) = &self.teacher {
            ensure!(in "lambda", self.lambda == Self::default().lambda, "a training with a teacher has no use for it");
            let teacher = teacher(name, scope, catalogue, work);
            training.teacher = Some(teacher.map_err(|error| error.in_setting("teacher"))?);
        }
        Ok(training)
    }

    /// Checks the request.
    fn scope(&self) -> Result<Scope> {
        weights_file::check_hidden(self.hidden).map_err(|error| error.in_setting("hidden"))?;
        ensure!(in "games", (1..=MAX_GAMES).contains(&self.games), "ask for 1 to {MAX_GAMES}");
        for (name, value) in
            [("lambda", self.lambda), ("rate", self.rate), ("exploration", self.exploration)]
        {
            ensure!(
                in name, (0.0..=1.0).contains(&value), "`{value}` is out of range: use 0 to 1"
            );
        }
        ensure!(in "rate", self.rate > 0.0, "`0` learns nothing: use one such as 0.02");
        let rules = self.rules.clone();
        let team_size = self.team_size;
        let usual = Conditions {
            rules: rules.clone(),
            team_size: Some(team_size),
            ..Conditions::default()
        };
        let by_players =
            self.players.iter().map(|&it| Conditions { players: Some(it), ..usual.clone() });
        let by_arms =
            self.arms.iter().map(|it| Conditions { arms: Some(it.clone()), ..usual.clone() });
        let mut tables: Vec<_> = by_players.chain(by_arms).collect();
        tables.extend(tables.is_empty().then_some(usual));
        let mut tables =
            tables.iter().map(|it| Ok(it.game()?.arms().to_vec())).collect::<Result<Vec<_>>>()?;
        sort(&mut tables);
        tables.dedup();
        Ok(Scope { rules, team_size, tables })
    }
}

fn teacher(name: &str, scope: &Scope, catalogue: &Catalogue, work: &Work) -> Result<Teacher> {
    let games = scope.games()?;
    let weights = catalogue.evaluator(name)?.weights_for(&games[0], work)?;
    for game in &games {
        weights.check_fit(game, work)?;
    }
    Ok(Teacher { name: weights.name, network: weights.network })
}
