//! Decides what a report shows of each kind of file.

mod experiment;
mod games;
mod league;
mod run;
mod table;
mod tuning;

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use super::chart::Chart;
use super::read::{Kind, Row, Rows, place};
use crate::error::Result;
use crate::stats::Estimate;
pub(super) use table::Table;

/// The part of a page that one file fills.
pub(super) struct Section {
    pub kind: Kind,
    pub file: String,
    pub figures: Vec<Figure>,
    pub table: Table,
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
    pub fn read(path: &Path) -> Result<Self> {
        let rows = Rows::open(path)?;
        let kind = rows.kind();
        let whole = |rows: Rows, figures: fn(&[Row]) -> Result<Vec<Figure>>| {
            let rows = rows.all()?;
            Ok((figures(&rows)?, Table::of(&rows)?))
        };
        let content = match kind {
            Kind::Run => whole(rows, run::figures),
            Kind::Experiment => whole(rows, experiment::figures),
            Kind::League => whole(rows, league::figures),
            Kind::Tuning => whole(rows, tuning::figures),
            Kind::Games => games::summarise(rows),
        };
        let (figures, table) = content.map_err(|error| error.within(place(path)))?;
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
