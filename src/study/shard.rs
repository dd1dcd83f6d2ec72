//! Cuts a study into shares for separate machines, and joins their tallies.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Ledger, Settings};
use crate::error::{Error, Result, bad_input, ensure, quote};

/// The column of a shard's file whose first cell holds its ledger.
pub(crate) const TALLIES_COLUMN: &str = "tallies";
const MOST_SHARDS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    /// The shard's part of a cell's blocks. With no shard, all of them.
    pub(super) fn share(shard: Option<Self>, blocks: u64) -> Range<u64> {
        let Self { number, count } = shard.unwrap_or(Self { number: 1, count: 1 });
        blocks * (number - 1) / count..blocks * number / count
    }

    pub(super) fn is_sound(self) -> bool {
        (1..=self.count).contains(&self.number) && self.count <= MOST_SHARDS
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        read().filter(|shard| shard.is_sound()).ok_or_else(|| {
            bad_input!(
                "{} is no shard: write `2/8` for the second of 8. They count from 1, up to {MOST_SHARDS}",
                quote(text)
            )
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

/// The ledger of the whole study, from those of all its shards, each with the name of its source.
pub(crate) fn merge(shards: impl IntoIterator<Item = Result<(String, Ledger)>>) -> Result<Ledger> {
    let mut whole: Option<(String, Settings, Ledger)> = None;
    let mut sources = BTreeMap::new();
    for shard in shards {
        let (source, ledger) = shard?;
        let shard = ledger.shard.ok_or_else(|| bad_input!("{source} is not a shard"))?;
        let settings = settings_of_all_shards(&ledger, shard);
        if let Some((first, expected, _)) = &whole
            && let Some(difference) = expected.difference(&settings)
        {
            return Err(bad_input!(
                "{source} belongs to another run than {first}: it has {difference}"
            ));
        }
        ensure!(
            ledger.is_finished(),
            "{source}, shard {shard}, is partial: finish it with --resume"
        );
        if let Some(earlier) = sources.insert(shard.number, source.clone()) {
            return Err(bad_input!(
                "shard {shard} is repeated, in {earlier} and {source}: drop one"
            ));
        }
        match &mut whole {
            Some((_, _, whole)) => {
                let cells = whole.cells.iter_mut().zip(&ledger.cells);
                cells.for_each(|(sum, part)| sum.count.merge(&part.count));
            }
            None => whole = Some((source, settings, ledger)),
        }
    }
    let (_, _, whole) = whole.ok_or_else(|| bad_input!("name the shards' files"))?;
    check_none_is_missing(whole.shard.map_or(0, |shard| shard.count), &sources)?;
    Ok(Ledger { shard: None, records: [None; 2], ..whole })
}

fn settings_of_all_shards(ledger: &Ledger, shard: Shard) -> Settings {
    let mut settings = ledger.settings();
    settings.add("a shard count of", shard.count);
    for cell in &ledger.cells {
        settings.add("games", cell.most_games());
        settings.add("rows by", if cell.by_seat { "seat" } else { "entrant" });
        settings.add("factors", format!("{:?}", cell.factors));
    }
    settings
}

fn check_none_is_missing(count: u64, found: &BTreeMap<u64, String>) -> Result<()> {
    const MOST_NAMED: usize = 50;
    let missing = (1..=count).filter(|number| !found.contains_key(number));
    let mut names: Vec<String> = missing
        .clone()
        .take(MOST_NAMED)
        .map(|number| Shard { number, count }.to_string())
        .collect();
    names.extend(missing.skip(MOST_NAMED).map(|_| "…".to_owned()).next());
    ensure!(
        names.is_empty(),
        "missing shards: {}. Play them, or add their files",
        names.join(", ")
    );
    Ok(())
}
