//! Results as rows under named columns, and those as CSV: written, and read back.

pub(crate) mod column;
mod read;
mod row;
mod writer;

pub use row::{Datum, Row};

pub(crate) use column::{MILLION, Unit};
pub(crate) use read::{FileKind, ParsedRow, Reader, place};
pub(crate) use row::{columns, csv_bytes};
pub(crate) use writer::append_rows;
