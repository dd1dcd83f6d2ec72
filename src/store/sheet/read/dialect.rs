//! Finds the header of a file, and how its cells and numbers are written.

use std::io::Read;

use super::FileKind;
use super::number::decimal_mark;
use crate::error::{Result, bad_input, ensure};
use crate::store::sheet::writer::unguard;
use crate::store::sheet::{Unit, column};

const DELIMITERS: [u8; 4] = *b",;\t|";
const MAX_TITLE_LINES: usize = 50;
const MAX_COLUMNS: usize = 5000;
/// The files of `sim` that no command takes as input, each by a column that only it has.
const UNREAD: [(&str, &str); 2] =
    [(column::CHOICES, "decision records"), ("rollouts", "an analysis")];

#[derive(Debug)]
pub(super) struct Dialect {
    pub kind: FileKind,
    pub columns: Vec<String>,
    pub delimiter: u8,
    pub line_end: u8,
    /// `None` if the file does not show which it uses.
    pub decimal_mark: Option<char>,
    pub header_line: u64,
    /// The offset of the line after the header.
    pub body_start: usize,
}

impl Dialect {
    /// The header is the first line that names the columns of some kind, with any of the delimiters.
    pub fn find(head: &[u8], kinds: &[FileKind]) -> Result<Self> {
        let line_end = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut body_start = 0;
        let mut nearest = None::<(usize, String)>;
        let mut unread = None;
        let lines = head.split_inclusive(|&byte| byte == line_end).take(MAX_TITLE_LINES);
        for (header_line, line) in (1..).zip(lines) {
            body_start += line.len();
            for delimiter in DELIMITERS {
                let mut dialect = Self {
                    kind: FileKind::Run,
                    columns: Vec::new(),
                    delimiter,
                    line_end,
                    decimal_mark: None,
                    header_line,
                    body_start,
                };
                let record = dialect.records(line).into_byte_records().flatten().next();
                dialect.columns =
                    cells(&record.unwrap_or_default()).iter().map(|cell| name(cell)).collect();
                let has = |name: &str| dialect.columns.iter().any(|it| it == name);
                if let Some((_, content)) =
                    UNREAD.iter().find(|(mark, _)| has(mark) && has(column::SEED))
                {
                    unread = Some(content);
                }
                for &kind in kinds {
                    let (found, missing): (Vec<&str>, Vec<&str>) =
                        kind.required().iter().partition(|name| has(name));
                    if missing.is_empty() {
                        let decimal_mark = dialect.shown_mark(&head[body_start..]);
                        return Self { kind, decimal_mark, ..dialect }.checked();
                    }
                    if found.len() >= 2 && nearest.as_ref().is_none_or(|it| missing.len() < it.0) {
                        let lack = format!("line {header_line} lacks `{}`", missing.join("`, `"));
                        nearest = Some((missing.len(), lack));
                    }
                }
            }
        }
        let cause = nearest.map_or("no header with known columns".to_owned(), |it| it.1);
        let wanted = match kinds {
            [FileKind::Decisions] => "decision records",
            _ => {
                "the CSV of a run, experiment, league, record of games or the board, loss, tuning or discovery"
            }
        };
        if let Some(content) = unread.filter(|&&content| content != wanted) {
            return Err(bad_input!("it holds {content}. Pass {wanted}"));
        }
        Err(bad_input!(
            "{cause}. Pass {wanted}, with its header in the first {MAX_TITLE_LINES} lines"
        ))
    }

    fn checked(self) -> Result<Self> {
        let line = self.header_line;
        ensure!(
            self.columns.len() <= MAX_COLUMNS,
            "line {line}: more than {MAX_COLUMNS} columns. Delete those that you do not need"
        );
        for (index, column) in self.columns.iter().enumerate() {
            ensure!(
                column.is_empty() || !self.columns[..index].contains(column),
                "line {line}: two columns are named `{column}`. Delete or rename one"
            );
        }
        Ok(self)
    }

    pub fn is_header<'a>(&self, cells: impl Iterator<Item = &'a str>) -> bool {
        cells.map(name).eq(self.columns.iter().map(String::as_str))
    }

    /// The decimal mark of the first measurement that can be read in only one way.
    fn shown_mark(&self, body: &[u8]) -> Option<char> {
        let in_row = |record: csv::ByteRecord| {
            let cells = cells(&record).into_iter().zip(&self.columns);
            let mut numbers = cells.filter(|(_, column)| Unit::of(column) != Unit::Text);
            numbers.find_map(|(cell, _)| decimal_mark(&cell))
        };
        let shown = self.records(body).into_byte_records().flatten().find_map(in_row);
        shown.or((self.delimiter == b',').then_some('.'))
    }

    pub fn records<R: Read>(&self, source: R) -> csv::Reader<R> {
        csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .terminator(csv::Terminator::Any(self.line_end))
            .has_headers(false)
            .flexible(true)
            .from_reader(source)
    }
}

/// Cells as trimmed text on one line, with nothing that XML forbids.
pub(super) fn cells(record: &csv::ByteRecord) -> Vec<String> {
    let text = |bytes| {
        let decoded = String::from_utf8_lossy(bytes);
        let unprintable = |c: char| c.is_control() || "\u{feff}\u{fffe}\u{ffff}".contains(c);
        unguard(decoded.trim()).replace(unprintable, " ").trim().to_owned()
    };
    record.iter().map(text).collect()
}

fn name(cell: &str) -> String {
    cell.trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}
