//! The measures of the games, side by side.

use super::{Figure, grouped};
use crate::error::Result;
use crate::report::chart::{Chart, RowGroup, SideBySide};
use crate::stats::Estimate;
use crate::store::sheet::column::{MEASURE_NAMES, MEASURES};
use crate::store::sheet::{ParsedRow, Unit};

const CAPTION: &str = "Each mark has its 95% interval, and each column has its own scale. A dead roll has only a pass. \
    Choices are the moves of a roll that has several. A comeback is a win by a side that did not lead at halfway.";

/// Whether any of the rows has measures.
pub fn are_in(rows: &[ParsedRow]) -> bool {
    rows.iter().any(|row| MEASURES.iter().any(|[_, low, _]| !row.text(low).is_empty()))
}

/// Each table has the title of its group, a label, and any one of its rows.
pub fn figure(tables: Vec<(String, String, &ParsedRow)>) -> Result<Figure> {
    let mut groups = Vec::new();
    for (title, tables) in grouped(tables, |(title, ..)| title.clone()) {
        let row = |(_, label, row): (String, String, _)| Ok((label, values(row)?));
        groups.push(RowGroup { title, rows: tables.into_iter().map(row).collect::<Result<_>>()? });
    }
    let units = MEASURES.map(|[value, ..]| Unit::of(value));
    let columns = MEASURE_NAMES.into_iter().zip(units).collect();
    Ok(Figure::new("Measures", CAPTION, Chart::SideBySide(SideBySide { columns, groups })))
}

fn values(row: &ParsedRow) -> Result<Vec<Option<Estimate>>> {
    let value = |names: [&str; 3]| {
        let has_interval = !row.text(names[1]).is_empty();
        has_interval.then(|| row.estimate(names)).transpose()
    };
    MEASURES.into_iter().map(value).collect()
}
