//! The settings of a study.

use super::{Form, Heading, Study, Until};
use crate::engine::Dice;
use crate::lab::driver::State;
use crate::store::Settings;

const GOAL: &str = "as its goal";
const TEST: &str = "a test of";

impl Heading {
    /// Adds its settings, with `place` after each name.
    pub fn add_to(&self, settings: &mut Settings, place: &str) {
        let mut add = |name: &str, value: String| settings.add(format!("{name}{place}"), value);
        add("strategies", self.lineup());
        add("labels", self.labels.join(","));
        add("rules", self.rules.clone());
        add("arms", self.arms_text());
        add("start", self.start.clone());
        // Shared dice go unsaid, as they did before there were others.
        let dice = if self.dice == Dice::Shared {
            String::new()
        } else {
            format!(" with {} dice", self.dice)
        };
        add("seed", format!("{}{dice}", self.seed));
    }
}

impl Study {
    /// Those that decide which games it plays, however many.
    pub(super) fn settings_of_games(&self) -> Settings {
        let mut settings = self.job_settings();
        settings.retain(|name, value| !name.starts_with(GOAL) || value.starts_with(TEST));
        if self.shard.is_some() {
            self.cells.iter().for_each(|cell| settings.add("games", cell.max_games()));
        }
        settings
    }

    /// Without the length and the shard, which some uses let differ.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        match &self.form {
            Form::Run => settings.add("kind", "run"),
            Form::Experiment => settings.add("kind", "experiment"),
            Form::League(roster) => {
                settings.add("kind", "league");
                settings.add("seed", roster.seed);
            }
        }
        settings.add("cells", self.cells.len());
        for (number, cell) in (1..).zip(&self.cells) {
            let place =
                if self.cells.len() > 1 { format!(" (cell {number})") } else { String::new() };
            settings.add(format!("tables{place}"), cell.headings.len());
            cell.headings.iter().for_each(|heading| heading.add_to(&mut settings, &place));
            settings.add(format!("luck{place}"), cell.luck.as_deref().unwrap_or("off"));
            let stop = match cell.stop.until {
                Until::LastBlock => "a number of games".to_owned(),
                Until::Precision(_) if cell.by_seat => "a precision by seat".to_owned(),
                Until::Precision(_) => "a precision".to_owned(),
                Until::Test(test) => {
                    let [h0, h1] = test.rates;
                    let (low, high) = test.bounds();
                    format!("{TEST} {h0:.6} against {h1:.6} within {low:.4} to {high:.4}")
                }
            };
            settings.add(format!("{GOAL}{place}"), stop);
        }
        settings
    }
}
