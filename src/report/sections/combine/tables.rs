//! Puts the tables of several files one below the other, with each file's name in the first column.

use crate::report::sections::tables::INTERVAL;
use crate::report::sections::{Numbers, Section, Table, grouped};

const SOURCE: &str = "source";

/// A setting in which the files differ becomes a column.
pub(super) fn numbers(names: &[String], files: &[Section]) -> Numbers {
    let tables = || files.iter().map(|file| &file.table);
    let is_shared = |setting: &&(String, String)| tables().all(|it| it.settings.contains(setting));
    let settings: Vec<_> = files[0].table.settings.iter().filter(is_shared).cloned().collect();
    let own_columns = tables().flat_map(|table| &table.columns);
    let own_settings =
        tables().flat_map(|table| &table.settings).filter(|it| !settings.contains(it));
    let columns = distinct(own_columns.chain(own_settings.map(|(name, _)| name)));

    let mut rows = Vec::new();
    for (name, table) in names.iter().zip(tables()) {
        for row in &table.rows {
            let cell = |column: &&String| {
                let cells = table.columns.iter().zip(row);
                let mut all = cells.chain(table.settings.iter().map(|(name, value)| (name, value)));
                all.find(|(name, _)| name == column).map_or(String::new(), |it| it.1.clone())
            };
            rows.push([name.clone()].into_iter().chain(columns.iter().map(cell)).collect());
        }
    }
    Numbers {
        columns: [SOURCE.to_owned()].into_iter().chain(columns.into_iter().cloned()).collect(),
        rows,
        settings,
        warnings: distinct(tables().flat_map(|table| table.warnings.iter().copied())),
    }
}

/// Tables with the same caption become one.
pub(super) fn for_paper(names: &[String], files: &[Section]) -> Vec<Table> {
    let all = names.iter().zip(files);
    let all = all.flat_map(|(name, file)| file.tables.iter().map(move |table| (name, table)));
    grouped(all, |(_, table)| &table.caption)
        .into_iter()
        .map(|(_, alike)| stacked(&alike))
        .collect()
}

fn stacked(parts: &[(&String, &Table)]) -> Table {
    let text = distinct(parts.iter().flat_map(|(_, table)| keys(table).take(table.text_columns)));
    let values = distinct(parts.iter().flat_map(|(_, table)| keys(table).skip(table.text_columns)));
    let text_columns = 1 + text.len();
    let columns = [text, values].concat();
    let mut rows = Vec::new();
    for (name, table) in parts {
        let place = |column| keys(table).position(|key| key == column);
        let places: Vec<Option<usize>> = columns.iter().copied().map(place).collect();
        for row in &table.rows {
            let cells =
                places.iter().map(|place| place.map_or(String::new(), |it| row[it].clone()));
            rows.push([(*name).clone()].into_iter().chain(cells).collect());
        }
    }
    let header = [SOURCE].into_iter().chain(columns.iter().map(|key| key.0));
    let header = header.map(str::to_owned).collect();
    Table { caption: parts[0].1.caption.clone(), header, rows, text_columns }
}

/// A column is known by its heading. An interval is also known by the heading of its value.
fn keys(table: &Table) -> impl Iterator<Item = (&str, &str)> {
    let before = [""].into_iter().chain(table.header.iter().map(String::as_str));
    let pairs = table.header.iter().zip(before);
    pairs.map(|(heading, before)| (&**heading, if heading == INTERVAL { before } else { "" }))
}

/// They keep the order in which they first appear.
fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    grouped(items, T::clone).into_iter().map(|(item, _)| item).collect()
}
