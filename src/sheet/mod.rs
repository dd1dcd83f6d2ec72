//! Results as rows of named cells, and those as CSV.

mod row;
mod writer;

pub use row::{Cell, Row};

pub(crate) use row::{columns, csv_bytes};
pub(crate) use writer::{Sheet, append_rows, system_error, unguard};
