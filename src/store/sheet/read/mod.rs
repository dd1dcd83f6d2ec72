//! Reads the CSV files of `sim`, also after a trip through a spreadsheet.

mod dialect;
mod kind;
mod number;
mod row;

use std::io::{Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use crate::error::{Error, Result, bad_input, ensure};
use crate::store::{as_text, decoded, files};
use crate::system::Work;
use dialect::Dialect;
pub(crate) use kind::FileKind;
pub(crate) use row::ParsedRow;

/// How much of a file is searched for its header and its decimal mark.
const HEAD_BYTES: u64 = 1 << 16;

/// The largest experiment has 360,000.
const MAX_ROWS: usize = 1_000_000;
/// A longer cell of several lines is taken for a slip.
const LONGEST_QUOTE: usize = 20_000;

/// The rows of one file, read one at a time.
pub(crate) struct Reader {
    dialect: Rc<Dialect>,
    records: csv::Reader<Box<dyn Read>>,
    work: Work,
}

impl Reader {
    pub fn open(path: &Path, work: &Work) -> Result<Self> {
        Self::of_kinds(path, &FileKind::ALL, work)
    }

    pub fn of_kinds(path: &Path, kinds: &[FileKind], work: &Work) -> Result<Self> {
        work.reads(path);
        let mut head = Vec::new();
        let fail = |error| Error::reading(path, error);
        let mut text = decoded(files::open(path)?);
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(fail)?;
        // The head may end within a letter, so its last line is checked as a row.
        let whole_lines = head.iter().rposition(|byte| b"\r\n".contains(byte)).unwrap_or(0);
        let dialect = as_text(&head[..whole_lines], 1).and_then(|_| Dialect::find(&head, kinds));
        let dialect = dialect.map_err(|error| error.within(place(path)))?;
        // With a last line end, the count of lines read always gives the line of a row.
        let body = Cursor::new(head.split_off(dialect.body_start))
            .chain(text)
            .chain(Cursor::new([dialect.line_end]));
        let records = dialect.records(Box::new(body) as Box<dyn Read>);
        Ok(Self { dialect: Rc::new(dialect), records, work: work.clone() })
    }

    pub fn kind(&self) -> FileKind {
        self.dialect.kind
    }

    /// The next row, past blank ones, repeats of the header and a spreadsheet's totals.
    pub fn next_row(&mut self) -> Result<Option<ParsedRow>> {
        let mut record = csv::ByteRecord::new();
        let unreadable = |error| bad_input!("{error}");
        while self.records.read_byte_record(&mut record).map_err(unreadable)? {
            // The reader counts line feeds, of which an old Mac's file has none.
            let at = self.records.position();
            let line = self.dialect.header_line + at.record().max(at.line() - 1);
            self.work.check_cancel()?;
            record.iter().try_for_each(|cell| as_text(cell, line).map(drop))?;
            let runs_on =
                |cell: &[u8]| cell.len() > LONGEST_QUOTE && cell.contains(&self.dialect.line_end);
            ensure!(
                !record.iter().any(runs_on),
                "line {line} ends a cell of many lines. Look for an unclosed quote"
            );
            let row = ParsedRow::new(Rc::clone(&self.dialect), line, dialect::cells(&record));
            if row.is_total() {
                self.work
                    .note(format!("line {line} is taken as a spreadsheet's total, and left out"));
            } else if !row.is_blank() {
                return row.checked().map(Some);
            }
        }
        Ok(None)
    }

    /// All the rows, of which there is at least one.
    pub fn all(mut self) -> Result<Vec<ParsedRow>> {
        let mut rows = Vec::new();
        while let Some(row) = self.next_row()? {
            ensure!(rows.len() < MAX_ROWS, "more than {MAX_ROWS} rows: split the file");
            rows.push(row);
        }
        ensure!(!rows.is_empty(), "no rows below the header: pass the file of a finished command");
        Ok(rows)
    }
}

/// A file as messages name it.
pub(crate) fn place(path: &Path) -> String {
    format!("`{}`", path.display())
}
