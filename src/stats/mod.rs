//! Intervals, ratings and sequential tests over block scores.

mod interval;

pub(crate) use interval::{Estimate, Scores};
