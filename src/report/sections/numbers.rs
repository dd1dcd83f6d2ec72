//! The numbers and settings of a file, as text.

use crate::error::Result;
use crate::store::sheet::column::{KEYS, RESULTS, SETTINGS};
use crate::store::sheet::{ParsedRow, column};
use crate::strategy::evaluator::PERFECT;

#[derive(Default)]
pub(in crate::report) struct Numbers {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub settings: Vec<(String, String)>,
    /// What a reader must know before trusting the charts.
    pub warnings: Vec<&'static str>,
}

impl Numbers {
    pub(super) const UNFINISHED: &str = "Some games did not finish. They count as won by nobody.";
    pub(super) const TOO_STRONG: &str =
        "Bots that may be as strong as the judge are left out, as it cannot rank them.";
    const OPINION: &str = "The losses are the opinion of an evaluator, and are not exact.";
    const FAULTS: &str = "A bot made faults. The table of numbers says how many.";

    pub(super) const PARTIAL: &str = "This result is partial: its run was stopped early.";
    pub(super) const SHARD: &str =
        "This is one shard alone. Merge the shards for the whole result.";
    /// Each is given if its column is filled.
    const CAVEATS: [(&str, &str); 4] = [
        (column::PARTIAL, Self::PARTIAL),
        (column::SHARD, Self::SHARD),
        (
            column::VERDICT,
            "A sequential test stopped this run, so its rates lean towards its verdict.",
        ),
        (column::LUCK, "Luck is taken out of the win rates."),
    ];

    /// Says in a few words that this is not the whole result, if it is not.
    pub(super) fn caveat(&self) -> Option<&'static str> {
        match [Self::PARTIAL, Self::SHARD].map(|warning| self.warnings.contains(&warning)) {
            [true, true] => Some("Partial result of one shard alone"),
            [true, false] => Some("Partial result"),
            [false, true] => Some("One shard alone"),
            [false, false] => None,
        }
    }

    pub(super) fn of(rows: &[ParsedRow]) -> Result<Self> {
        let mut table = Self { rows: vec![Vec::new(); rows.len()], ..Self::default() };
        let applies =
            |(column, _): &&(&str, &str)| rows.iter().any(|row| !row.text(column).is_empty());
        table.warnings.extend(Self::CAVEATS.iter().filter(applies).map(|(_, caveat)| caveat));
        let is_opinion = |row: &ParsedRow| !["", PERFECT].contains(&row.text(column::JUDGE));
        table.warnings.extend(rows.iter().any(is_opinion).then_some(Self::OPINION));
        let factors = rows[0].columns_from(column::FACTOR);
        let parameters = rows[0].columns_from(column::PARAMETER);
        let [keys, results, settings] =
            [KEYS, RESULTS, SETTINGS].map(|group| group.iter().map(|it| it.0).collect::<Vec<_>>());
        for column in
            [&[column::CELL][..], &factors, &keys, &results, &parameters, &settings].concat()
        {
            let cells = rows.iter().map(|row| row.shown(column)).collect::<Result<Vec<_>>>()?;
            if cells.iter().all(String::is_empty) {
                continue;
            }
            if cells.iter().any(|cell| !matches!(cell.as_str(), "" | "0")) {
                table.warnings.extend((column == column::UNFINISHED).then_some(Self::UNFINISHED));
                table.warnings.extend((column == column::FAULTS).then_some(Self::FAULTS));
            }
            if settings.contains(&column) && cells.iter().all(|cell| *cell == cells[0]) {
                table.settings.push((column.to_owned(), cells[0].clone()));
            } else {
                table.columns.push(column.to_owned());
                table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
            }
        }
        Ok(table)
    }
}
