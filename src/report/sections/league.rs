//! A league: ratings and the crosstable, strongest first.

use tiny_sort::stable::sort_by;

use super::{Figure, grouped};
use crate::error::{Result, ensure};
use crate::report::chart::{Chart, HeatMap, Intervals, Mark, MarkGroup, Score};
use crate::report::summary::told_apart;
use crate::stats::SIGNIFICANCE;
use crate::store::sheet::{ParsedRow, Unit, column};

const MAX_BOTS: usize = 100;

/// Each strategy that has a rating, with its first row, strongest first. A mark's label has the
/// parameters that set namesakes apart.
pub fn ratings(rows: &[ParsedRow]) -> Result<Vec<(&ParsedRow, Mark)>> {
    let bots = grouped(rows, |row| row.text(column::STRATEGY));
    ensure!(bots.len() <= MAX_BOTS, "more than {MAX_BOTS} strategies: split the league");
    let specs = bots.iter().map(|(label, rows)| (*label, rows[0].text(column::SPEC)));
    let mut marks = Vec::new();
    for (label, rows) in bots.iter().filter(|(_, rows)| !rows[0].text(column::RATING).is_empty()) {
        let row = rows[0];
        let label = told_apart(label, row.text(column::SPEC), specs.clone());
        let estimate = row.estimate([column::RATING, column::RATING_LOW, column::RATING_HIGH])?;
        marks.push((row, Mark { label, series: 0, estimate, par: Some(0.0) }));
    }
    sort_by(&mut marks, |a, b| b.1.estimate.value.total_cmp(&a.1.estimate.value));
    Ok(marks)
}

pub fn figures(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let marks: Vec<Mark> = ratings(rows)?.into_iter().map(|(_, mark)| mark).collect();
    let mut figures = Vec::new();
    if !marks.is_empty() {
        let groups = vec![MarkGroup { title: String::new(), marks }];
        let caption = "Ratings with 95% intervals. The dashed line is 0.";
        let chart = Intervals { axis: "Elo", unit: Unit::Elo, groups };
        figures.push(Figure::new("Ratings", caption, Chart::Intervals(chart)));
    }
    figures.push(Figure::new("Crosstable", caption(rows), Chart::HeatMap(crosstable(rows)?)));
    Ok(figures)
}

pub fn caption(rows: &[ParsedRow]) -> &'static str {
    match rows[0].text(column::FIELD) {
        "" => {
            "The win rate of the row, in percent, in its games with the column. A star marks a difference between the two with p < 0.05 after Holm's correction."
        }
        _ => {
            "The win rate of the row against the field less that of the column, in points. A star marks p < 0.05 after Holm's correction."
        }
    }
}

pub fn crosstable(rows: &[ParsedRow]) -> Result<HeatMap> {
    let marks = ratings(rows)?;
    let named =
        rows.iter().flat_map(|row| [row.text(column::STRATEGY), row.text(column::OPPONENT)]);
    let bots =
        grouped(marks.iter().map(|(row, _)| row.text(column::STRATEGY)).chain(named), |&bot| bot);
    ensure!(bots.len() <= MAX_BOTS, "more than {MAX_BOTS} strategies: split the league");
    let labels: Vec<String> = bots.iter().map(|bot| bot.0.to_owned()).collect();
    let mut scores = vec![vec![None; labels.len()]; labels.len()];
    for row in rows {
        let place = |column| labels.iter().position(|label| label == row.text(column));
        if let (Some(bot), Some(opponent)) = (place(column::STRATEGY), place(column::OPPONENT)) {
            let rate =
                Some(row.number(column::WIN_RATE)?).filter(|_| row.text(column::FIELD).is_empty());
            let is_significant = row.optional(column::P_HOLM)?.is_some_and(|p| p < SIGNIFICANCE)
                && !row.text(column::DECIDED).eq_ignore_ascii_case("false");
            if scores[bot][opponent]
                .replace(Score { rate, lead: row.number(column::DIFFERENCE)?, is_significant })
                .is_some()
            {
                return Err(row
                    .fault(column::OPPONENT, "meets this strategy twice. Keep one league a file"));
            }
        }
    }
    Ok(HeatMap { labels, scores })
}
