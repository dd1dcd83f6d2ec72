//! The numbers and settings of a file, as text.

use crate::error::Result;
use crate::report::read::Row;

const KEYS: [&str; 5] = ["strategy", "arm", "opponent", "generation", "games"];
const RESULTS: [&str; 21] = [
    "wins",
    "win_rate",
    "ci_low",
    "ci_high",
    "opponent_win_rate",
    "difference",
    "difference_low",
    "difference_high",
    "p_value",
    "p_holm",
    "rating",
    "rating_low",
    "rating_high",
    "mean_win_rate",
    "best_win_rate",
    "sigma",
    "unfinished",
    "faults",
    "mean_rolls",
    "captures",
    "shortcuts",
];
/// Listed once if all rows agree, and a column otherwise.
const SETTINGS: [&str; 10] = [
    "fair_share",
    "blocks",
    "rules",
    "arms",
    "team_size",
    "start",
    "seed",
    "version",
    "spec",
    "lineup",
];

#[derive(Default)]
pub(in crate::report) struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub settings: Vec<(String, String)>,
    /// What a reader must know before trusting the charts.
    pub warnings: Vec<&'static str>,
}

impl Table {
    pub(super) const UNFINISHED: &str = "Some games did not finish. They count as won by nobody.";
    const FAULTS: &str = "A bot made faults. The table of numbers says how many.";

    pub(super) fn of(rows: &[Row]) -> Result<Self> {
        let mut table = Self { rows: vec![Vec::new(); rows.len()], ..Self::default() };
        let (factors, parameters) = (rows[0].columns_from("vary_"), rows[0].columns_from("param_"));
        for column in [&["cell"][..], &factors, &KEYS, &RESULTS, &parameters, &SETTINGS].concat() {
            let cells = rows.iter().map(|row| row.shown(column)).collect::<Result<Vec<_>>>()?;
            if cells.iter().all(String::is_empty) {
                continue;
            }
            if cells.iter().any(|cell| !matches!(cell.as_str(), "" | "0")) {
                table.warnings.extend((column == "unfinished").then_some(Self::UNFINISHED));
                table.warnings.extend((column == "faults").then_some(Self::FAULTS));
            }
            if SETTINGS.contains(&column) && cells.iter().all(|cell| *cell == cells[0]) {
                table.settings.push((column.to_owned(), cells[0].clone()));
            } else {
                table.columns.push(column.to_owned());
                table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
            }
        }
        Ok(table)
    }
}
