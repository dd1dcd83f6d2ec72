//! Fits a [`Linear`] strategy by following the slope of its loss.
//!
//! The loss of the best-scored move changes in jumps, so the fit draws each move by the softmax of
//! the scores in its place. A point is the logarithm of that softmax's sharpness, and then an angle
//! for each parameter, whose sine keeps it within its range.

use std::cell::Cell;

use super::Fit;
use super::linear::Linear;
use crate::error::{Result, bad_input};
use crate::lab::tune::result::{Generation, TuneResult};
use crate::lab::tune::tuning::Tuning;
use crate::stats::Bfgs;
use crate::strategy::Spec;
use crate::system::Phase;

const STEPS_IN_GENERATION: usize = 20;
/// A generation that gains less of the loss of random play is the last.
const SETTLED: f64 = 1e-5;
const LONGEST_STEP: f64 = 0.3;
/// The price of entropy, as a share of the loss of random play. Without one the softmax would
/// sharpen for ever, and the fit would follow the chance of single decisions.
const PRICE: f64 = 0.07;
/// At so high a price the cost has one valley. It is then halved in each generation.
const FIRST_PRICE: f64 = 32.0 * PRICE;
/// On a bound itself the sine has no slope, so a start keeps this share of the range away.
const MARGIN: f64 = 0.01;

fn coordinate(angle: f64) -> f64 {
    f64::midpoint(1.0, libm::sin(angle))
}

impl Tuning<'_> {
    pub(in crate::lab::tune) fn descend(&self, fit: &Fit, result: &mut TuneResult) -> Result<Spec> {
        let (space, generations) = (&self.space, self.request.generations);
        let _fitting = self.work.begin(Phase::Fitting, Some(generations as u64), 0);
        let linear = Linear::of(fit, space)?.ok_or_else(|| bad_input!("some scores of `{}` are no numbers, so it cannot be fitted: mend that, or tune by wins", space.start.label))?;
        let (origin, sizes) = (space.origin(), linear.sizes());
        let measure = |weights: &[f64], price| fit.pool.install(|| linear.measure(weights, price));
        let random = measure(&vec![0.0; sizes.len()], 0.0).soft_loss.max(f64::MIN_POSITIVE);

        let weights = |point: &[f64]| {
            let coordinates: Vec<f64> = point[1..].iter().copied().map(coordinate).collect();
            Linear::weights(space, &coordinates)
                .into_iter()
                .map(|it| it * libm::exp(point[0]))
                .collect::<Vec<_>>()
        };
        let price = Cell::new(FIRST_PRICE);
        let cost = |point: &[f64]| {
            let weights = weights(point);
            let found = measure(&weights, price.get() * random);
            let sharpening =
                weights.iter().zip(&found.slope).map(|(weight, slope)| weight * slope).sum();
            let turning = point[1..]
                .iter()
                .zip(&found.slope[1..])
                .map(|(&angle, slope)| slope * weights[0] * libm::cos(angle) / 2.0);
            (
                found.cost / random,
                [sharpening].into_iter().chain(turning).map(|it: f64| it / random).collect(),
            )
        };

        // At first the largest term spreads the scores about as far as a softmax can tell.
        let largest = sizes.iter().copied().fold(1e-30, f64::max);
        let angles = origin.iter().map(|at| libm::asin(2.0 * at.clamp(MARGIN, 1.0 - MARGIN) - 1.0));
        let mut search =
            Bfgs::new(cost, [libm::log(10.0 / largest)].into_iter().chain(angles).collect());
        let mut tuned = space.start.clone();
        for _ in 0..generations {
            self.work.check_cancel()?;
            let before = search.point.clone();
            let gain = search.run(STEPS_IN_GENERATION, LONGEST_STEP);
            let is_settled = price.replace(PRICE.max(price.get() / 2.0)) == PRICE && gain < SETTLED;
            let point: Vec<f64> = search.point[1..].iter().copied().map(coordinate).collect();
            let moves =
                point.iter().zip(&before[1..]).map(|(now, &then)| (now - coordinate(then)).abs());
            let mean = measure(&weights(&search.point), 0.0).soft_loss;
            let loss =
                |spec: &Spec| measure(&Linear::weights(space, &space.coordinates(spec)), 0.0).loss;
            // Whole numbers lose less to rounding when they are large, and often only their ratios count.
            let (plain, enlarged) = (space.spec_at(&point)?, space.enlarged(&point)?);
            tuned = enlarged.filter(|enlarged| loss(enlarged) < loss(&plain)).unwrap_or(plain);
            let generation = Generation {
                mean,
                best: loss(&tuned),
                sigma: moves.fold(0.0, f64::max),
                ..Generation::at(space, &tuned)
            };
            self.record(generation, &tuned, result);
            self.work.advance(1);
            if is_settled {
                break;
            }
        }
        Ok(tuned)
    }
}
