//! A weighted sum of terms, and its fit to a sample by Newton's method.
//!
//! The *cost* of a model is its mean [smoothed](crate::lab::smoothed) loss, in units of the price of entropy.

use std::sync::Arc;

use super::sample::{Block, Sample, Values};
use super::vocabulary::TermId;
use crate::lab::smoothed::{Smoothed, best_scored, dot};
use crate::stats::matrix::{self, Matrix};

const MAX_STEPS: usize = 12;
/// A step that gains less cost is the last.
const SETTLED: f64 = 3e-4;
/// This share is added to each term's own curvature, so that two terms may be nearly alike.
pub(super) const RIDGE: f64 = 1e-4;

#[derive(Clone, Default)]
pub(super) struct Model {
    pub terms: Vec<TermId>,
    /// There is one for each term. It has the term's [leads](Sample::leads) in the sample at hand.
    pub values: Vec<Arc<Values>>,
    pub weights: Vec<f64>,
}

/// How the cost of a block changes with the score of each of its moves.
pub(super) struct Tangent {
    pub slopes: Vec<f32>,
    /// These weigh the moves in the variance of a decision's scores, which stands for the curvature.
    pub masses: Vec<f32>,
    /// For each decision, this is one over the sum of its masses.
    pub inverse_masses: Vec<f32>,
}

/// The cost near a model's weights, as a quadratic.
pub(super) struct Quadratic {
    /// The inverse of its curvature.
    pub inverse: Matrix,
    /// The change of the weights that leads to its lowest point.
    pub step: Vec<f64>,
}

impl Model {
    /// The new term has the weight 0.
    pub fn with(&self, term: TermId, values: Arc<Values>) -> Self {
        let mut model = self.clone();
        model.terms.push(term);
        model.values.push(values);
        model.weights.push(0.0);
        model
    }

    pub fn remove(&mut self, index: usize) {
        self.terms.remove(index);
        self.values.remove(index);
        self.weights.remove(index);
    }

    /// How many terms it has besides an earlier formula's score.
    pub fn size(&self) -> usize {
        self.terms.iter().filter(|&&term| term != TermId::Earlier).count()
    }

    /// Those of the moves in the block with this number.
    pub fn scores(&self, sample: &Sample, block: usize) -> Vec<f32> {
        let mut scores = vec![0.0; sample.blocks[block].losses.len()];
        for (values, &weight) in self.values.iter().zip(&self.weights) {
            let pairs = scores.iter_mut().zip(&values[block]);
            pairs.for_each(|(score, value)| *score += weight as f32 * value);
        }
        scores
    }

    /// The mean loss of its best-scored move, in wins.
    pub fn loss(&self, sample: &Sample) -> f64 {
        sample.means(&|number| {
            let Block { spans, losses, .. } = &sample.blocks[number];
            let scores = self.scores(sample, number);
            let chosen = spans.iter().map(|span| span.start + best_scored(&scores[span.clone()]));
            vec![chosen.map(|mv| losses[mv]).sum()]
        })[0]
    }

    pub fn cost(&self, sample: &Sample) -> f64 {
        let cost = sample.means(&|number| {
            let Block { spans, losses, .. } = &sample.blocks[number];
            let scores = self.scores(sample, number);
            let mut chances = vec![0.0; scores.len()];
            let mut cost = 0.0;
            for span in spans {
                let chances = &mut chances[span.clone()];
                let scores = &scores[span.clone()];
                cost += Smoothed::of(scores, &losses[span.clone()], sample.price, chances).cost;
            }
            vec![cost / sample.price]
        })[0];
        if cost.is_nan() { f64::INFINITY } else { cost }
    }

    pub fn tangent(&self, sample: &Sample, number: usize) -> Tangent {
        let Block { spans, losses, .. } = &sample.blocks[number];
        let scores = self.scores(sample, number);
        let mut slopes = vec![0.0; scores.len()];
        let mut masses = vec![0.0; scores.len()];
        let mut inverse_masses = Vec::with_capacity(spans.len());
        for span in spans {
            let chances = &mut masses[span.clone()];
            let smoothed =
                Smoothed::of(&scores[span.clone()], &losses[span.clone()], sample.price, chances);
            for (mv, chance) in chances.iter_mut().enumerate() {
                // Far smaller chances count for nothing, and floats that are nearly 0 are slow.
                let kept = if *chance < 1e-9 { 0.0 } else { *chance };
                let slope = kept * smoothed.excess(mv) / sample.price;
                slopes[span.start + mv] = slope;
                // The true curvature has the slope's sign, and so may lead uphill.
                *chance = kept + slope.abs();
            }
            inverse_masses.push(1.0 / chances.iter().sum::<f32>());
        }
        Tangent { slopes, masses, inverse_masses }
    }

    /// For each term, the numbers whose product with another term's values is the curvature across the two.
    pub fn bends(&self, sample: &Sample, number: usize, tangent: &Tangent) -> Vec<Vec<f32>> {
        let bend = |values: &Arc<Values>| {
            let pairs = values[number].iter().zip(&tangent.masses);
            let mut bend: Vec<f32> = pairs.map(|(value, mass)| value * mass).collect();
            for (span, inverse) in sample.blocks[number].spans.iter().zip(&tangent.inverse_masses) {
                let own = &mut bend[span.clone()];
                let mean = own.iter().sum::<f32>() * inverse;
                let masses = &tangent.masses[span.clone()];
                own.iter_mut().zip(masses).for_each(|(bend, mass)| *bend -= mean * mass);
            }
            bend
        };
        self.values.iter().map(bend).collect()
    }

    /// Those of the cost, along the weights.
    pub fn slope_and_curvature(&self, sample: &Sample) -> (Vec<f64>, Matrix) {
        let means = sample.means(&|number| {
            let tangent = self.tangent(sample, number);
            let mut sums = Vec::new();
            for (term, bend) in self.bends(sample, number, &tangent).iter().enumerate() {
                sums.push(dot(&self.values[term][number], &tangent.slopes) as f32);
                sums.extend(self.values[..=term].iter().map(|it| dot(&it[number], bend) as f32));
            }
            sums
        });
        let count = self.terms.len();
        let mut means = means.into_iter();
        let mut slope = Vec::new();
        let mut triangle: Matrix = Vec::new();
        for term in 0..count {
            slope.extend(means.next());
            let mut row: Vec<f64> = means.by_ref().take(term + 1).collect();
            row[term] = row[term] * (1.0 + RIDGE) + 1e-9;
            triangle.push(row);
        }
        let row = |a: usize| (0..count).map(|b| triangle[a.max(b)][a.min(b)]).collect();
        let curvature = (0..count).map(row).collect();
        (slope, curvature)
    }

    pub fn quadratic(&self, sample: &Sample) -> Quadratic {
        let (slope, curvature) = self.slope_and_curvature(sample);
        let inverse = matrix::inverse(curvature);
        let step = inverse.iter().map(|row| -matrix::dot(row, &slope)).collect();
        Quadratic { inverse, step }
    }

    /// Moves the weights by the multiple of `step` that lowers this cost most, and returns the new cost.
    pub fn descend(&mut self, sample: &Sample, step: &[f64], cost: f64) -> f64 {
        let start = self.weights.clone();
        let mut best = (cost, start.clone());
        let mut try_share = |share: f64| {
            self.weights = start.iter().zip(step).map(|(from, step)| from + share * step).collect();
            let cost = self.cost(sample);
            let is_better = cost < best.0;
            if is_better {
                best = (cost, self.weights.clone());
            }
            is_better
        };
        // The curvature errs on the high side, so longer steps are often better.
        if try_share(1.5) {
            let _ = [3.0, 6.0].into_iter().all(&mut try_share);
        } else {
            let _ = [0.6, 0.2, 0.05].into_iter().any(&mut try_share);
        }
        self.weights = best.1;
        best.0
    }

    /// Scales all weights by the power of two that has the lowest cost. That changes no move.
    pub fn sharpen(&mut self, sample: &Sample) {
        let scaled = |power: i32| {
            let factor = libm::exp2(power.into());
            Self { weights: self.weights.iter().map(|it| it * factor).collect(), ..self.clone() }
        };
        let costs = (-12..=6).map(|power| (scaled(power).cost(sample), power));
        *self = scaled(costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |it| it.1));
    }

    /// Finds the best weights near the present ones, and returns their cost.
    pub fn fit(&mut self, sample: &Sample) -> f64 {
        let mut cost = self.cost(sample);
        for _ in 0..MAX_STEPS {
            let step = self.quadratic(sample).step;
            let before = cost;
            cost = self.descend(sample, &step, cost);
            if before - cost < SETTLED {
                break;
            }
        }
        cost
    }
}
