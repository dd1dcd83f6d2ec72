//! The plan of a search: how many rounds it has, and how they differ.

/// The usual size of a formula.
pub(super) const TERMS: usize = 20;
const DECISIONS: u64 = 100_000;
/// The first rounds pay so many times the usual price of entropy. A rough formula fits more surely then.
const SOFTNESS: [f64; 2] = [4.0, 2.0];
/// A card is rougher still, in every round.
const CARD_SOFTNESS: f64 = 8.0;
/// A round grows the formula by at least so many terms beyond those that are wanted.
const SPARE_TERMS: usize = 25;
pub(super) const PRICE_OF_LENGTH: f64 = 0.001;

/// How many decisions a formula of this size is fitted to by default. More terms need more.
pub(super) fn usual_decisions(terms: usize) -> u64 {
    DECISIONS * terms.clamp(TERMS, 2 * TERMS) as u64 / TERMS as u64
}

/// A larger formula takes more rounds to settle.
pub(super) fn count(terms: usize) -> usize {
    SOFTNESS.len() + 1 + terms.clamp(TERMS, 2 * TERMS).saturating_sub(TERMS) / 10
}

pub(super) fn softness(round: usize, is_card: bool) -> f64 {
    if is_card { CARD_SOFTNESS } else { SOFTNESS.get(round).copied().unwrap_or(1.0) }
}

/// How many terms a formula has before it is pruned.
pub(super) fn grown_size(terms: usize) -> usize {
    terms + terms.clamp(SPARE_TERMS, 2 * TERMS)
}

/// The first round only sketches the formula, on half the decisions.
pub(super) fn is_sketch(round: usize) -> bool {
    round == 0
}

/// The later terms of a large formula save less, and so pay less. A sketch keeps to shorter terms.
pub(super) fn price_of_length(terms: usize, round: usize) -> f64 {
    let price = PRICE_OF_LENGTH * (TERMS as f64 / terms.max(TERMS) as f64);
    if is_sketch(round) { 2.0 * price } else { price }
}
