//! Writes CSV in which a user's text stays text, even in a spreadsheet.

use std::io::{self, Write};

/// Makes a spreadsheet take a cell as text.
const GUARD: char = '\'';

/// A CSV file on its way out. Every row must be as long as the header.
pub(crate) struct Sheet<W: Write>(csv::Writer<W>);

impl<W: Write> Sheet<W> {
    pub fn new(writer: W, header: &[&str]) -> io::Result<Self> {
        let mut sheet = Self(csv::Writer::from_writer(writer));
        sheet.row(header)?;
        Ok(sheet)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        for cell in cells {
            let cell = cell.as_ref();
            let written = if needs_guard(cell) {
                self.0.write_field(format!("{GUARD}{cell}"))
            } else {
                self.0.write_field(cell)
            };
            written.map_err(system_error)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(system_error)
    }

    /// Flushes the rows and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Adds rows of one length to a file in memory.
pub(crate) fn append_rows<Cells: IntoIterator<Item = impl AsRef<str>>>(
    file: &mut Vec<u8>,
    rows: impl IntoIterator<Item = Cells>,
) {
    let mut sheet = Sheet(csv::WriterBuilder::new().buffer_capacity(256).from_writer(file));
    let written = rows.into_iter().try_for_each(|row| sheet.row(row)).and_then(|()| sheet.finish());
    written.expect("rows of one length can be written to memory");
}

/// Keeps the kind of the error, so that callers can tell a closed pipe from a full disk.
pub(crate) fn system_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("malformed CSV: {other:?}")),
    }
}

/// The text of a cell as it was before [`Sheet`] guarded it.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Text that already looks guarded gets another guard, so that [`unguard`] is exact.
fn needs_guard(cell: &str) -> bool {
    let text = cell.trim_start_matches([GUARD, ' ']);
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.parse().is_ok_and(f64::is_finite)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(cell: &str) -> String {
        let mut sheet = Sheet::new(Vec::new(), &["a"]).unwrap();
        sheet.row([cell]).unwrap();
        String::from_utf8(sheet.finish().unwrap()).unwrap()[2..].trim_end().to_owned()
    }

    #[test]
    fn formulas_are_guarded_and_read_back() {
        for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "'=1", "-inf", "\t=1"] {
            assert_eq!(written(formula), format!("'{formula}"));
            assert_eq!(unguard(&written(formula)), formula);
        }
    }

    #[test]
    fn numbers_and_plain_text_are_left_alone() {
        for plain in ["-0.5", "-1e-7", "0+3", "<b>", "'tis", "a=b"] {
            assert_eq!(written(plain), plain);
            assert_eq!(unguard(plain), plain);
        }
        assert_eq!(written("a,b"), "\"a,b\"");
    }
}
