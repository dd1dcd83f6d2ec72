//! What a job gives back.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::sheet;
use super::sheet::Row;
use crate::error::Error;

/// The results of a finished job, or why there are none. `?` turns the latter into an [`Error`].
pub type Played<T> = Result<Results<T>, Failure<T>>;

/// A job's typed result, whose fields it shows as its own, and the same as CSV. It prints as the
/// summary of the `sim` command.
#[derive(Clone, Debug)]
pub struct Results<T> {
    pub(crate) value: T,
    pub(crate) rows: Vec<Row>,
    pub(crate) file: Option<PathBuf>,
    /// Whether any of the job's data went to standard output.
    pub(crate) took_stdout: bool,
}

impl<T> Results<T> {
    /// The rows of the CSV file.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The names of its columns, in order.
    pub fn columns(&self) -> Vec<&str> {
        sheet::columns(&self.rows)
    }

    /// Its bytes.
    pub fn csv(&self) -> Vec<u8> {
        sheet::csv_bytes(&self.rows)
    }

    /// The file that was written, if any was.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The typed result alone.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Results<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: fmt::Display> fmt::Display for Results<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(out)
    }
}

/// Why a job did not finish, with whatever it had found.
#[derive(thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Failure<T> {
    /// The cause.
    pub error: Error,
    /// The partial results or, if it was only their file that failed, the whole ones.
    pub results: Option<Box<Results<T>>>,
}

impl<T> fmt::Debug for Failure<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.error.fmt(out)
    }
}

impl<T> From<Error> for Failure<T> {
    fn from(error: Error) -> Self {
        Self { error, results: None }
    }
}

impl<T> From<Failure<T>> for Error {
    fn from(failure: Failure<T>) -> Self {
        failure.error
    }
}
