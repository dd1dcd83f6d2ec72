//! The results file: one row for each entrant, or for each entrant and arm.

use super::Sheet;
use crate::play::Contest;
use crate::runner::Standing;

/// A row as its column names and cells.
pub(crate) type Row = Vec<(String, String)>;

/// Six decimals are finer than the interval of a trillion games.
pub(crate) fn decimal(number: f64) -> String {
    format!("{number:.6}")
}

pub(crate) fn result_row(contest: &Contest, standing: &Standing) -> Row {
    let game = &contest.game;
    let arms: Vec<String> = game.arms().iter().map(usize::to_string).collect();
    let cells = [
        ("strategy", standing.strategy.clone()),
        ("spec", standing.spec.clone()),
        ("games", standing.games.to_string()),
        ("wins", standing.wins.to_string()),
        ("win_rate", decimal(standing.win_rate)),
        ("ci_low", decimal(standing.ci_low)),
        ("ci_high", decimal(standing.ci_high)),
        ("fair_share", decimal(standing.fair_share)),
        ("blocks", standing.blocks.to_string()),
        ("unfinished", standing.unfinished.to_string()),
        ("faults", standing.faults.to_string()),
        ("mean_rolls", decimal(standing.mean_rolls)),
        ("captures", decimal(standing.captures)),
        ("shortcuts", decimal(standing.shortcuts)),
        ("lineup", contest.lineup()),
        ("arms", arms.join("+")),
        ("team_size", game.team_size().to_string()),
        ("rules", game.rules().to_string()),
        ("start", game.position_text(&contest.start)),
        ("seed", contest.seed.to_string()),
        ("version", env!("CARGO_PKG_VERSION").to_owned()),
    ];
    let arm = standing.arm.map(|arm| ("arm", arm.to_string()));
    cells.into_iter().chain(arm).map(|(column, cell)| (column.to_owned(), cell)).collect()
}

/// Rows that all have the same columns, as a CSV file.
pub(crate) fn csv_bytes(rows: &[Row]) -> Vec<u8> {
    let header: Vec<&str> =
        rows.first().into_iter().flatten().map(|(column, _)| column.as_str()).collect();
    let write = || {
        let mut sheet = Sheet::new(Vec::new(), &header)?;
        rows.iter().try_for_each(|row| sheet.row(row.iter().map(|(_, cell)| cell)))?;
        sheet.finish()
    };
    write().expect("rows of one length can be written to memory")
}
