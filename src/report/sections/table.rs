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
const SETTINGS: [&str; 18] = [
    "verdict",
    "llr",
    "llr_low",
    "llr_high",
    "luck",
    "field",
    "shard",
    "shards",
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

    /// Each is given if its column is filled.
    const CAVEATS: [(&str, &str); 4] = [
        ("partial", "This result is partial: its run was stopped early."),
        ("shard", "This is one shard alone. Merge the shards for the whole result."),
        (
            "verdict",
            "A sequential test stopped this run, so its rates lean towards the verdict under Settings.",
        ),
        ("luck", "Luck is taken out of the win rates."),
    ];

    pub(super) fn of(rows: &[Row]) -> Result<Self> {
        let mut table = Self { rows: vec![Vec::new(); rows.len()], ..Self::default() };
        let applies =
            |(column, _): &&(&str, &str)| rows.iter().any(|row| !row.text(column).is_empty());
        table.warnings.extend(Self::CAVEATS.iter().filter(applies).map(|(_, caveat)| caveat));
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
