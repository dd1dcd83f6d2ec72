//! An experiment for people: its cells before it is played, and their results after.

use super::layout::{aligned, grouped, percent};
use super::{display, interval, run};
use crate::lab::study::Cell;
use crate::lab::{CellForecast, Estimate, Forecast};
use crate::store::sheet::{Unit, column};

const MAX_SHOWN: usize = 100;

fn cells_text(count: usize) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}

fn header(cells: &[Cell], more: &[&str]) -> Vec<String> {
    let factors = cells[0].factors.iter().map(|(factor, _)| &**factor);
    ["cell"].into_iter().chain(factors).chain(more.iter().copied()).map(String::from).collect()
}

fn row(index: usize, cell: &Cell, more: impl IntoIterator<Item = String>) -> Vec<String> {
    let levels = cell.factors.iter().map(|(_, level)| level.clone());
    [(index + 1).to_string()].into_iter().chain(levels).chain(more).collect()
}

pub(super) fn summary(cells: &[Cell]) -> String {
    let mut rows =
        vec![header(cells, &["first entrant", "games", "win rate", "95% interval", "rolls"])];
    let begun = cells.iter().enumerate().filter(|(_, cell)| cell.blocks() > 0);
    for (index, cell) in begun.clone().take(MAX_SHOWN) {
        let standings = cell.standings(0);
        for first in standings.iter().filter(|standing| standing.strategy == standings[0].strategy)
        {
            let seat = first.arm.map_or(String::new(), |arm| format!(" at arm {arm}"));
            let numbers = [
                first.strategy.clone() + &seat,
                grouped(first.games),
                percent(first.win_rate),
                interval(first.ci_low, first.ci_high),
                format!("{:.1}", first.mean_rolls),
            ];
            rows.push(row(index, cell, numbers));
        }
    }
    let mut lines = vec![aligned(&rows, cells[0].factors.len() + 2), String::new()];
    if cells[0].measures(0).is_some() {
        lines.extend([measures(cells, begun.clone().take(MAX_SHOWN)), String::new()]);
    }
    for (index, cell) in begun.clone().take(MAX_SHOWN) {
        lines.extend(
            run::caveats(cell).iter().map(|caveat| format!("Cell {}: {caveat}", index + 1)),
        );
    }
    lines.push(format!("The CSV has every entrant of {}.", cells_text(begun.count())));
    lines.join("\n")
}

fn measures<'a>(cells: &[Cell], shown: impl Iterator<Item = (usize, &'a Cell)>) -> String {
    let mut rows = vec![header(cells, &column::MEASURE_NAMES)];
    for (index, cell) in shown {
        let all = cell.measures(0).map(|measures| measures.all()).unwrap_or_default();
        let value = |([name, ..], estimate): ([&str; 3], Option<Estimate>)| {
            estimate.map_or(String::new(), |it| Unit::of(name).show(it.value))
        };
        rows.push(row(index, cell, column::MEASURES.into_iter().zip(all).map(value)));
    }
    aligned(&rows, cells[0].factors.len() + 1)
}

display!(Forecast => forecast);

fn time(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|unit| seconds >= 2.0 * unit.0).unwrap_or((1.0, "seconds"));
    format!("{:.1} {unit}", (seconds / length).max(0.1))
}

fn forecast(forecast: &Forecast) -> String {
    let cells = &forecast.study.cells;
    let mut rows = vec![header(cells, &["entrants", "games", "time"])];
    for (index, (cell, &CellForecast { games, seconds })) in
        cells.iter().zip(&forecast.cells).enumerate()
    {
        let entrants = cell.headings[0].labels.join(",");
        rows.push(row(index, cell, [entrants, grouped(games), time(seconds)]));
    }
    let table = aligned(&rows, cells[0].factors.len() + 2);
    let games = grouped(forecast.games);
    let whole = time(forecast.seconds);
    let mut text =
        format!("{table}\n\n{}, {games} games: expect about {whole}.", cells_text(cells.len()));
    if forecast.preparing_seconds > 0.0 {
        let preparing = time(forecast.preparing_seconds);
        text += &format!(
            "\nOf that, {preparing} go to learning weights or solving games, which is done only once."
        );
    }
    text
}
