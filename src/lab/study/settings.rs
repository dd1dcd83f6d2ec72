//! All that decides a study's games, by name, so that two studies' difference can be named.

use serde::{Deserialize, Serialize};

use super::{Form, Heading, Study, Until};
use crate::engine::Dice;
use crate::error::{Result, bad_input, quote};

const GOAL: &str = "as its goal";
const TEST: &str = "a test of";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn add(&mut self, name: impl Into<String>, value: impl ToString) {
        self.0.push((name.into(), value.to_string()));
    }

    /// `place` follows each name.
    pub fn add_table(&mut self, heading: &Heading, place: &str) {
        let mut add = |name: &str, value: String| self.add(format!("{name}{place}"), value);
        add("strategies", heading.lineup());
        add("labels", heading.labels.join(","));
        add("rules", heading.rules.clone());
        add("arms", heading.arms_text());
        add("start", heading.start.clone());
        // Shared dice go unsaid, as they did before there were others.
        let dice = if heading.dice == Dice::Shared {
            String::new()
        } else {
            format!(" with {} dice", heading.dice)
        };
        add("seed", format!("{}{dice}", heading.seed));
    }

    /// The first setting in which `other` differs, with its value and this one's.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut pairs = self.0.iter().zip(&other.0);
        match pairs.find(|(own, other)| own != other) {
            Some(((name, own), (_, other))) => {
                let alike = own.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
                Some(format!("{name} {}, not {}", around(other, alike), around(own, alike)))
            }
            None => (self.0.len() != other.0.len()).then(|| "other settings".to_owned()),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    /// Refuses the settings of a checkpoint, if they differ from these.
    pub fn check_stored(&self, stored: &Self) -> Result<()> {
        self.difference(stored).map_or(Ok(()), |difference| {
            Err(bad_input!("it has {difference}. Use its settings, or start anew"))
        })
    }

    /// Eight hexadecimal digits that tell these settings from others.
    pub fn fingerprint(&self) -> String {
        let mut hash = crc32fast::Hasher::new();
        self.0.iter().for_each(|(name, value)| hash.update(format!("{name}={value};").as_bytes()));
        format!("{:08x}", hash.finalize())
    }
}

/// Quoted so that the letter at `index` shows, however long the text.
fn around(text: &str, index: usize) -> String {
    const LEAD: usize = 80;
    match index.saturating_sub(LEAD) {
        0 => quote(text),
        skipped => quote(&format!("…{}", text.chars().skip(skipped).collect::<String>())),
    }
}

impl Study {
    /// Those that decide which games it plays, however many.
    pub(super) fn settings_of_games(&self) -> Settings {
        let mut settings = self.settings_with_shard();
        settings.0.retain(|(name, value)| !name.starts_with(GOAL) || value.starts_with(TEST));
        if self.shard.is_some() {
            self.cells.iter().for_each(|cell| settings.add("games", cell.max_games()));
        }
        settings
    }

    /// They tell its checkpoint from those of other jobs.
    pub fn settings_with_shard(&self) -> Settings {
        let mut settings = self.settings();
        self.shard.inspect(|shard| settings.add("shard", shard));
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
            cell.headings.iter().for_each(|heading| settings.add_table(heading, &place));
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
