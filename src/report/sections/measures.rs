//! The measures of the games, side by side with their length.

use super::{Figure, grouped};
use crate::error::Result;
use crate::report::chart::{Chart, RowGroup, SideBySide};
use crate::stats::Estimate;
use crate::store::sheet::column::{MEASURE_NAMES, MEASURES};
use crate::store::sheet::{ParsedRow, Unit, column};

const CAPTION: &str = "Each mark has its 95% interval, and each column has its own scale. A dead roll has only a pass. \
    Choices are the moves of a roll that has several. A comeback is a win by a side that did not lead at halfway.";

/// Whether any of the rows has measures.
pub fn are_in(rows: &[ParsedRow]) -> bool {
    rows.iter().any(|row| MEASURES.iter().any(|[value, ..]| !row.text(value).is_empty()))
}

/// Each table has the title of its group, a label, and any one of its rows.
pub fn figure(tables: Vec<(String, String, &ParsedRow)>) -> Result<Figure> {
    let mut groups = Vec::new();
    for (title, tables) in grouped(tables, |(title, ..)| title.clone()) {
        let row = |(_, label, row): (String, String, _)| Ok((label, values(row)?));
        groups.push(RowGroup { title, rows: tables.into_iter().map(row).collect::<Result<_>>()? });
    }
    let mut columns = vec![("game length", Unit::Mean)];
    columns.extend(MEASURE_NAMES.into_iter().zip(MEASURES.map(|[value, ..]| Unit::of(value))));
    Ok(Figure::new("Measures", CAPTION, Chart::SideBySide(SideBySide { columns, groups })))
}

fn values(row: &ParsedRow) -> Result<Vec<Option<Estimate>>> {
    let rolls = row.optional(column::MEAN_ROLLS)?;
    let mut values = vec![rolls.map(Estimate::exact)];
    for names in MEASURES {
        let is_there = !row.text(names[0]).is_empty();
        values.push(is_there.then(|| row.estimate(names)).transpose()?);
    }
    Ok(values)
}
