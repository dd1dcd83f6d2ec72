//! Per-game records: lengths and winners, tallied row by row since there may be millions.

use std::collections::BTreeMap;

use tiny_sort::stable::sort_by_key;

use super::{Figure, Numbers};
use crate::error::{Result, ensure};
use crate::report::chart::{Chart, Histogram, Intervals, Mark, MarkGroup};
use crate::stats::Estimate;
use crate::store::sheet::{ParsedRow, Reader, Unit, column};

/// Of more winners than this in a cell, the chart shows those with the most wins.
const MAX_WINNERS: usize = 200;
/// The charts show this many cells, and the table all of them.
const MAX_DRAWN_CELLS: usize = 24;
const MAX_CELLS: usize = 100_000;
const MAX_ROLLS: f64 = 1e9;

/// The games of one cell. Cells have other bots or rules, so they are never pooled.
#[derive(Default)]
struct Games {
    /// How many games had each number of rolls.
    lengths: BTreeMap<u64, u64>,
    wins_by_entrant: BTreeMap<String, u64>,
    wins_by_arm: BTreeMap<String, u64>,
}

impl Games {
    fn add(&mut self, row: &ParsedRow) -> Result<()> {
        let rolls = row.number(column::ROLLS)?;
        if rolls > MAX_ROLLS {
            return Err(row.fault(column::ROLLS, &format!("is above the limit of {MAX_ROLLS}")));
        }
        *self.lengths.entry(rolls as u64).or_insert(0) += 1;
        if !row.text(column::WINNER).is_empty() {
            *self.wins_by_entrant.entry(row.shown(column::WINNER)?).or_insert(0) += 1;
        }
        if !row.text(column::WINNER_ARM).is_empty() {
            *self
                .wins_by_arm
                .entry(format!("arm {}", row.shown(column::WINNER_ARM)?))
                .or_insert(0) += 1;
        }
        Ok(())
    }

    fn count(&self) -> u64 {
        self.lengths.values().sum()
    }

    fn unfinished(&self) -> u64 {
        self.count() - self.wins_by_entrant.values().sum::<u64>()
    }
}

pub fn summarise(mut rows: Reader) -> Result<(Vec<Figure>, Numbers)> {
    let mut cells = BTreeMap::<u64, Games>::new();
    while let Some(row) = rows.next_row()? {
        let cell = row.optional(column::CELL)?.map_or(1, |cell| cell as u64);
        cells.entry(cell).or_default().add(&row)?;
        ensure!(cells.len() <= MAX_CELLS, "more than {MAX_CELLS} cells: split the file");
    }
    ensure!(!cells.is_empty(), "no games below the header: pass the file of a finished command");
    Ok((figures(&cells), numbers(&cells)))
}

fn figures(cells: &BTreeMap<u64, Games>) -> Vec<Figure> {
    let drawn = || cells.iter().take(MAX_DRAWN_CELLS);
    let name = |cell: &u64| (cells.len() > 1).then(|| format!("cell {cell}"));
    let mut figures = Vec::new();
    for (cell, games) in drawn() {
        let title =
            name(cell).map_or("Game lengths".to_owned(), |name| format!("Game lengths, {name}"));
        figures.push(Figure::new(
            title,
            "Rolls of all players together.",
            Chart::Histogram(Histogram(vec![(String::new(), games.lengths.clone())])),
        ));
    }
    let mut add = |title: &str, wins: fn(&Games) -> &BTreeMap<String, u64>| {
        let won = drawn().filter(|(_, games)| !wins(games).is_empty());
        let group = |(cell, games)| MarkGroup {
            title: name(cell).unwrap_or_default(),
            marks: shares(wins(games), games.count()),
        };
        let groups: Vec<MarkGroup> = won.map(group).collect();
        let caption = if cells.len() > MAX_DRAWN_CELLS {
            "Plain shares in the first cells. For all of them, report the CSV of the experiment itself."
        } else if drawn().any(|(_, games)| wins(games).len() > MAX_WINNERS) {
            "Plain shares, of only those with the most wins."
        } else {
            "Plain shares. For intervals, report the CSV of the run itself."
        };
        if !groups.is_empty() {
            figures.push(Figure::new(
                title,
                caption,
                Chart::Intervals(Intervals { axis: "Share of games", unit: Unit::Rate, groups }),
            ));
        }
    };
    add("Wins by entrant", |games| &games.wins_by_entrant);
    add("Wins by arm", |games| &games.wins_by_arm);
    figures
}

fn shares(wins: &BTreeMap<String, u64>, games: u64) -> Vec<Mark> {
    let mut shown: Vec<_> = wins.iter().collect();
    if shown.len() > MAX_WINNERS {
        sort_by_key(&mut shown, |&(_, wins)| std::cmp::Reverse(wins));
        shown.truncate(MAX_WINNERS);
    }
    let mark = |(label, &wins): (&String, &u64)| Mark {
        label: label.clone(),
        series: 0,
        estimate: Estimate::exact(wins as f64 / games as f64),
        par: None,
    };
    shown.into_iter().map(mark).collect()
}

fn numbers(cells: &BTreeMap<u64, Games>) -> Numbers {
    let mut numbers = Numbers::default();
    for (cell, games) in cells {
        let key = (cells.len() > 1).then(|| (column::CELL, cell.to_string()));
        let named =
            key.into_iter().chain(summary(games)).map(|(name, text)| (name.to_owned(), text));
        let (columns, row) = named.unzip();
        numbers.columns = columns;
        numbers.rows.push(row);
    }
    numbers
        .warnings
        .extend(cells.values().any(|it| it.unfinished() > 0).then_some(Numbers::UNFINISHED));
    numbers
}

fn summary(cell: &Games) -> [(&'static str, String); 7] {
    let lengths = &cell.lengths;
    let games = cell.count();
    let percentile = |percent: u64| {
        let mut seen = 0;
        let reached = lengths.iter().find(|&(_, count)| {
            seen += count;
            100 * seen >= percent * games
        });
        reached.map_or(String::new(), |(length, _)| length.to_string())
    };
    let rolls: f64 = lengths.iter().map(|(&length, &count)| length as f64 * count as f64).sum();
    [
        (column::GAMES, games.to_string()),
        (column::UNFINISHED, cell.unfinished().to_string()),
        (column::MEAN_ROLLS, format!("{:.1}", rolls / games as f64)),
        ("shortest", percentile(0)),
        ("median", percentile(50)),
        ("95th percentile", percentile(95)),
        ("longest", percentile(100)),
    ]
}
