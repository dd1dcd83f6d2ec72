//! Intervals, ratings and sequential tests over block scores. `docs/statistics.md` has the methods.

#[cfg(feature = "tune")]
mod bfgs;
mod elo;
mod histogram;
mod holm;
mod interval;
mod joint;
pub(crate) mod matrix;
mod ratings;
mod ratio;
#[cfg(test)]
mod sampling;
mod sprt;

#[cfg(feature = "tune")]
pub(crate) use bfgs::Bfgs;
pub(crate) use elo::{elo, rate_from_elo};
pub(crate) use histogram::Histogram;
pub(crate) use holm::holm;
pub use interval::Estimate;
pub(crate) use interval::Stopping;
pub(crate) use interval::{Scores, critical_value};
pub(crate) use joint::JointScores;
pub(crate) use ratings::{Meeting, ratings};
pub(crate) use sprt::Hypotheses;
pub use sprt::Verdict;

/// A difference whose corrected p-value is below this is called real.
pub(crate) const SIGNIFICANCE: f64 = 0.05;
pub(crate) use ratio::Ratio;
