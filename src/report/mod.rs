//! Charts and HTML pages from CSV files.

mod sheet;

pub(crate) use sheet::Sheet;
