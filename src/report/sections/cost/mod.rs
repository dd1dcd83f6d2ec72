//! Strength against cost, with a line for each bot through its budgets.

mod lines;
mod points;

use super::{Figure, grouped, specs};
use crate::report::chart::{Chart, Curves, MAX_SERIES, Series};
use crate::store::sheet::{Unit, column};
pub(super) use points::{Point, of_file};

/// Each measure of cost has a column, a word for the title, and a name for its axis.
const COSTS: [(&str, &str, &str); 2] = [
    (column::EFFORT, "effort", "Effort for one decision"),
    (column::MICROSECONDS, "time", "Microseconds for one decision"),
];
/// At most this many tables get charts, and each gets at most this many for one cost.
const MAX_CHARTS: usize = 10;

/// Strengths that can be compared with each other, as they are from one table.
type Comparison<'a> = Vec<&'a Point>;

/// The charts for the points of one file, or of several. Those of several have `names`.
///
/// Files that have one table each share a chart, whatever their tables. Otherwise each table has its own.
pub(super) fn figures(points: &[Point], names: &[String]) -> Vec<Figure> {
    let tables = grouped(points, |point| point.table.key(point.file));
    let mut tables: Vec<Comparison> = tables.into_iter().map(|(_, points)| points).collect();
    tables.retain(is_worth_drawing);
    tables.truncate(MAX_CHARTS);
    let files: Vec<Vec<usize>> = tables.iter().map(files_of).collect();
    let is_one_chart = grouped(files.concat(), |&file| file).iter().all(|(_, it)| it.len() == 1);
    let name_of = |files: &[usize]| {
        let own: Vec<&str> = files.iter().filter_map(|&file| Some(&**names.get(file)?)).collect();
        own.join(" and ")
    };
    if is_one_chart {
        let name =
            |files: &Vec<usize>| if tables.len() > 1 { name_of(files) } else { String::new() };
        let named: Vec<_> = files.iter().map(name).zip(&tables).collect();
        return charts(&named, names, "");
    }
    let of_table = |(table, files): (&Comparison, &Vec<usize>)| {
        let mut words = vec![name_of(files), table[0].table.against.clone()];
        let is_shared = |level: &&String| table.iter().all(|point| point.levels.contains(level));
        words.extend(table[0].levels.iter().filter(is_shared).cloned());
        words.retain(|word| !word.is_empty());
        charts(&[(String::new(), table)], names, &format!(": {}", words.join(", ")))
    };
    tables.iter().zip(&files).flat_map(of_table).collect()
}

fn files_of(table: &Comparison) -> Vec<usize> {
    let mut files: Vec<usize> = table.iter().map(|point| point.file).collect();
    files.dedup();
    files
}

/// In an experiment that varies a bot's taste, all its entrants cost the same. A bot among its own copies
/// only shows par.
fn is_worth_drawing(table: &Comparison) -> bool {
    let mut measured = table.iter().filter(|point| !point.is_among_copies());
    let Some(first) = measured.next() else { return false };
    let differs = |point: &&Point| {
        point.spec != first.spec
            && (point.costs[0] != first.costs[0]
                || specs::bot_name(&point.spec) != specs::bot_name(&first.spec))
    };
    first.table.unit == Unit::Elo || measured.any(differs)
}

/// Each table has a name, which goes before the labels of its lines. `detail` ends the title.
fn charts(tables: &[(String, &Comparison)], names: &[String], detail: &str) -> Vec<Figure> {
    let points = || tables.iter().flat_map(|(_, table)| table.iter());
    let Some(first) = points().next().map(|point| &point.table) else { return Vec::new() };
    let scale = match first.unit {
        Unit::Elo => "Elo".to_owned(),
        _ if points().all(|it| it.table.against == first.against) => win_rate_name(&first.against),
        _ => "Win rate".to_owned(),
    };
    let par = first.par.filter(|_| points().all(|point| point.table.par == first.par));
    let mut figures = Vec::new();
    for (cost, (_, word, axis)) in COSTS.into_iter().enumerate() {
        let of_table = |(name, table): &(String, &Comparison)| lines::of(table, cost, name, names);
        let mut lines = tables.iter().flat_map(of_table).peekable();
        let mut caption =
            "Each point has its 95% interval, and a line joins the budgets of one bot.".to_owned();
        if points().any(|point| point.costs[cost].is_none()) {
            caption += " A bot whose cost is not known is left out.";
        }
        while lines.peek().is_some() {
            let series: Vec<Series> = lines.by_ref().take(MAX_SERIES).collect();
            let x = (axis.to_owned(), Unit::Cost);
            let chart = Curves { x, y: (scale.clone(), first.unit), par, series };
            let title = format!("Strength against {word}{detail}");
            figures.push(Figure::new(title, &caption, Chart::Curves(chart)));
        }
    }
    figures
}

/// A longer name would not fit beside the chart.
fn win_rate_name(against: &str) -> String {
    const LONGEST: usize = 28;
    if against.len() <= LONGEST { format!("Win rate {against}") } else { "Win rate".to_owned() }
}
