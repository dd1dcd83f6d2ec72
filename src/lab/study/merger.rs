//! Adds up the shards of a study, and names any that do not belong.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Shard, Study};
use crate::error::{Result, bad_input, ensure};
use crate::lab::driver::State;
use crate::lab::signature;
use crate::store::Settings;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Merger {
    /// The first shard, with the tallies of all.
    pub sum: Option<Study>,
    /// For each shard, this has the name of its source.
    pub sources: BTreeMap<u64, String>,
}

impl Merger {
    pub fn add(&mut self, source: String, tallies: &str) -> Result<()> {
        let study = Study::from_text(tallies).map_err(|error| error.within(&source))?;
        let shard = study.shard.ok_or_else(|| bad_input!("{source} is not a shard"))?;
        if let Some(sum) = &self.sum
            && let Some(difference) =
                settings_of_all_shards(sum).difference(&settings_of_all_shards(&study))
        {
            let first = sum.shard.and_then(|first| self.sources.get(&first.number));
            let first = first.map_or("", |it| it);
            let remedy = if sum.is_before_0_3() == study.is_before_0_3() {
                ""
            } else {
                ". They are of two releases: play the newer shards again with the `defaults` of the earlier release"
            };
            return Err(bad_input!(
                "{source} belongs to another run than {first}: it has {difference}{remedy}"
            ));
        }
        if let Some(sum) = &self.sum {
            signature::check_same(&sum.signatures, &study.signatures).map_err(|error| {
                bad_input!("{source} does not belong with the shards before it: {error}. Play all shards with one version of the bot")
            })?;
        }
        ensure!(study.is_finished(), "{source}, shard {shard}, is partial: resume it first");
        if let Some(earlier) = self.sources.get(&shard.number) {
            return Err(bad_input!(
                "shard {shard} is repeated, in {earlier} and {source}: drop one"
            ));
        }
        self.sources.insert(shard.number, source);
        match &mut self.sum {
            Some(sum) => {
                sum.cells
                    .iter_mut()
                    .zip(&study.cells)
                    .for_each(|(sum, part)| sum.counts.merge(&part.counts));
                sum.complete_costs_from(&study);
                sum.defaults = sum.defaults.filter(|_| sum.defaults == study.defaults);
                if sum.signatures.is_empty() {
                    sum.signatures = study.signatures;
                }
            }
            None => self.sum = Some(study),
        }
        Ok(())
    }

    /// Of how many shards the study is, once one is known.
    pub fn count(&self) -> Option<u64> {
        Some(self.sum.as_ref()?.shard?.count)
    }

    pub fn whole(self) -> Result<Study> {
        check_none_is_missing(self.count().unwrap_or(0), &self.sources)?;
        let sum = self.sum.ok_or_else(|| bad_input!("name the shards' files"))?;
        Ok(Study { shard: None, records: [None; 2], ..sum })
    }
}

fn settings_of_all_shards(study: &Study) -> Settings {
    let mut settings = study.settings();
    settings.add("a shard count of", study.shard.map_or(0, |shard| shard.count));
    settings.add("board records", if study.counts_places() { "on" } else { "off" });
    settings.add("measures", if study.is_measured() { "on" } else { "off" });
    for cell in &study.cells {
        settings.add("games", cell.max_games());
        settings.add("rows by", if cell.by_seat { "seat" } else { "entrant" });
        settings.add("factors", format!("{:?}", cell.factors));
    }
    settings
}

fn check_none_is_missing(count: u64, found: &BTreeMap<u64, String>) -> Result<()> {
    const MAX_NAMED: usize = 50;
    let missing = (1..=count).filter(|number| !found.contains_key(number));
    let mut names: Vec<String> =
        missing.clone().take(MAX_NAMED).map(|number| Shard { number, count }.to_string()).collect();
    names.extend(missing.skip(MAX_NAMED).map(|_| "…".to_owned()).next());
    ensure!(
        names.is_empty(),
        "missing shards: {}. Play them, or add their files",
        names.join(", ")
    );
    Ok(())
}
