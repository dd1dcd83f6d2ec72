//! A row of a result, whose cells keep their types until they are written.

use std::borrow::Cow;
use std::fmt;

use tiny_sort::stable::sort_by_key;

use super::{append_rows, column};

/// One value of a result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// No value.
    Empty,
    /// A count, or a number that names something.
    Whole(u64),
    /// A measurement. It is written with six decimals.
    Real(f64),
    /// A p-value. Below 0.001 it is written with four significant digits, down to 1e-300.
    Probability(f64),
    /// What a bot makes of a move. It is written with as many digits as it needs.
    Score(f32),
    /// Words.
    Text(String),
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Whole(number) => number.fmt(out),
            Self::Probability(chance) if *chance < 0.001 => {
                write!(out, "{:.3e}", chance.max(1e-300))
            }
            Self::Real(number) | Self::Probability(number) => write!(out, "{number:.6}"),
            Self::Score(score) => score.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

macro_rules! cells_from {
    ($($type:ty => $cell:expr),* $(,)?) => {$(
        impl From<$type> for Datum {
            fn from(value: $type) -> Self {
                $cell(value)
            }
        }
    )*};
}

cells_from! {
    u64 => Self::Whole,
    usize => |count| Self::Whole(count as u64),
    f64 => Self::Real,
    String => Self::Text,
    &str => |text: &str| Self::Text(text.to_owned()),
}

impl<T: Into<Self>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// Cells with the names of their columns, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row(Vec<(Cow<'static, str>, Datum)>);

impl Row {
    /// The cell in this column, which is empty if there is no such column.
    pub fn get(&self, column: &str) -> &Datum {
        self.0.iter().find(|(name, _)| name == column).map_or(&Datum::Empty, |(_, cell)| cell)
    }

    #[must_use]
    pub(crate) fn with(
        mut self,
        column: impl Into<Cow<'static, str>>,
        cell: impl Into<Datum>,
    ) -> Self {
        self.0.push((column.into(), cell.into()));
        self
    }

    #[must_use]
    pub(crate) fn followed_by(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

/// Every column of any row, in the order in which they first appear, but for the [`column::LATER`] ones.
pub(crate) fn columns(rows: &[Row]) -> Vec<&str> {
    let mut columns = Vec::new();
    for (name, _) in rows.iter().flat_map(|row| &row.0) {
        if !columns.contains(&&**name) {
            columns.push(&**name);
        }
    }
    sort_by_key(&mut columns, |name| column::LATER.iter().position(|later| later == name));
    columns
}

pub(crate) fn csv_bytes(rows: &[Row]) -> Vec<u8> {
    let header = columns(rows);
    let cells =
        |row: &Row| header.iter().map(|column| row.get(column).to_string()).collect::<Vec<_>>();
    let mut file = Vec::new();
    append_rows(&mut file, [&header]);
    append_rows(&mut file, rows.iter().map(cells));
    file
}
