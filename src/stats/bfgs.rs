//! Finds a minimum of a smooth function from its slopes, by the BFGS method.

use super::matrix::{Matrix, dot, identity};

/// A step must gain this share of what its slope promises.
const ENOUGH: f64 = 1e-4;
const MAX_HALVINGS: usize = 12;

pub(crate) struct Bfgs<F> {
    /// Gives the value and the slope.
    function: F,
    pub point: Vec<f64>,
    value: f64,
    slope: Vec<f64>,
    /// The estimate of the inverse curvature.
    inverse: Matrix,
}

impl<F: Fn(&[f64]) -> (f64, Vec<f64>)> Bfgs<F> {
    pub fn new(function: F, point: Vec<f64>) -> Self {
        Self { function, value: 0.0, slope: Vec::new(), inverse: identity(point.len()), point }
    }

    /// Returns how far the value fell. The function may have changed a little since the last time.
    pub fn run(&mut self, steps: usize, longest: f64) -> f64 {
        (self.value, self.slope) = (self.function)(&self.point);
        let before = self.value;
        for _ in 0..steps {
            // What it has learned of the curvature may be all that is in the way.
            if !self.step(longest)
                && std::mem::replace(&mut self.inverse, identity(self.point.len())) == self.inverse
            {
                break;
            }
        }
        before - self.value
    }

    /// Moves no coordinate further than `longest`. Returns whether it found a lower point.
    fn step(&mut self, longest: f64) -> bool {
        let mut step: Vec<f64> = self.inverse.iter().map(|row| -dot(row, &self.slope)).collect();
        let mut share =
            (longest / step.iter().fold(0.0, |most, part| part.abs().max(most))).min(1.0);
        for _ in 0..MAX_HALVINGS {
            step.iter_mut().for_each(|part| *part *= share);
            let point: Vec<f64> =
                self.point.iter().zip(&step).map(|(at, step)| at + step).collect();
            let (value, slope) = (self.function)(&point);
            if value < self.value + ENOUGH * dot(&step, &self.slope) {
                let change: Vec<f64> =
                    slope.iter().zip(&self.slope).map(|(new, old)| new - old).collect();
                self.learn(&step, &change);
                self.point = point;
                self.value = value;
                self.slope = slope;
                return true;
            }
            share = 0.5;
        }
        false
    }

    /// It learns from how the slope changed over a step.
    fn learn(&mut self, step: &[f64], change: &[f64]) {
        let curvature = dot(step, change);
        // Where the function bends down, longer steps are safe.
        if curvature <= 0.0 {
            return self.inverse.iter_mut().flatten().for_each(|cell| *cell *= 2.0);
        }
        let expected: Vec<f64> = self.inverse.iter().map(|row| dot(row, change)).collect();
        let stretch = 1.0 + dot(change, &expected) / curvature;
        for (a, row) in self.inverse.iter_mut().enumerate() {
            for (b, cell) in row.iter_mut().enumerate() {
                *cell +=
                    (stretch * step[a] * step[b] - expected[a] * step[b] - step[a] * expected[b])
                        / curvature;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_valley_of_rosenbrock_to_its_end() {
        let valley = |at: &[f64]| {
            let short = 1.0 - at[0];
            let aside = at[1] - at[0] * at[0];
            (
                short * short + 100.0 * aside * aside,
                vec![-2.0 * short - 400.0 * at[0] * aside, 200.0 * aside],
            )
        };
        let mut search = Bfgs::new(valley, vec![-1.2, 1.0]);
        search.run(100, 0.5);
        assert!(search.point.iter().all(|it| (it - 1.0).abs() < 1e-6));
    }
}
