//! Fits a [`Linear`] strategy by following the slope of its loss.
//!
//! The loss is [smoothed](crate::lab::smoothed) by a softmax. A point has the logarithm of the weight of the
//! start's scores, a weight for each parameter's term, and last the logarithm of the softmax's sharpness.
//! Each weight is measured in the size of its term, so the ranges play no part until a value leaves its own.

use std::cell::Cell;

use super::Fit;
use super::linear::{Linear, Measured};
use crate::error::{Result, bad_input};
use crate::lab::smoothed::PRICE;
use crate::lab::tune::result::{Generation, TuneResult};
use crate::lab::tune::space::Space;
use crate::lab::tune::tuning::Tuning;
use crate::stats::Bfgs;
use crate::strategy::Spec;
use crate::system::Phase;

const STEPS_IN_GENERATION: usize = 20;
/// A generation that gains less of the loss of random play is the last.
const SETTLED: f64 = 1e-5;
const LONGEST_STEP: f64 = 0.5;
/// At so high a price the cost has one valley. It is then halved in each generation.
const FIRST_PRICE: f64 = 32.0 * PRICE;
/// How hard a weight is pushed back when its value is out of bounds.
const STIFFNESS: f64 = 1.0;

/// The cost of each point.
struct Landscape<'a> {
    fit: &'a Fit,
    linear: Linear,
    /// The size of each term, with the start's scores first.
    sizes: Vec<f64>,
    /// The values of the start.
    origin: Vec<f64>,
    bounds: Vec<[f64; 2]>,
    /// The loss of random play, in which costs are measured.
    unit: f64,
    price: Cell<f64>,
}

impl<'a> Landscape<'a> {
    fn new(fit: &'a Fit, linear: Linear, space: &Space) -> Self {
        // A term that is always zero has no slope, so any size will do for it.
        let sizes: Vec<f64> =
            linear.sizes().into_iter().map(|size| if size > 0.0 { size } else { 1.0 }).collect();
        let random = fit.pool.install(|| linear.measure(&vec![0.0; sizes.len()], 0.0));
        Self {
            fit,
            linear,
            sizes,
            origin: space.values(&space.start),
            bounds: space.bounds(),
            unit: random.soft_loss.max(f64::MIN_POSITIVE),
            price: Cell::new(FIRST_PRICE),
        }
    }

    fn measure(&self, weights: &[f64], price: f64) -> Measured {
        let linear = &self.linear;
        self.fit.pool.install(|| linear.measure(weights, price))
    }

    /// The weight of each term at a point.
    fn weights(&self, point: &[f64]) -> Vec<f64> {
        let scaled = [libm::exp(point[0])].into_iter().chain(point[1..].iter().copied());
        let sharpness = libm::exp(point[self.sizes.len()]);
        scaled.zip(&self.sizes).map(|(weight, size)| sharpness * weight / size).collect()
    }

    /// The values of the parameters at a point.
    fn values(&self, point: &[f64]) -> Vec<f64> {
        let weights = self.weights(point);
        self.origin
            .iter()
            .zip(&weights[1..])
            .map(|(from, weight)| from + weight / weights[0])
            .collect()
    }

    /// Returns the cost at this point, and its slope.
    fn cost(&self, point: &[f64]) -> (f64, Vec<f64>) {
        let weights = self.weights(point);
        let found = self.measure(&weights, self.price.get() * self.unit);
        let mut cost = found.cost / self.unit;
        let sharpness = libm::exp(point[self.sizes.len()]);
        let start_weight = libm::exp(point[0]);
        let along_terms =
            found.slope.iter().zip(&self.sizes).map(|(slope, size)| sharpness * slope / size);
        let sharpening =
            found.slope.iter().zip(&weights).map(|(slope, weight)| slope * weight).sum();
        let mut slope: Vec<f64> =
            along_terms.chain([sharpening]).map(|it| it / self.unit).collect();
        slope[0] *= start_weight;
        for (term, (from, bounds)) in (1..).zip(self.origin.iter().zip(&self.bounds)) {
            let [low, high] = bounds
                .map(|bound| (bound - from) * start_weight * self.sizes[term] / self.sizes[0]);
            let nearest = point[term].max(low).min(high);
            let excess = point[term] - nearest;
            cost += STIFFNESS * excess * excess / 2.0;
            slope[term] += STIFFNESS * excess;
            slope[0] -= STIFFNESS * excess * nearest;
        }
        (cost, slope)
    }
}

impl Tuning<'_> {
    /// Returns the best point that it saw, which may be the start.
    pub(in crate::lab::tune) fn descend(&self, fit: &Fit, result: &mut TuneResult) -> Result<Spec> {
        let space = &self.space;
        let generations = self.request.generations;
        let _fitting = self.work.begin(Phase::Fitting, Some(generations as u64), 0);
        let linear = Linear::of(fit, space)?.ok_or_else(|| {
            bad_input!("some scores of `{}` are no numbers, so it cannot be fitted: mend that, or tune by wins", space.start.label)
        })?;
        let landscape = Landscape::new(fit, linear, space);
        let with_loss =
            |spec: Spec| (landscape.measure(&Linear::weights(space, &spec), 0.0).loss, spec);
        let mut search =
            Bfgs::new(|point: &[f64]| landscape.cost(point), vec![0.0; landscape.sizes.len() + 1]);
        let mut best = with_loss(space.start.clone());
        let mut centre = space.start.clone();
        for number in 1..=generations {
            self.work.check_cancel()?;
            let gain = search.run(STEPS_IN_GENERATION, LONGEST_STEP);
            let price = landscape.price.replace(PRICE.max(landscape.price.get() / 2.0));
            let values = landscape.values(&search.point);
            let plain = with_loss(space.spec_with(&values)?);
            // Whole numbers lose less to rounding when they are large, and often only their ratios count.
            let enlarged = space.enlarged(&values)?.map(with_loss);
            let (loss, spec) = enlarged.filter(|enlarged| enlarged.0 < plain.0).unwrap_or(plain);
            let moves = space.coordinates(&spec).into_iter().zip(space.coordinates(&centre));
            let generation = Generation {
                mean: landscape.measure(&landscape.weights(&search.point), 0.0).soft_loss,
                best: loss,
                sigma: moves.map(|(now, then)| (now - then).abs()).fold(0.0, f64::max),
                ..Generation::at(space, &spec)
            };
            self.show(number, &generation);
            self.work.advance(1);
            result.generations.push(generation);
            result.spec = spec.to_string();
            centre = spec.clone();
            if loss < best.0 {
                best = (loss, spec);
            }
            if price == PRICE && gain < SETTLED {
                break;
            }
        }
        Ok(best.1)
    }
}
