//! Writes CSV in which a user's text stays text, even in a spreadsheet.

/// Makes a spreadsheet take a cell as text.
const GUARD: char = '\'';

/// Adds rows of one length to a file in memory.
pub(crate) fn append_rows<Cells: IntoIterator<Item = impl AsRef<str>>>(
    file: &mut Vec<u8>,
    rows: impl IntoIterator<Item = Cells>,
) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(file);
    for row in rows {
        let guarded =
            |cell: &str| if needs_guard(cell) { format!("{GUARD}{cell}") } else { cell.to_owned() };
        let written = writer.write_record(row.into_iter().map(|cell| guarded(cell.as_ref())));
        written.expect("rows of one length can be written to memory");
    }
}

/// The text of a cell as it was before [`append_rows`] guarded it.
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
        let mut file = Vec::new();
        append_rows(&mut file, [[cell]]);
        String::from_utf8(file).unwrap().trim_end().to_owned()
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
