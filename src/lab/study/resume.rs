//! When stored tallies may stand for the first blocks of a study.

use super::{Form, Study, Until};
use crate::error::{Result, bad_input, ensure};
use crate::lab::signature;
use crate::store::Settings;

/// Release 0.1.0 stored some precisions with an error in their last digits.
const ROUNDING: f64 = 1e-9;
const FIXED: &str =
    "neither a shard nor the records of several cells can be extended: keep that, or start anew";

impl Study {
    /// With the counts of `stored`, if playing on from them gives what an unbroken run would.
    pub(super) fn continuing(&self, stored: Self) -> Result<Self> {
        self.fixed_settings().check_stored(&stored.fixed_settings())?;
        signature::check_same(&stored.signatures, &self.signatures)
            .map_err(|error| bad_input!("{error}. Restore it, or start anew"))?;
        let mut study = Self { records: stored.records, ..self.clone() };
        if stored.records != [None; 2] {
            study.record_columns = stored.record_columns;
        }
        if let (Form::League(own), Form::League(stored)) = (&mut study.form, &stored.form) {
            for (own, stored) in own.bots.iter_mut().zip(&stored.bots) {
                own.evaluations = stored.evaluations;
                own.cost = stored.cost;
            }
        }
        // More games would move a shard's bounds, or belong in the middle of the records.
        let is_fixed = self.shard.is_some() || (self.cells.len() > 1 && self.records != [None; 2]);
        for (cell, stored) in study.cells.iter_mut().zip(stored.cells) {
            let played = stored.blocks() * stored.headings[0].sides() as u64;
            ensure!(
                stored.blocks() <= cell.stop.max_blocks,
                "it has {played} games already: ask for at least that many, or start anew"
            );
            ensure!(
                !is_fixed || stored.stop.max_blocks == cell.stop.max_blocks,
                "it is for {} games, and {FIXED}",
                stored.max_games()
            );
            match (cell.stop.until, stored.stop.until) {
                (Until::Precision(wanted), Until::Precision(earlier))
                    if (wanted / earlier - 1.0).abs() > ROUNDING =>
                {
                    ensure!(!is_fixed, "it has a precision of {earlier}, and {FIXED}");
                    ensure!(
                        wanted < earlier,
                        "it has a precision of {earlier}, and {wanted} may have been reached earlier: keep it, or narrow it"
                    );
                }
                (Until::Test(wanted), Until::Test(earlier)) => {
                    ensure!(
                        wanted == earlier,
                        "its test has other hypotheses or error rates: use those, or start anew"
                    );
                }
                _ => {}
            }
            cell.counts = stored.counts;
            cell.costs = stored.costs;
        }
        Ok(study)
    }

    fn fixed_settings(&self) -> Settings {
        let mut settings = self.settings();
        settings.add("board records", if self.counts_places() { "on" } else { "off" });
        settings.add("measures", if self.is_measured() { "on" } else { "off" });
        settings.add("shard", self.shard.map_or("none".to_owned(), |shard| shard.to_string()));
        for (name, written) in ["game records", "decision records"].into_iter().zip(self.records) {
            settings.add(name, if written.is_some() { "on" } else { "off" });
        }

        settings
    }
}
