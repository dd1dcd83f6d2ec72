//! What `doubt=auto` means for a search.

/// The `doubt` of a search, unless its weights choose so well that they need less.
pub(super) const USUAL_DOUBT: f64 = 0.001;
pub(super) const USUAL_BUDGET: i64 = 40;
/// A spec shows the number, so it is kept short.
const STEPS_IN_ONE: f64 = 100_000.0;

/// The doubt for a budget, given what the evaluator needs at the usual one.
///
/// Whoever raises the budget wants strength, which a search only gains on the moves that it doubts.
/// An evaluator that needs more than the usual doubt keeps its own.
pub(super) fn at_budget(evaluators_doubt: f64, budget: i64) -> f64 {
    let growth = budget.max(USUAL_BUDGET) as f64 / USUAL_BUDGET as f64;
    let doubt = (evaluators_doubt * growth).min(USUAL_DOUBT.max(evaluators_doubt));
    (doubt * STEPS_IN_ONE).round() / STEPS_IN_ONE
}
