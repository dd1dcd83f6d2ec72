//! A tuning history: win rates or losses, step size and each parameter, by generation.

use tiny_sort::stable::sort_by;

use super::Figure;
use crate::error::Result;
use crate::report::chart::{Chart, Curves, Multiples, Series};
use crate::stats::Estimate;
use crate::store::sheet::column::PARAMETER;
use crate::store::sheet::{ParsedRow, Unit, column};

pub fn figures(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let history = |label: &str, column: &str| -> Result<Series> {
        let point = |row: &ParsedRow| {
            Ok((row.number(column::GENERATION)?, Estimate::exact(row.number(column)?)))
        };
        let mut points = rows.iter().map(point).collect::<Result<Vec<_>>>()?;
        sort_by(&mut points, |a, b| a.0.total_cmp(&b.0));
        Ok(Series { label: label.to_owned(), points })
    };
    let chart = |name: &str, unit, series| {
        Chart::Curves(Curves {
            x: ("Generation".to_owned(), Unit::Count),
            y: (name.to_owned(), unit),
            par: None,
            series,
        })
    };
    let (series, name, unit, caption) = match rows[0].text(column::MEAN_WIN_RATE) {
        "" => (
            vec![history("mean", column::MEAN_LOSS)?, history("best", column::BEST_LOSS)?],
            "Loss per decision, in millionths",
            Unit::Loss,
            "The mean and the best of the candidates or, in a fit by slope, the loss of a move drawn by its score and of the best-scored one.",
        ),
        _ => (
            vec![
                history("mean of the candidates", column::MEAN_WIN_RATE)?,
                history("best candidate", column::BEST_WIN_RATE)?,
            ],
            "Win rate",
            Unit::Rate,
            "The best of many looks better than it is. Measure the result on a fresh seed.",
        ),
    };
    let mut figures = vec![Figure::new("Tuning history", caption, chart(name, unit, series))];
    if !rows[0].text(column::SIGMA).is_empty() {
        let steps = chart(column::SIGMA, Unit::Number, vec![history("", column::SIGMA)?]);
        figures.push(Figure::new("Step size", "How widely the search looks.", steps));
    }
    let panels = rows[0]
        .columns_from(PARAMETER)
        .into_iter()
        .map(|column| history(&column[PARAMETER.len()..], column));
    let panels: Vec<_> = panels.collect::<Result<_>>()?;
    if !panels.is_empty() {
        let chart = Chart::Multiples(Multiples::new(panels, Unit::Count, Unit::Number));
        figures.push(Figure::new("Parameters", "The centre of the search, by generation.", chart));
    }
    Ok(figures)
}
