//! Decides what a report shows of each kind of file.

mod experiment;
mod games;
mod league;
mod numbers;
mod run;
mod tuning;

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use super::chart::{Captioned, Chart};
use crate::error::Result;
use crate::lab::sheet::{FileKind, ParsedRow, Reader, place};
use crate::stats::Estimate;
use crate::system::Work;
pub(super) use numbers::Numbers;

/// The part of a page that one file fills.
pub(super) struct Section {
    pub kind: FileKind,
    pub file: String,
    pub figures: Vec<Figure>,
    pub table: Numbers,
}

pub(super) struct Figure {
    pub title: String,
    pub caption: &'static str,
    pub chart: Box<dyn Chart>,
}

impl Figure {
    fn new(title: impl Into<String>, caption: &'static str, chart: impl Chart + 'static) -> Self {
        Self { title: title.into(), caption, chart: Box::new(chart) }
    }
}

impl Section {
    pub fn read(path: &Path, work: &Work) -> Result<Self> {
        let rows = Reader::open(path, work)?;
        let kind = rows.kind();
        let whole = |rows: Reader, figures: fn(&[ParsedRow]) -> Result<Vec<Figure>>| {
            let rows = rows.all()?;
            Ok((figures(&rows)?, Numbers::of(&rows)?))
        };
        let content = match kind {
            FileKind::Run => whole(rows, run::figures),
            FileKind::Experiment => whole(rows, experiment::figures),
            FileKind::League => whole(rows, league::figures),
            FileKind::Tuning => whole(rows, tuning::figures),
            FileKind::Games => games::summarise(rows),
        };
        let (mut figures, table) = content.map_err(|error| error.within(place(path)))?;
        // A chart's own file must say it too.
        for (caveat, text) in
            [(Numbers::PARTIAL, "Partial result"), (Numbers::SHARD, "One shard alone")]
        {
            if table.warnings.contains(&caveat) {
                figures = figures
                    .into_iter()
                    .map(|it| Figure { chart: Box::new(Captioned(it.chart, text)), ..it })
                    .collect();
            }
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { kind, file, figures, table })
    }
}

/// Gathers items with the same key, in the order in which the keys first appear.
fn grouped<T, K: Clone + Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut places = HashMap::new();
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for item in items {
        let place = *places.entry(key_of(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}

/// A value that is drawn with no interval.
fn bare(value: f64) -> Estimate {
    Estimate { value, low: value, high: value }
}
