//! A training as a job for the driver. Each step learns for a moment.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::eval::learning::{self, Recipe, Trainer, Training};
use crate::eval::scope::Scope;
use crate::lab::driver::{Job, Progress, State, Step};
use crate::store::Settings;
use crate::store::format::{Format, damaged};
use crate::store::outputs::{Checkpoint, Earlier};
use crate::strategy::Defaults;
use crate::system::{Ongoing, Phase, Work};

const FORMAT: Format = Format { name: "aggravation-training", version: 2 };
const GAMES: &str = "games";

pub(super) struct TrainingJob {
    pub training: Training,
    trainer: Trainer,
    defaults: Defaults,
    work: Work,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    settings: Settings,
    progress: learning::Progress,
    /// Format 1 did not store them.
    #[serde(default)]
    defaults: Option<Defaults>,
}

impl TrainingJob {
    pub fn new(training: Training, defaults: Defaults, work: &Work) -> Result<Self> {
        let trainer = Trainer::new(&training, work)?;
        Ok(Self { training, trainer, defaults, work: work.clone() })
    }
}

impl Job for TrainingJob {
    type State = Stored;
    const EXTENSION: &'static str = "weights";

    fn title(&self) -> String {
        self.training.network.scope.rules.to_string()
    }

    fn settings(&self) -> Settings {
        let training = &self.training;
        let mut settings = Settings::default();
        let Scope { rules, team_size, tables } = &training.network.scope;
        let Recipe { games, hidden, lambda, rate, exploration, seed } = training.recipe;
        settings.add("rules", rules);
        settings.add("team size", team_size);
        settings.add("tables", format!("{tables:?}"));
        settings.add(GAMES, games);
        settings.add("hidden units", hidden);
        settings.add("lambda", lambda);
        settings.add("rate", rate);
        settings.add("exploration", exploration);
        settings.add("seed", seed);
        settings.add("as its start", training.start.as_deref().unwrap_or("random weights"));
        if let Some(teacher) = &training.teacher {
            settings.add("as its teacher", &teacher.name);
        }
        settings
    }

    fn resume(&mut self, stored: Stored) -> Result<()> {
        self.settings().check_stored(&stored.settings)?;
        if self.training.resume(stored.progress) { Ok(()) } else { Err(damaged()) }
    }

    fn begin(&mut self) -> Result<Option<Ongoing>> {
        let Progress { done, planned, .. } = self.progress();
        Ok(Some(self.work.begin(Phase::Playing, planned, done)))
    }

    fn step(&mut self, _: &mut Checkpoint) -> Result<Step> {
        self.trainer.advance(&mut self.training, &self.work);
        Ok(Step::done_if(self.training.is_finished()))
    }

    /// Before the first game there is nothing to keep.
    fn state(&mut self) -> Result<Option<Stored>> {
        Ok(self.has_result().then(|| Stored {
            settings: self.settings(),
            progress: self.training.progress.clone(),
            defaults: Some(self.defaults),
        }))
    }

    fn progress(&self) -> Progress {
        let Training { progress, recipe, .. } = &self.training;
        Progress { done: progress.games, planned: Some(recipe.games), unit: "games" }
    }
}

impl State for Stored {
    fn to_text(&self) -> String {
        FORMAT.encode(self)
    }

    fn from_text(text: &str) -> Result<Self> {
        FORMAT.decode(text)
    }

    fn job_settings(&self) -> Settings {
        self.settings.clone()
    }

    fn defaults(&self) -> Option<Defaults> {
        self.defaults
    }

    fn stage(&self) -> Earlier {
        let is_finished = self.settings.get(GAMES) == Some(&self.progress.games.to_string());
        Earlier::new(true, is_finished)
    }
}
