//! Reads the CSV files of `sim`, also after a trip through a spreadsheet.

mod kind;
mod layout;
mod number;
mod row;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use crate::error::{Error, Result, ensure};
use crate::files::{is_standard_stream, read_text};
use crate::sheet::system_error;
pub(super) use kind::{Kind, Unit};
use layout::Layout;
pub(crate) use row::Row;

/// How much of a file is searched for its header and its decimal mark.
const HEAD_BYTES: u64 = 1 << 16;
/// The limit for a file that must be converted in memory. Others are streamed.
const MOST_MEGABYTES: u64 = 512;
const MOST_ROWS: usize = 10_000;

/// The rows of one file, read one at a time.
pub(crate) struct Rows {
    layout: Rc<Layout>,
    records: csv::Reader<Box<dyn Read>>,
}

impl Rows {
    pub fn open(path: &Path) -> Result<Self> {
        let (mut head, rest) = open_text(path)?;
        let layout = Layout::find(&head).map_err(|error| error.within(place(path)))?;
        // With a last line end, the count of lines read always gives the line of a row.
        let body = Cursor::new(head.split_off(layout.body_start)).chain(rest).chain(&b"\n"[..]);
        let records = layout::records(Box::new(body) as Box<dyn Read>, layout.delimiter);
        Ok(Self { layout: Rc::new(layout), records })
    }

    pub(super) fn kind(&self) -> Kind {
        self.layout.kind
    }

    /// The next row, past blank ones and repeats of the header.
    pub fn next_row(&mut self) -> Result<Option<Row>> {
        let mut record = csv::ByteRecord::new();
        let unreadable = |error| Error::Input(system_error(error).to_string());
        while self.records.read_byte_record(&mut record).map_err(unreadable)? {
            let line = self.layout.header_line + self.records.position().line() - 1;
            let cells = layout::cells(&record);
            if !cells.iter().all(String::is_empty) && !self.layout.is_header(&cells) {
                return Row::new(Rc::clone(&self.layout), line, cells).map(Some);
            }
        }
        Ok(None)
    }

    /// All the rows, of which there is at least one.
    pub fn all(mut self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        while let Some(row) = self.next_row()? {
            ensure!(rows.len() < MOST_ROWS, "more than {MOST_ROWS} rows: split the file");
            rows.push(row);
        }
        ensure!(!rows.is_empty(), "no rows below the header: pass the file of a finished command");
        Ok(rows)
    }
}

/// The first cell of a column that is not empty.
pub(crate) fn first_cell(path: &Path, column: &str) -> Result<Option<String>> {
    let mut rows = Rows::open(path)?;
    while let Some(row) = rows.next_row().map_err(|error| error.within(place(path)))? {
        if !row.text(column).is_empty() {
            return Ok(Some(row.text(column).to_owned()));
        }
    }
    Ok(None)
}

/// A file as messages name it.
pub(crate) fn place(path: &Path) -> String {
    format!("`{}`", path.display())
}

/// The head and the rest of a file, in an encoding that extends ASCII and with `\n` in line ends.
fn open_text(path: &Path) -> Result<(Vec<u8>, Box<dyn Read>)> {
    let fail = |error| Error::reading(path, error);
    let split = |mut source: Box<dyn Read>| {
        let mut head = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(fail)?;
        Ok((head, source))
    };
    if is_standard_stream(path) {
        return split(Box::new(std::io::stdin()));
    }
    let (head, rest) = split(Box::new(File::open(path).map_err(fail)?))?;
    if head.contains(&0) || head.contains(&b'\r') && !head.contains(&b'\n') {
        return split(Box::new(Cursor::new(read_text(path, MOST_MEGABYTES)?)));
    }
    Ok((head, rest))
}
