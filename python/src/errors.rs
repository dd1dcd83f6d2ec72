//! The toolkit's errors as Python's exceptions.

use aggravation::Error;
use pyo3::exceptions::{PyBlockingIOError, PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub fn exception(error: Error) -> PyErr {
    match error {
        // The kind picks the subclass of `OSError`.
        Error::File { ref source, .. } => {
            std::io::Error::new(source.kind(), error.to_string()).into()
        }
        Error::Busy { .. } => PyBlockingIOError::new_err(error.to_string()),
        Error::Strategy(cause) => match cause.downcast::<PyErr>() {
            Ok(raised) => *raised,
            Err(cause) => PyRuntimeError::new_err(cause.to_string()),
        },
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => bad_value(error.to_string()),
    }
}

pub fn bad_value(message: String) -> PyErr {
    PyValueError::new_err(message)
}

/// An `int` from 0 up. Unlike a plain conversion, a refusal says which argument is wrong.
pub fn unsigned<T: TryFrom<i128>>(name: &str, number: i128) -> PyResult<T> {
    T::try_from(number).map_err(|_| {
        bad_value(format!("`{name}` cannot be {number}: use a whole number from 0 to {}", u64::MAX))
    })
}
