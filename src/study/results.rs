//! The rows of a study's result. `docs/runs.md` explains the columns.

use super::{Cell, Crosstable, Form, Ledger, Stop, TALLIES_COLUMN};
use crate::sheet::Row;
use crate::stats::Verdict;

impl Ledger {
    pub fn rows(&self) -> Vec<Row> {
        let rows = match &self.form {
            Form::Run => table_rows(&self.cells[0], 0),
            Form::Experiment => self.rows_by_table(),
            Form::League(roster) => Crosstable::new(roster, &self.cells).rows(roster, &self.cells),
        };
        let Some(shard) = self.shard else { return rows };
        let mut tallies = Some(self.to_text());
        // As two numbers, since a spreadsheet takes `2/8` for a date.
        let with_shard = |row: Row| {
            let row = row.with("shard", shard.number).with("shards", shard.count);
            row.with(TALLIES_COLUMN, tallies.take())
        };
        rows.into_iter().map(with_shard).collect()
    }

    /// The rows of every table that has begun, each with its number and its factors' levels.
    pub fn rows_by_table(&self) -> Vec<Row> {
        let tables = self
            .cells
            .iter()
            .flat_map(|cell| (0..cell.headings.len()).map(move |table| (cell, table)));
        let mut rows = Vec::new();
        for (number, (cell, table)) in (1_usize..).zip(tables) {
            let mut key = Row::default().with("cell", number);
            if let Form::League(_) = self.form {
                key = key.with("vary_table", cell.headings[table].labels.join(", "));
            }
            for (factor, level) in &cell.factors {
                key = key.with(format!("vary_{factor}"), (!level.is_empty()).then_some(&**level));
            }
            // A shard may have no block to play, and still needs a row for its tallies.
            if cell.blocks() > 0 || self.shard.is_some() {
                rows.extend(
                    table_rows(cell, table).into_iter().map(|row| key.clone().followed_by(row)),
                );
            }
        }
        rows
    }
}

fn table_rows(cell: &Cell, table: usize) -> Vec<Row> {
    let mut shared = Row::default();
    if let Some(judge) = &cell.luck {
        shared = shared.with("luck", &**judge);
    }
    if let (Stop::Test(test), Some((llr, verdict))) = (cell.goal.stop, cell.evidence()) {
        let verdict = match verdict {
            Some(Verdict::Better) => "better",
            Some(Verdict::NotBetter) => "not better",
            None => "undecided",
        };
        shared = shared
            .with("h0_win_rate", test.rates[0])
            .with("h1_win_rate", test.rates[1])
            .with("llr", llr)
            .with("llr_low", test.bounds().0)
            .with("llr_high", test.bounds().1)
            .with("verdict", verdict);
    }
    let standings = cell.standings(table);
    standings.iter().map(|it| it.row(&cell.headings[table]).followed_by(shared.clone())).collect()
}
