//! The rows of a study's result. `docs/runs.md` explains the columns.

use super::{Cell, Evidence, Form, Standing, Study, Until};
use crate::lab::Cost;
use crate::lab::driver::State;
use crate::stats::Verdict;
use crate::store::sheet::{Row, column};

impl Study {
    /// A league's crosstable is made from these.
    pub fn rows(&self) -> Vec<Row> {
        if self.form == Form::Run { table_rows(&self.cells[0], 0) } else { self.rows_by_table() }
    }

    /// A shard's rows also say which it is, and hold its tallies.
    pub fn with_shard(&self, rows: Vec<Row>) -> Vec<Row> {
        let Some(shard) = self.shard else { return rows };
        let mut tallies = Some(self.to_text());
        // As two numbers, since a spreadsheet takes `2/8` for a date.
        let with_shard = |row: Row| {
            let row = row.with(column::SHARD, shard.number).with(column::SHARDS, shard.count);
            row.with(column::TALLIES, tallies.take())
        };
        rows.into_iter().map(with_shard).collect()
    }

    /// The rows of every table that has begun.
    pub fn rows_by_table(&self) -> Vec<Row> {
        // A shard may have no block to play, and still needs a row for its tallies.
        let begun = self.tables().filter(|(_, cell, _)| cell.blocks() > 0 || self.shard.is_some());
        let rows = begun.flat_map(|(key, cell, table)| {
            table_rows(cell, table).into_iter().map(move |row| key.clone().followed_by(row))
        });
        rows.collect()
    }

    /// Each table's number and its factors' levels, with its cell and its place in that.
    pub(super) fn tables(&self) -> impl Iterator<Item = (Row, &Cell, usize)> {
        let tables = self
            .cells
            .iter()
            .flat_map(|cell| (0..cell.headings.len()).map(move |table| (cell, table)));
        (1_usize..).zip(tables).map(|(number, (cell, table))| {
            let mut key = Row::default().with(column::CELL, number);
            if let Form::League(_) = self.form {
                key = key.with(
                    format!("{}table", column::FACTOR),
                    cell.headings[table].labels.join(", "),
                );
            }
            for (factor, level) in &cell.factors {
                key = key.with(
                    format!("{}{factor}", column::FACTOR),
                    (!level.is_empty()).then_some(&**level),
                );
            }
            (key, cell, table)
        })
    }
}

fn table_rows(cell: &Cell, table: usize) -> Vec<Row> {
    let mut shared = Row::default();
    if let Some(judge) = &cell.luck {
        shared = shared.with(column::LUCK, &**judge);
    }
    if let (Until::Test(test), Some(Evidence { llr, verdict, .. })) =
        (cell.stop.until, cell.evidence())
    {
        let verdict = match verdict {
            Some(Verdict::Better) => "better",
            Some(Verdict::NotBetter) => "not better",
            None => "undecided",
        };
        shared = shared
            .with(column::H0_WIN_RATE, test.rates[0])
            .with(column::H1_WIN_RATE, test.rates[1])
            .with(column::LLR, llr)
            .with(column::LLR_LOW, test.bounds().0)
            .with(column::LLR_HIGH, test.bounds().1)
            .with(column::VERDICT, verdict);
    }
    shared = shared.followed_by(cell.measures(table).map(|it| it.cells()).unwrap_or_default());
    let heading = &cell.headings[table];
    let row = |standing: &Standing| {
        let entrant = heading.labels.iter().position(|label| *label == standing.strategy);
        let cost = entrant.and_then(|entrant| cell.costs.get(entrant));
        let row = standing.row(heading).followed_by(shared.clone());
        row.followed_by(cost.map(Cost::cells).unwrap_or_default())
    };
    cell.standings(table).iter().map(row).collect()
}
