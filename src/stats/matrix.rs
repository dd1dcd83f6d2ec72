//! The little linear algebra that ratings and fits need.

pub(crate) type Matrix = Vec<Vec<f64>>;

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(feature = "tune")]
pub(super) fn identity(size: usize) -> Matrix {
    (0..size).map(|row| (0..size).map(|column| f64::from(row == column)).collect()).collect()
}

/// Inverts a positive definite matrix, which needs no pivoting, by Gauss-Jordan elimination.
pub(crate) fn inverse(mut matrix: Matrix) -> Matrix {
    for step in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[step][step], 1.0);
        let scaled: Vec<f64> = matrix[step].iter().map(|cell| cell / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&scaled).for_each(|(cell, part)| *cell -= factor * part);
        }
        matrix[step] = scaled;
    }
    matrix
}
