//! A discovery: the loss against the number of terms, and a board for each of the first terms.

use tiny_sort::stable::sort_by;

use super::{Figure, Gallery, Picture, loss};
use crate::error::Result;
use crate::report::chart::{Chart, Curves, Series};
use crate::stats::Estimate;
use crate::store::sheet::{ParsedRow, Unit, column};

const MAX_DRAWN_TERMS: usize = 8;

/// Each row with its number of terms, the fewest first.
fn by_size(rows: &[ParsedRow]) -> Result<Vec<(f64, &ParsedRow)>> {
    let sized = rows.iter().map(|row| Ok((row.number(column::TERMS)?, row)));
    let mut sized = sized.collect::<Result<Vec<_>>>()?;
    sort_by(&mut sized, |a, b| a.0.total_cmp(&b.0));
    if let Some(pair) = sized.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let reason = "comes twice. Keep each discovery in a file of its own";
        return Err(pair[1].1.fault(column::TERMS, reason));
    }
    Ok(sized)
}

pub fn figures(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let start = rows[0].optional(column::START_LOSS)?;
    let mut points = Vec::from_iter(start.map(|loss| (0.0, Estimate::exact(loss))));
    for (size, row) in by_size(rows)? {
        points.push((size, Estimate::exact(row.number(column::LOSS)?)));
    }
    let chart = Curves {
        x: (if start.is_some() { "Terms added" } else { "Terms" }.to_owned(), Unit::Count),
        y: ("Loss per decision, in millionths".to_owned(), Unit::Loss),
        par: Some(0.0),
        series: vec![Series { label: String::new(), points }],
    };
    let caption = "What the formula's first terms give away, on decisions that were not fitted.";
    Ok(vec![Figure::new("Loss by the number of terms", caption, Chart::Curves(chart))])
}

pub fn boards(rows: &[ParsedRow]) -> Result<Gallery> {
    let mut pictures = Vec::new();
    let first = by_size(rows)?.into_iter().take(MAX_DRAWN_TERMS);
    for (size, row) in first.filter(|(_, row)| !row.text(column::POSITION).is_empty()) {
        let (caption, svg) = loss::board(row, 0, "without this term would play")?;
        let weight = row.shown(column::WEIGHT)?;
        let meaning = row.text(column::MEANING);
        let title = format!("{size}. {}: {weight} for {meaning}", row.text(column::TERM));
        pictures.push(Picture { title, caption, svg });
    }
    let about = "The formula plays the solid arrow. Without the term it would play the hollow one.";
    Ok(Gallery { title: "Where the first terms change the move", about, pictures })
}
