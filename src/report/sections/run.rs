//! A run: win rates, by entrant or by entrant and arm.

use super::{Figure, grouped};
use crate::error::Result;
use crate::report::chart::{Group, Intervals, Mark};
use crate::report::read::{Row, Unit};

pub const WIN_RATE: [&str; 3] = ["win_rate", "ci_low", "ci_high"];
pub const CAPTION: &str = "Win rates with 95% intervals. The dashed line is par, an equal share.";

pub fn figures(rows: &[Row]) -> Result<Vec<Figure>> {
    if rows.iter().all(|row| row.text("arm").is_empty()) {
        let group = win_rates(String::new(), rows, entrant)?;
        return Ok(vec![win_rate_figure("Win rates", vec![group])]);
    }
    let by_arm = |(strategy, mut rows): (&str, Vec<&Row>)| {
        rows.sort_by_key(|row| row.text("arm"));
        win_rates(strategy.to_owned(), rows, |row| format!("arm {}", row.text("arm")))
    };
    let groups = grouped(rows, |row| row.text("strategy")).into_iter().map(by_arm);
    Ok(vec![win_rate_figure("Seat effects", groups.collect::<Result<_>>()?)])
}

/// The entrant of a row, with its arm if it has one.
pub fn entrant(row: &Row) -> String {
    match row.text("arm") {
        "" => row.text("strategy").to_owned(),
        arm => format!("{}, arm {arm}", row.text("strategy")),
    }
}

pub fn win_rates<'a>(
    title: String,
    rows: impl IntoIterator<Item = &'a Row>,
    label: fn(&Row) -> String,
) -> Result<Group> {
    let mark = |row: &Row| {
        let (estimate, par) = (row.estimate(WIN_RATE)?, row.optional("fair_share")?);
        Ok(Mark { label: label(row), series: 0, estimate, par })
    };
    Ok(Group { title, marks: rows.into_iter().map(mark).collect::<Result<_>>()? })
}

/// A label keeps its colour and shape from group to group.
pub fn win_rate_figure(title: &str, mut groups: Vec<Group>) -> Figure {
    let marks = groups.iter_mut().flat_map(|group| &mut group.marks);
    for (series, (_, marks)) in grouped(marks, |mark| mark.label.clone()).into_iter().enumerate() {
        marks.into_iter().for_each(|mark| mark.series = series);
    }
    Figure::new(title, CAPTION, Intervals { axis: "Win rate", unit: Unit::Rate, groups })
}
