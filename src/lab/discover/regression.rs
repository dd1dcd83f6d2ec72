//! Takes terms into a quadratic one by one, and knows what each of the others would then gain.

use super::model::Model;
use super::sample::Sample;
use super::search::LEAST_NOVELTY;
use crate::stats::matrix::Matrix;

/// The slope and the curvature of the parts of the terms that the admitted ones do not explain.
pub(super) struct Regression {
    slope: Vec<f64>,
    curvature: Matrix,
    /// Each term's whole curvature.
    wholes: Vec<f64>,
}

impl Regression {
    /// No term is admitted yet.
    pub fn of(model: &Model, sample: &Sample) -> Self {
        let (slope, curvature) = model.slope_and_curvature(sample);
        let wholes = (0..slope.len()).map(|index| curvature[index][index]).collect();
        Self { slope, curvature, wholes }
    }

    /// This is one step of Gaussian elimination.
    pub fn admit(&mut self, index: usize) {
        let across = self.curvature[index].clone();
        let slope = self.slope[index];
        for (other, row) in self.curvature.iter_mut().enumerate() {
            let share = across[other] / across[index];
            row.iter_mut().zip(&across).for_each(|(cell, part)| *cell -= share * part);
            self.slope[other] -= share * slope;
        }
    }

    /// The cost that a term would save, unless it only repeats those that are admitted.
    pub fn gain(&self, index: usize) -> Option<f64> {
        let curvature = self.curvature[index][index];
        let is_novel = curvature > LEAST_NOVELTY * self.wholes[index];
        is_novel.then(|| self.slope[index] * self.slope[index] / curvature / 2.0)
    }
}
