//! Makes a model's weights short enough to read.

use super::model::Model;
use super::vocabulary::TermId;

const DIGITS: usize = 3;

/// Only the ratios of the weights count. An earlier formula keeps its scale, and otherwise the largest
/// weight becomes 100.
pub(super) fn to_digits(model: &Model) -> Model {
    let mut weighted = model.terms.iter().zip(&model.weights);
    let earlier = weighted.find(|&(&term, &weight)| term == TermId::Earlier && weight > 0.0);
    let unit = earlier.map_or(largest(model) / 100.0, |(_, &weight)| weight);
    let rounded = |weight: &f64| {
        let digits = format!("{:.*e}", DIGITS - 1, weight / unit);
        digits.parse().unwrap_or(0.0) + 0.0
    };
    Model { weights: model.weights.iter().map(rounded).collect(), ..model.clone() }
}

pub(super) fn largest(model: &Model) -> f64 {
    model.weights.iter().fold(f64::MIN_POSITIVE, |most, weight| weight.abs().max(most))
}
