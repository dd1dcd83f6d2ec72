//! What long work tells whoever follows it.

use super::Kernel;

/// News from a job. Phases nest, and an event concerns the latest that has not ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A phase begins.
    #[non_exhaustive]
    Begin {
        /// What is being done.
        phase: Phase,
        /// Its steps, if that is known. In [`Phase::Playing`] they are games.
        total: Option<u64>,
        /// The steps that were done before a break.
        done: u64,
        /// How many threads may work.
        threads: usize,
        /// What they play on.
        kernel: Kernel,
    },
    /// This many more steps are done.
    Advance(u64),
    /// A few words on how things stand, in place of the last ones.
    Status(String),
    /// The phase is over, finished or not.
    End,
    /// Something that the user should know. A job says each thing once.
    Note(Note),
}

/// A part of a job that may take long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Reading files.
    Reading,
    /// Building bots, and checking the settings.
    Preparing,
    /// Solving a small game.
    Solving,
    /// Learning weights for the game at hand.
    Learning,
    /// Timing bots or cells.
    Timing,
    /// Trying a bot on hard positions, or counting moves.
    Checking,
    /// Fitting parameters to a judge.
    Fitting,
    /// Playing games.
    Playing,
    /// Working out and writing the results.
    Writing,
}

impl Phase {
    /// A word for a progress bar.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The way on: what to set when the job is repeated.
#[derive(Clone, Debug, PartialEq)]
struct Remedy {
    /// Such as `finish it`.
    aim: &'static str,
    /// Each with its value, unless that is `true`.
    fields: Vec<(&'static str, Option<String>)>,
}

/// Something that the user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// What has happened.
    pub text: String,
    remedy: Option<Remedy>,
}

impl Note {
    pub(crate) fn with_remedy(
        self,
        aim: &'static str,
        fields: Vec<(&'static str, Option<String>)>,
    ) -> Self {
        Self { remedy: Some(Remedy { aim, fields }), ..self }
    }

    /// The text with its remedy, in which `spell` writes each setting.
    pub fn worded(&self, spell: impl Fn(&str, Option<&str>) -> String, separator: &str) -> String {
        let Some(Remedy { aim, fields }) = &self.remedy else { return self.text.clone() };
        let spelt: Vec<_> =
            fields.iter().map(|(name, value)| spell(name, value.as_deref())).collect();
        format!("{}. To {aim}, add `{}`", self.text, spelt.join(separator))
    }
}

impl<Text: Into<String>> From<Text> for Note {
    fn from(text: Text) -> Self {
        Self { text: text.into(), remedy: None }
    }
}
