//! One row of a file, whose cells are found by the name of their column.

use std::rc::Rc;

use tiny_sort::stable::sort;

use super::dialect::Dialect;
use super::number;
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::game::Rules;
use crate::stats::Estimate;
use crate::store::sheet::{Unit, column};

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "average", "mean", "count"];

#[derive(Debug)]
pub(crate) struct ParsedRow {
    dialect: Rc<Dialect>,
    line: u64,
    cells: csv::StringRecord,
}

impl ParsedRow {
    pub(super) fn new(dialect: Rc<Dialect>, line: u64, cells: Vec<String>) -> Self {
        Self { dialect, line, cells: cells.into() }
    }

    /// A repeat of the header counts as blank too.
    pub(super) fn is_blank(&self) -> bool {
        self.cells.as_slice().is_empty() || self.dialect.is_header(self.cells.iter())
    }

    /// A bot may have such a label too, but then its row is complete.
    pub(super) fn is_total(&self) -> bool {
        let first = self.cells.iter().find(|cell| !cell.is_empty()).unwrap_or_default();
        let is_named =
            TOTALS.iter().any(|word| word.eq_ignore_ascii_case(first.trim_end_matches(':')));
        let lacks =
            |name| self.dialect.columns.iter().any(|it| it == name) && self.text(name).is_empty();
        let is_led_by_number = Unit::of(&self.dialect.columns[0]) == Unit::Count
            || self.dialect.columns[0] == column::GAME;
        is_named
            && (self.missing().is_some()
                || lacks(column::RULES)
                || (is_led_by_number && self.cells[0] == *first))
    }

    fn missing(&self) -> Option<&str> {
        // An empty winner is an unfinished game, and an empty kind a bot with no mistake.
        let mut required = self
            .dialect
            .kind
            .required()
            .iter()
            .copied()
            .filter(|&name| ![column::WINNER, column::PLAYED, column::BETTER].contains(&name));
        required.find(|name| self.text(name).is_empty())
    }

    pub(super) fn checked(self) -> Result<Self> {
        let line = self.line;
        let columns = self.dialect.columns.len();
        ensure!(
            self.cells.iter().skip(columns).all(str::is_empty),
            "line {line} has {} cells under {columns} columns. Put quotes around a cell that holds {}",
            self.cells.len(),
            quote(&char::from(self.dialect.delimiter).to_string())
        );
        match self.missing() {
            Some(column) => Err(bad_input!(
                "line {line}, column `{column}` is empty. Fill it in, or delete the row"
            )),
            None => Ok(self),
        }
    }

    /// The names of the columns that begin with `prefix`, sorted so that their order in the file
    /// does not matter.
    pub fn columns_from(&self, prefix: &str) -> Vec<&str> {
        let columns = self.dialect.columns.iter().map(String::as_str);
        let mut names: Vec<&str> = columns.filter(|name| name.starts_with(prefix)).collect();
        sort(&mut names);
        names
    }

    pub fn line(&self) -> u64 {
        self.line
    }

    /// Empty if the column is missing.
    pub fn text(&self, column: &str) -> &str {
        let index = self.dialect.columns.iter().position(|name| name == column);
        index.and_then(|index| self.cells.get(index)).unwrap_or_default()
    }

    pub fn number(&self, column: &str) -> Result<f64> {
        let value = number::parse(self.text(column), self.dialect.decimal_mark)
            .map_err(|reason| self.fault(column, reason))?;
        let reason = match Unit::of(column) {
            Unit::Count if value < 0.0 || value.fract() != 0.0 => "must be a whole number from 0",
            Unit::Rate | Unit::PValue if !(0.0..=1.0).contains(&value) => {
                "must lie between 0 and 1. Write a percentage with its % sign"
            }
            Unit::Cost if value < 0.0 => "must not be negative",
            Unit::Gap if value.abs() > 1.0 => {
                "must lie between -1 and 1. Write a percentage with its % sign"
            }
            _ => return Ok(value),
        };
        Err(self.fault(column, reason))
    }

    /// `None` if the cell is empty or the column is missing.
    pub fn optional(&self, column: &str) -> Result<Option<f64>> {
        if self.text(column).is_empty() { Ok(None) } else { self.number(column).map(Some) }
    }

    /// From the columns of a value and of the two ends of its interval.
    pub fn estimate(&self, [value, low, high]: [&str; 3]) -> Result<Estimate> {
        let estimate = Estimate {
            value: self.number(value)?,
            low: self.number(low)?,
            high: self.number(high)?,
        };
        if estimate.low > estimate.high {
            return Err(
                self.fault(low, &format!("is above `{high}`. Check the order of the columns"))
            );
        }
        Ok(estimate)
    }

    /// A spreadsheet may have made `7.0` or `1,000` of it, and rounds the longer ones.
    pub fn seed(&self) -> Result<u64> {
        // Written in full, it keeps 15 digits. With an exponent it may have lost any.
        let rounded_from = if self.text(column::SEED).contains(['e', 'E']) { 1e11 } else { 1e15 };
        self.text(column::SEED).parse().or_else(|_| {
        let is_exact = |seed: &f64| seed.fract() == 0.0 && (0.0..rounded_from).contains(seed);
        let seed = self.number(column::SEED).ok().filter(is_exact);
        seed.map(|seed| seed as u64).ok_or_else(|| {
            self.fault(column::SEED, "is no seed, or is so long that it may have been rounded. Write it with all its digits and nothing else")
        })
    })
    }

    /// The default ones if it names none.
    pub fn rules(&self) -> Result<Rules> {
        match self.text(column::RULES) {
            "" => Ok(Rules::default()),
            rules => rules
                .parse()
                .map_err(|error| self.fault(column::RULES, &format!("cannot be read: {error}"))),
        }
    }

    /// The level of an experiment's factor, if it is a quantity. Seeds and arms only look like one.
    pub fn level(&self, column: &str) -> Option<f64> {
        let factor = column.strip_prefix(column::FACTOR)?;
        self.number(column).ok().filter(|_| !matches!(factor, column::SEED | column::ARMS))
    }

    /// The cell as a report prints it.
    pub fn shown(&self, column: &str) -> Result<String> {
        Ok(match Unit::of(column) {
            Unit::Text => self
                .level(column)
                .map_or_else(|| self.text(column).to_owned(), |level| level.to_string()),
            unit => self.optional(column)?.map_or(String::new(), |value| unit.show(value)),
        })
    }

    pub fn fault(&self, column: &str, reason: &str) -> Error {
        bad_input!("line {}, column `{column}`: {} {reason}", self.line, quote(self.text(column)))
    }
}
