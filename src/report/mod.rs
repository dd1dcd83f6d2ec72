//! Charts and HTML pages from CSV files.

mod chart;
mod output;
mod page;
mod read;
mod sections;
#[cfg(test)]
mod tests;

pub(crate) use output::write_report;
pub(crate) use read::first_cell;
