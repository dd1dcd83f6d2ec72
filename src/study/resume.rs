//! When stored tallies may stand for the first blocks of a study.

use super::{Checkpoint, Fate, Ledger, Settings, Stop};
use crate::error::{Result, ensure};

impl Ledger {
    /// With the counts of `stored`, if playing on from them gives what an unbroken run would.
    pub(super) fn continuing(&self, stored: Self) -> Result<Self> {
        Checkpoint::check(&self.fixed_settings(), &stored.fixed_settings())?;
        let mut ledger = Self { records: stored.records, ..self.clone() };
        for (cell, stored) in ledger.cells.iter_mut().zip(stored.cells) {
            let played = stored.blocks() * stored.headings[0].sides() as u64;
            ensure!(
                stored.blocks() <= cell.goal.most_blocks,
                "it has {played} games already: ask for at least that many, or start anew without --resume"
            );
            if let (Stop::Precision(wanted), Stop::Precision(earlier)) =
                (cell.goal.stop, stored.goal.stop)
            {
                ensure!(
                    wanted <= earlier,
                    "it has a precision of {earlier}, and {wanted} may have been reached earlier: keep it, or narrow it"
                );
            }
            cell.count = stored.count;
        }
        Ok(ledger)
    }

    /// Of a stored ledger, when this one starts in its place.
    pub fn fate_of(&self, text: &str) -> Result<Fate> {
        let stored = Self::from_text(text)?;
        let is_longer = self.planned_games().is_some_and(|games| stored.games() > games);
        Ok(match stored.is_finished() {
            _ if stored.games() == 0 => Fate::Replace,
            true if !(is_longer && stored.settings() == self.settings()) => Fate::KeepMeanwhile,
            _ => Fate::Keep,
        })
    }

    fn fixed_settings(&self) -> Settings {
        let mut settings = self.settings();
        settings.add("shard", self.shard.map_or("none".to_owned(), |shard| shard.to_string()));
        for (name, mark) in ["--game-records", "--decision-records"].into_iter().zip(self.records) {
            settings.add(name, if mark.is_some() { "on" } else { "off" });
        }
        // More games would move a shard's bounds, or belong in the middle of the records.
        if self.shard.is_some() || (self.cells.len() > 1 && self.records != [None; 2]) {
            for cell in &self.cells {
                settings.add("games", cell.most_games());
                settings.add("as its goal", format!("{:?}", cell.goal.stop));
            }
        }
        settings
    }
}
