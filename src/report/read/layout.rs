//! Finds the header of a file, and how its cells and numbers are written.

use std::io::Read;

use super::Kind;
use super::kind::Unit;
use super::number::decimal_mark;
use crate::error::{Result, bad_input, ensure};
use crate::sheet::unguard;

const DELIMITERS: [u8; 4] = *b",;\t|";
const MOST_TITLE_LINES: usize = 50;
const MOST_COLUMNS: usize = 500;

#[derive(Debug)]
pub(super) struct Layout {
    pub kind: Kind,
    pub columns: Vec<String>,
    pub delimiter: u8,
    /// `None` if the file does not show which it uses.
    pub decimal_mark: Option<char>,
    pub header_line: u64,
    /// The offset of the line after the header.
    pub body_start: usize,
}

impl Layout {
    /// The header is the first line that names the columns of some kind, whatever the delimiter.
    pub fn find(head: &[u8]) -> Result<Self> {
        let mut body_start = 0;
        let mut nearest: Option<(usize, String)> = None;
        let lines = head.split_inclusive(|&byte| byte == b'\n').take(MOST_TITLE_LINES);
        for (header_line, line) in (1..).zip(lines) {
            body_start += line.len();
            for delimiter in DELIMITERS {
                let record = records(line, delimiter).into_byte_records().flatten().next();
                let columns: Vec<String> =
                    cells(&record.unwrap_or_default()).iter().map(|cell| name(cell)).collect();
                for kind in Kind::ALL {
                    let (found, missing): (Vec<&str>, Vec<&str>) =
                        kind.required().iter().partition(|&name| columns.iter().any(|c| c == name));
                    if missing.is_empty() {
                        let decimal_mark = shown_mark(&head[body_start..], delimiter, &columns);
                        return Self {
                            kind,
                            columns,
                            delimiter,
                            decimal_mark,
                            header_line,
                            body_start,
                        }
                        .checked();
                    }
                    if found.len() >= 2 && nearest.as_ref().is_none_or(|it| missing.len() < it.0) {
                        let lack = format!("line {header_line} lacks `{}`", missing.join("`, `"));
                        nearest = Some((missing.len(), lack));
                    }
                }
            }
        }
        let cause = nearest.map_or("no header with known columns".to_owned(), |it| it.1);
        Err(bad_input!(
            "{cause}. Pass the CSV of a run, experiment, league, game record or tuning, \
             with its header in the first {MOST_TITLE_LINES} lines"
        ))
    }

    fn checked(self) -> Result<Self> {
        let line = self.header_line;
        ensure!(
            self.columns.len() <= MOST_COLUMNS,
            "line {line}: more than {MOST_COLUMNS} columns. Delete those that you do not need"
        );
        for (index, column) in self.columns.iter().enumerate() {
            ensure!(
                column.is_empty() || !self.columns[..index].contains(column),
                "line {line}: two columns are named `{column}`. Delete or rename one"
            );
        }
        Ok(self)
    }

    pub fn is_header(&self, cells: &[String]) -> bool {
        cells.iter().map(|cell| name(cell)).eq(self.columns.iter().map(String::as_str))
    }
}

/// The decimal mark of the first measurement that can be read in only one way.
fn shown_mark(body: &[u8], delimiter: u8, columns: &[String]) -> Option<char> {
    let in_row = |record: csv::ByteRecord| {
        let cells = cells(&record).into_iter().zip(columns);
        let mut numbers = cells.filter(|(_, column)| Unit::of(column) != Unit::Text);
        numbers.find_map(|(cell, _)| decimal_mark(&cell))
    };
    let shown = records(body, delimiter).into_byte_records().flatten().find_map(in_row);
    shown.or((delimiter == b',').then_some('.'))
}

pub(super) fn records<R: Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .from_reader(source)
}

/// Cells as trimmed text on one line, with nothing that XML forbids.
pub(super) fn cells(record: &csv::ByteRecord) -> Vec<String> {
    let text = |bytes| {
        let decoded = std::str::from_utf8(bytes).map_or_else(
            |_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
            Into::into,
        );
        let unprintable = |c: char| c.is_control() || "\u{feff}\u{fffe}\u{ffff}".contains(c);
        unguard(decoded.trim()).replace(unprintable, " ").trim().to_owned()
    };
    record.iter().map(text).collect()
}

fn name(cell: &str) -> String {
    cell.trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}
