//! Per-game records: lengths and winners, tallied row by row since there may be millions.

use std::collections::BTreeMap;

use super::{Figure, Numbers};
use crate::error::{Result, ensure};
use crate::lab::sheet::{Reader, Unit, column};
use crate::report::chart::{Histogram, Intervals, Mark, MarkGroup};
use crate::stats::Estimate;

/// Of more winners than this, the chart shows those with the most wins.
const MAX_WINNERS: usize = 200;
const MAX_ROLLS: f64 = 1e9;

pub fn summarise(mut rows: Reader) -> Result<(Vec<Figure>, Numbers)> {
    let mut lengths = BTreeMap::new();
    let (mut winners, mut arms) = (BTreeMap::new(), BTreeMap::new());
    while let Some(row) = rows.next_row()? {
        let rolls = row.number(column::ROLLS)?;
        if rolls > MAX_ROLLS {
            return Err(row.fault(column::ROLLS, &format!("is above the limit of {MAX_ROLLS}")));
        }
        *lengths.entry(rolls as u64).or_insert(0) += 1;
        for (column, wins) in [(column::WINNER, &mut winners), (column::WINNER_ARM, &mut arms)] {
            if !row.text(column).is_empty() {
                *wins.entry(row.shown(column)?).or_insert(0) += 1;
            }
        }
    }
    let games: u64 = lengths.values().sum();
    ensure!(games > 0, "no games below the header: pass the file of a finished command");
    let table = summary(&lengths, games, games - winners.values().sum::<u64>());
    let mut figures =
        vec![Figure::new("Game lengths", "Rolls of all players together.", Histogram(lengths))];
    for (title, prefix, wins) in [("Wins by entrant", "", winners), ("Wins by arm", "arm ", arms)] {
        let mark = |(name, &wins): (&String, &u64)| Mark {
            label: format!("{prefix}{name}"),
            series: 0,
            estimate: Estimate::exact(wins as f64 / games as f64),
            par: None,
        };
        let mut shown: Vec<_> = wins.iter().collect();
        let mut caption = "Plain shares. For intervals, report the CSV of the run itself.";
        if shown.len() > MAX_WINNERS {
            shown.sort_by_key(|&(_, wins)| std::cmp::Reverse(wins));
            shown.truncate(MAX_WINNERS);
            caption = "Plain shares, of only those with the most wins.";
        }
        if !wins.is_empty() {
            let groups = vec![MarkGroup {
                title: String::new(),
                marks: shown.into_iter().map(mark).collect(),
            }];
            let chart = Intervals { axis: "Share of games", unit: Unit::Rate, groups };
            figures.push(Figure::new(title, caption, chart));
        }
    }
    Ok((figures, table))
}

fn summary(lengths: &BTreeMap<u64, u64>, games: u64, unfinished: u64) -> Numbers {
    let percentile = |percent: u64| {
        let mut seen = 0;
        let reached = lengths.iter().find(|&(_, count)| {
            seen += count;
            100 * seen >= percent * games
        });
        reached.map_or(String::new(), |(length, _)| length.to_string())
    };
    let rolls: f64 = lengths.iter().map(|(&length, &count)| length as f64 * count as f64).sum();
    let (columns, row) = [
        (column::GAMES, games.to_string()),
        (column::UNFINISHED, unfinished.to_string()),
        (column::MEAN_ROLLS, format!("{:.1}", rolls / games as f64)),
        ("shortest", percentile(0)),
        ("median", percentile(50)),
        ("95th percentile", percentile(95)),
        ("longest", percentile(100)),
    ]
    .into_iter()
    .map(|(column, cell)| (column.to_owned(), cell))
    .unzip();
    let warnings = Vec::from_iter((unfinished > 0).then_some(Numbers::UNFINISHED));
    Numbers { columns, rows: vec![row], settings: Vec::new(), warnings }
}
