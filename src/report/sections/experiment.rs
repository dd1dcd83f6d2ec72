//! An experiment: a curve for each numeric factor, then win rates and game lengths by cell.

use tiny_sort::stable::sort_by;

use super::run::{CAPTION, ESTIMATE, entrant, win_rate_figure, win_rates};
use super::{Figure, grouped, measures, specs};
use crate::error::Result;
use crate::report::chart::{Chart, Curves, Intervals, MAX_SERIES, Mark, MarkGroup, Series};
use crate::stats::Estimate;
use crate::store::sheet::column::FACTOR;
use crate::store::sheet::{ParsedRow, Unit, column};

/// Its levels need no name before them.
const NAME: &str = "vary_name";

/// One factor gets no more charts than this.
const MAX_CURVE_CHARTS: usize = 20;

/// The rows of one cell: at least one.
type Cell<'a> = Vec<&'a ParsedRow>;
/// The levels of the other factors and an entrant's place, with the rows that share them.
type Line<'a> = ((Vec<String>, usize), Vec<(usize, &'a ParsedRow)>);

pub fn figures(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let factors = rows[0].columns_from(FACTOR);
    let cells: Vec<Cell> =
        grouped(rows, |row| row.text(column::CELL)).into_iter().map(|it| it.1).collect();
    let mut figures = Vec::new();
    for &factor in &factors {
        // A factor of one grid is empty in the others.
        let cells: Vec<Cell> =
            cells.iter().filter(|cell| !cell[0].text(factor).is_empty()).cloned().collect();
        if cells.iter().flatten().all(|row| row.level(factor).is_some()) {
            figures.extend(curves(&cells, factor, &factors)?);
        }
    }
    let factors = slowest_first(&cells, factors);
    let mut rates = Vec::new();
    let mut lengths = Vec::new();
    let mut tables = Vec::new();
    for cell in &cells {
        let mut levels = levels(cell[0], &factors);
        let label = levels.pop().unwrap_or_else(|| format!("cell {}", cell[0].text(column::CELL)));
        let title = levels.join(", ");
        tables.push((title.clone(), label.clone(), cell[0]));
        if let Some(rolls) = cell[0].optional(column::MEAN_ROLLS)? {
            let estimate = Estimate::exact((10.0 * rolls).round() / 10.0);
            lengths.push((
                title.clone(),
                Mark { label: label.clone(), series: 0, estimate, par: None },
            ));
        }
        let marks = win_rates(String::new(), subjects(cell), entrant)?.marks;
        match <[Mark; 1]>::try_from(marks) {
            Ok([mark]) => rates.push((title, Mark { label, ..mark })),
            Err(marks) => {
                let title = [levels, vec![label]].concat().join(", ");
                rates.extend(marks.into_iter().map(|mark| (title.clone(), mark)));
            }
        }
    }
    let mut by_cell = win_rate_figure("Win rates by cell", groups(rates));
    by_cell.caption = "Win rates with 95% intervals; where a cell has one row, it is the first \
                       entrant's. The dashed line is par, an equal share."
        .to_owned();
    figures.push(by_cell);
    if measures::are_in(rows) {
        figures.push(measures::figure(tables)?);
    } else if !lengths.is_empty() {
        let chart =
            Intervals { axis: "Rolls per game", unit: Unit::Number, groups: groups(lengths) };
        figures.push(Figure::new(
            "Game length by cell",
            "Means, of all players together.",
            Chart::Intervals(chart),
        ));
    }
    Ok(figures)
}

fn groups(marks: Vec<(String, Mark)>) -> Vec<MarkGroup> {
    // Or rows with no title would seem to belong to the group above them.
    let untitled = if marks.iter().all(|(title, _)| title.is_empty()) { "" } else { "other cells" };
    let group = |(title, marks): (String, Vec<(String, Mark)>)| MarkGroup {
        title: if title.is_empty() { untitled.to_owned() } else { title },
        marks: marks.into_iter().map(|(_, mark)| mark).collect(),
    };
    grouped(marks, |(title, _)| title.clone()).into_iter().map(group).collect()
}

/// Sorts them by how often they change from cell to cell: the slow ones make titles, and the fastest a label.
fn slowest_first<'a>(cells: &[Cell], mut factors: Vec<&'a str>) -> Vec<&'a str> {
    factors.sort_by_cached_key(|&factor| {
        let levels = cells.windows(2).map(|pair| [0, 1].map(|cell| pair[cell][0].text(factor)));
        let changes: Vec<bool> =
            levels.filter(|pair| !pair.contains(&"")).map(|[a, b]| a != b).collect();
        let per_mille =
            1000 * changes.iter().filter(|&&changes| changes).count() / changes.len().max(1);
        (factor != NAME, per_mille)
    });
    factors
}

/// The rows that say something new: not a bot's copies, nor a lone opponent, who mirrors the first.
fn subjects<'a>(cell: &Cell<'a>) -> Vec<&'a ParsedRow> {
    let identity = |row: &&ParsedRow| {
        row.text(if row.text(column::SPEC).is_empty() { column::STRATEGY } else { column::SPEC })
            .to_owned()
    };
    let mut bots = grouped(cell.iter().copied(), identity);
    if bots.len() == 2 {
        bots.truncate(1);
    }
    let first_copy = |(_, rows): (String, Vec<&'a ParsedRow>)| {
        let label = rows[0].text(column::STRATEGY);
        rows.into_iter().filter(move |row| row.text(column::STRATEGY) == label)
    };
    bots.into_iter().flat_map(first_copy).collect()
}

/// The row's level of each factor, such as `budget = 64`.
pub fn levels(row: &ParsedRow, factors: &[&str]) -> Vec<String> {
    let level = |&factor: &&str| {
        let level = row.shown(factor).ok().filter(|level| !level.is_empty())?;
        Some(if factor == NAME { level } else { format!("{} = {level}", &factor[FACTOR.len()..]) })
    };
    factors.iter().filter_map(level).collect()
}

/// Win rate against one factor, with a line for each entrant and each level of the other factors.
fn curves(cells: &[Cell], factor: &str, factors: &[&str]) -> Result<Vec<Figure>> {
    let others: Vec<&str> = factors.iter().copied().filter(|&other| other != factor).collect();
    // An entrant is known by its place in the cell, since its label may change with the factor.
    let placed = cells.iter().flat_map(|cell| cell.iter().copied().enumerate());
    let mut lines = grouped(placed, |&(place, row)| (levels(row, &others), place));
    lines.retain(|(_, rows)| rows.len() > 1);
    let changes = |rows: &[(usize, &ParsedRow)], column| {
        rows.iter().any(|(_, row)| row.text(column) != rows[0].1.text(column))
    };
    // Where the factor is a bot's parameter, the lines of its opponents would only mirror it.
    let is_varied = |(_, rows): &Line| {
        let spec = |row: &ParsedRow| specs::at_any_table(row.text(column::SPEC));
        changes(rows, column::SPEC) && rows.iter().any(|(_, row)| spec(row) != spec(rows[0].1))
    };
    if lines.iter().any(is_varied) {
        lines.retain(is_varied);
    }
    let name = &factor[FACTOR.len()..];
    let figure = |lines: &[Line]| {
        let mut series = Vec::new();
        let mut pars = Vec::new();
        for ((levels, place), rows) in lines {
            let mut points = Vec::new();
            for (_, row) in rows {
                points.push((row.number(factor)?, row.estimate(ESTIMATE)?));
                pars.push(row.optional(column::FAIR_SHARE)?);
            }
            sort_by(&mut points, |a, b| a.0.total_cmp(&b.0));
            let renamed = changes(rows, column::STRATEGY);
            let who = if renamed { format!("entrant {}", place + 1) } else { entrant(rows[0].1) };
            series.push(Series { label: [&[who], &levels[..]].concat().join(", "), points });
        }
        let par = pars[0].filter(|_| pars.iter().all(|par| *par == pars[0]));
        let x = (name.to_owned(), Unit::Number);
        let y = ("Win rate".to_owned(), Unit::Rate);
        let caption = if par.is_some() { CAPTION } else { "Win rates with 95% intervals." };
        Ok(Figure::new(
            format!("Win rate by {name}"),
            caption,
            Chart::Curves(Curves { x, y, par, series }),
        ))
    };
    let mut figures =
        lines.chunks(MAX_SERIES).take(MAX_CURVE_CHARTS).map(figure).collect::<Result<Vec<_>>>()?;
    if let Some(last) = figures.last_mut().filter(|_| lines.len() > MAX_SERIES * MAX_CURVE_CHARTS) {
        last.caption = "Win rates with 95% intervals. This factor has more lines than are drawn: the numbers below have all.".to_owned();
    }
    Ok(figures)
}
