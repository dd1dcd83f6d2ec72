//! Charts and HTML pages from CSV files.

mod chart;
mod output;
mod page;
mod read;
mod sections;
#[cfg(test)]
mod tests;

pub(crate) use output::{check_report_path, write_report};
