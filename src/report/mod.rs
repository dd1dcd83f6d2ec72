//! Charts and HTML pages from CSV files.

mod chart;
mod output;
mod page;
mod read;
mod results;
mod sections;
mod sheet;
#[cfg(test)]
mod tests;

pub(crate) use output::{check_report_path, write_report};
pub(crate) use results::{Row, csv_bytes, result_row};
pub(crate) use sheet::Sheet;
