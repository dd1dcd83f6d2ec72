//! Charts and HTML pages from CSV files.

#[cfg(test)]
pub(crate) mod browser;
mod chart;
mod output;
mod page;
mod read;
mod sections;
#[cfg(test)]
mod tests;

pub(crate) use output::write_report;
pub(crate) use page::escape;
pub(crate) use read::{Row, Rows, first_cell, place};
