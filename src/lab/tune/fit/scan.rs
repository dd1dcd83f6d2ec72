//! Finds how far each parameter must move to matter, for a fit that asks its candidates.
//!
//! A search that took its steps from the ranges would depend on how wide somebody had made them.

use super::Fit;
use crate::error::Result;
use crate::lab::tune::space::Space;
use crate::strategy::Spec;

/// Each distance is this many times the last.
const GROWTH: f64 = 2.0;
const SHORTEST: f64 = 1.0 / 1024.0;
/// If no distance lowers the loss, the longest that raises it by less than this share is the scale.
const TOLERATED: f64 = 0.05;

/// What came of moving each parameter alone, to either side of the start.
pub(in crate::lab::tune) struct Scan {
    /// For each parameter, a distance that is worth trying.
    pub scales: Vec<f64>,
    /// The best point that was seen, which may be the start, and its loss.
    pub best: (Spec, f64),
}

impl Scan {
    pub fn of(fit: &Fit, space: &Space) -> Result<Self> {
        let start = space.values(&space.start);
        let start_loss = fit.loss(&space.start)?;
        let mut scan = Self { scales: Vec::new(), best: (space.start.clone(), start_loss) };
        for (index, [low, high]) in space.bounds().into_iter().enumerate() {
            // Each distance that was tried, with its loss.
            let mut tried = Vec::new();
            let distances =
                std::iter::successors(Some(SHORTEST), |distance| Some(distance * GROWTH));
            for step in
                distances.take_while(|&distance| distance <= high - low).flat_map(|it| [it, -it])
            {
                let mut values = start.clone();
                values[index] += step;
                let spec = space.spec_with(&values)?;
                if !(low..=high).contains(&values[index])
                    || space.values(&spec)[index] == start[index]
                {
                    continue;
                }
                let loss = fit.loss(&spec)?;
                tried.push((step.abs(), loss));
                if loss < scan.best.1 {
                    scan.best = (spec, loss);
                }
            }
            let best =
                tried.iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 < start_loss);
            let harmless =
                tried.iter().take_while(|it| it.1 <= start_loss * (1.0 + TOLERATED)).last();
            scan.scales
                .push(best.or(harmless).or(tried.first()).map_or((high - low) / 2.0, |it| it.0));
        }
        Ok(scan)
    }
}
