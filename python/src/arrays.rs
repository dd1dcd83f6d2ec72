//! Lists of numbers to and from NumPy.

use aggravation::env::Prediction;
use numpy::{
    Element, IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArrayDyn,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::errors::bad_value;

/// Rows of `width` cells, with no copy.
pub fn table<T: Element>(py: Python, cells: Vec<T>, width: usize) -> PyResult<Bound<PyArray2<T>>> {
    let rows = cells.len() / width;
    cells.into_pyarray(py).reshape([rows, width])
}

/// Any row of integers that `numpy.asarray` takes, such as a list or a tensor.
pub fn actions(given: &Bound<PyAny>) -> PyResult<Vec<i64>> {
    let py = given.py();
    let array = py.import("numpy")?.call_method1("asarray", (given,))?;
    let dtype = array.getattr("dtype")?;
    let shape = array.getattr("shape")?;
    if !matches!(dtype.getattr("kind")?.extract()?, 'i' | 'u') || shape.len()? != 1 {
        return Err(bad_value(format!(
            "actions must be one row of integers, not an array of {dtype} with shape {shape}"
        )));
    }
    let wide =
        array.call_method("astype", ("int64",), Some(&[("order", "C")].into_py_dict(py)?))?;
    Ok(wide.extract::<PyReadonlyArray1<i64>>()?.to_vec()?)
}

/// Any array of numbers that `numpy.asarray` takes. `source` is who returned it.
pub fn numbers(given: &Bound<PyAny>, source: &str) -> PyResult<Prediction> {
    let py = given.py();
    let array =
        py.import("numpy")?.call_method1("asarray", (given, "float64", "C")).map_err(|cause| {
            let error =
                bad_value(format!("{source} returned no array of numbers: {}", cause.value(py)));
            error.set_cause(py, Some(cause));
            error
        })?;
    let array = array.extract::<PyReadonlyArrayDyn<f64>>()?;
    Ok(Prediction {
        shape: array.shape().to_vec(),
        cells: array.as_array().iter().copied().collect(),
    })
}
