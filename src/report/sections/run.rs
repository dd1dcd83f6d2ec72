//! A run: win rates, by entrant or by entrant and arm.

use tiny_sort::stable::sort_by_key;

use super::{Figure, grouped, measures};
use crate::error::Result;
use crate::report::chart::{Chart, Intervals, Mark, MarkGroup};
use crate::store::sheet::{ParsedRow, Unit, column};

pub const ESTIMATE: [&str; 3] = [column::WIN_RATE, column::CI_LOW, column::CI_HIGH];
pub const CAPTION: &str = "Win rates with 95% intervals. The dashed line is par, an equal share.";

pub fn figures(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let mut figures = vec![rates(rows)?];
    if measures::are_in(rows) {
        figures.push(measures::figure(vec![(String::new(), String::new(), &rows[0])])?);
    }
    Ok(figures)
}

fn rates(rows: &[ParsedRow]) -> Result<Figure> {
    if rows.iter().all(|row| row.text(column::ARM).is_empty()) {
        let group = win_rates(String::new(), rows, entrant)?;
        return Ok(win_rate_figure("Win rates", vec![group]));
    }
    let by_arm = |(strategy, mut rows): (&str, Vec<&ParsedRow>)| {
        sort_by_key(&mut rows, |row| row.text(column::ARM));
        win_rates(strategy.to_owned(), rows, |row| format!("arm {}", row.text(column::ARM)))
    };
    let groups = grouped(rows, |row| row.text(column::STRATEGY)).into_iter().map(by_arm);
    Ok(win_rate_figure("Seat effects", groups.collect::<Result<_>>()?))
}

/// The entrant of a row, with its arm if it has one.
pub fn entrant(row: &ParsedRow) -> String {
    match row.text(column::ARM) {
        "" => row.text(column::STRATEGY).to_owned(),
        arm => format!("{}, arm {arm}", row.text(column::STRATEGY)),
    }
}

pub fn win_rates<'a>(
    title: String,
    rows: impl IntoIterator<Item = &'a ParsedRow>,
    label: fn(&ParsedRow) -> String,
) -> Result<MarkGroup> {
    let mark = |row: &ParsedRow| {
        let estimate = row.estimate(ESTIMATE)?;
        let par = row.optional(column::FAIR_SHARE)?;
        Ok(Mark { label: label(row), series: 0, estimate, par })
    };
    Ok(MarkGroup { title, marks: rows.into_iter().map(mark).collect::<Result<_>>()? })
}

pub fn win_rate_figure(title: &str, mut groups: Vec<MarkGroup>) -> Figure {
    colour_by_label(&mut groups);
    Figure::new(
        title,
        CAPTION,
        Chart::Intervals(Intervals { axis: "Win rate", unit: Unit::Rate, groups }),
    )
}

/// A label keeps its colour and shape from group to group.
pub fn colour_by_label(groups: &mut [MarkGroup]) {
    let marks = groups.iter_mut().flat_map(|group| &mut group.marks);
    for (series, (_, marks)) in grouped(marks, |mark| mark.label.clone()).into_iter().enumerate() {
        marks.into_iter().for_each(|mark| mark.series = series);
    }
}
