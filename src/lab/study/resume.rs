//! When stored tallies may stand for the first blocks of a study.

use super::{Form, Settings, Study, Until};
use crate::error::{Result, ensure};
use crate::lab::files::Retention;

/// Release 0.1.0 stored some precisions with an error in their last digits.
const ROUNDING: f64 = 1e-9;

impl Study {
    /// With the counts of `stored`, if playing on from them gives what an unbroken run would.
    pub(super) fn continuing(&self, stored: Self) -> Result<Self> {
        self.fixed_settings().check_stored(&stored.fixed_settings())?;
        let mut study = Self { records: stored.records, ..self.clone() };
        if let (Form::League(own), Form::League(stored)) = (&mut study.form, &stored.form) {
            own.bots
                .iter_mut()
                .zip(&stored.bots)
                .for_each(|(own, it)| own.evaluations = it.evaluations);
        }
        for (cell, stored) in study.cells.iter_mut().zip(stored.cells) {
            let played = stored.blocks() * stored.headings[0].sides() as u64;
            ensure!(
                stored.blocks() <= cell.stop.max_blocks,
                "it has {played} games already: ask for at least that many, or start anew"
            );
            if let (Until::Precision(wanted), Until::Precision(earlier)) =
                (cell.stop.until, stored.stop.until)
            {
                ensure!(
                    wanted <= earlier * (1.0 + ROUNDING),
                    "it has a precision of {earlier}, and {wanted} may have been reached earlier: keep it, or narrow it"
                );
            }
            cell.counts = stored.counts;
        }
        Ok(study)
    }

    /// Of a stored ledger, when this one starts in its place.
    pub fn retention_of(&self, text: &str) -> Result<Retention> {
        let stored = Self::from_text(text)?;
        let is_longer = self.planned_games().is_some_and(|games| stored.games() > games);
        Ok(match stored.is_finished() {
            _ if stored.games() == 0 => Retention::Replace,
            true if !(is_longer && stored.settings() == self.settings()) => {
                Retention::KeepMeanwhile
            }
            _ => Retention::Keep,
        })
    }

    fn fixed_settings(&self) -> Settings {
        let mut settings = self.settings();
        settings.add("shard", self.shard.map_or("none".to_owned(), |shard| shard.to_string()));
        for (name, written) in ["game records", "decision records"].into_iter().zip(self.records) {
            settings.add(name, if written.is_some() { "on" } else { "off" });
        }
        // More games would move a shard's bounds, or belong in the middle of the records.
        if self.shard.is_some() || (self.cells.len() > 1 && self.records != [None; 2]) {
            for cell in &self.cells {
                settings.add("games", cell.max_games());
                if let Until::Precision(margin) = cell.stop.until {
                    settings.add("a precision of", margin as f32);
                }
            }
        }
        settings
    }
}
