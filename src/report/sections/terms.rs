//! A tuning's parameters: what each is worth, and its curve around the tuned value.

use tiny_sort::stable::sort_by;

use super::{Figure, grouped};
use crate::error::Result;
use crate::report::chart::{Chart, Intervals, Mark, MarkGroup, Multiples, Series};
use crate::stats::Estimate;
use crate::store::sheet::{ParsedRow, Unit, column};

/// Each parameter's curve, with the win rate that is lost at zero. The most valuable come first.
pub fn terms(rows: &[ParsedRow]) -> Result<Vec<(Series, Option<Estimate>)>> {
    let mut terms = Vec::new();
    for (key, rows) in grouped(rows, |row| row.text(column::PARAMETER_NAME)) {
        let point = |row: &&ParsedRow| {
            Ok((
                row.number(column::VALUE)?,
                row.estimate([
                    column::DIFFERENCE,
                    column::DIFFERENCE_LOW,
                    column::DIFFERENCE_HIGH,
                ])?,
            ))
        };
        let mut points = rows.iter().map(point).collect::<Result<Vec<_>>>()?;
        sort_by(&mut points, |a, b| a.0.total_cmp(&b.0));
        let worth =
            points.iter().find(|(value, _)| *value == 0.0).map(|(_, change)| change.negated());
        terms.push((Series { label: key.to_owned(), points }, worth));
    }
    let worth = |term: &(Series, Option<Estimate>)| term.1.map_or(f64::MIN, |worth| worth.value);
    sort_by(&mut terms, |a, b| worth(b).total_cmp(&worth(a)));
    Ok(terms)
}

pub fn figures(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let terms = terms(rows)?;
    let mark = |(curve, worth): &(Series, Option<Estimate>)| {
        Some(Mark { label: curve.label.clone(), series: 0, estimate: (*worth)?, par: Some(0.0) })
    };
    let marks: Vec<Mark> = terms.iter().filter_map(mark).collect();
    let caption = "The change in the win rate, in points, when one parameter leaves its tuned value (the large mark), with 95% intervals. Each panel has its own scale.";
    let panels = terms.into_iter().map(|(curve, _)| curve).collect();
    let mut figures = vec![Figure::new(
        "Around the tuned values",
        caption,
        Chart::Multiples(Multiples::new(panels, Unit::Number, Unit::Gap)),
    )];
    if !marks.is_empty() {
        let chart = Intervals {
            axis: "Points lost at zero",
            unit: Unit::Gap,
            groups: vec![MarkGroup { title: String::new(), marks }],
        };
        figures.push(Figure::new(
            "What each parameter is worth",
            "The win rate that is lost when it alone is zero, with 95% intervals.",
            Chart::Intervals(chart),
        ));
    }
    Ok(figures)
}
