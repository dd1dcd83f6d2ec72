//! A tuning history: win rates, step size and each parameter, by generation.

use super::{Figure, bare};
use crate::error::Result;
use crate::lab::sheet::column::PARAMETER;
use crate::lab::sheet::{ParsedRow, Unit, column};
use crate::report::chart::{Curves, Series};

pub fn figures(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let history = |label: &str, column: &str| -> Result<Series> {
        let point =
            |row: &ParsedRow| Ok((row.number(column::GENERATION)?, bare(row.number(column)?)));
        let mut points = rows.iter().map(point).collect::<Result<Vec<_>>>()?;
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Series { label: label.to_owned(), points })
    };
    let chart = |name: &str, unit, series| Curves {
        x: ("Generation".to_owned(), Unit::Count),
        y: (name.to_owned(), unit),
        par: None,
        series,
    };
    let rates = vec![
        history("mean of the candidates", column::MEAN_WIN_RATE)?,
        history("best candidate", column::BEST_WIN_RATE)?,
    ];
    let caption = "The best of many looks better than it is. Measure the result on a fresh seed.";
    let mut figures =
        vec![Figure::new("Tuning history", caption, chart("Win rate", Unit::Rate, rates))];
    if !rows[0].text(column::SIGMA).is_empty() {
        let steps = chart(column::SIGMA, Unit::Number, vec![history("", column::SIGMA)?]);
        figures.push(Figure::new("Step size", "How widely the search looks.", steps));
    }
    for column in rows[0].columns_from(PARAMETER) {
        let name = &column[PARAMETER.len()..];
        let values = chart(name, Unit::Number, vec![history("", column)?]);
        figures.push(Figure::new(format!("Parameter {name}"), "", values));
    }
    Ok(figures)
}
