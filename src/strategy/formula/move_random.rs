//! `move.random`. The machine reads only small bytes, so the number comes in digits.

use crate::game::dice::Key;

pub(super) const DIGITS: u8 = 3;
const DIGIT_BITS: u8 = 7;
pub(super) const BASE: u8 = 1 << DIGIT_BITS;
/// What the last digit is worth.
pub(super) const UNIT: f32 = 1.0 / (1 << (DIGITS * DIGIT_BITS)) as f32;

/// One digit for the move with this index in a decision. Digit 0 is worth the most.
#[inline]
pub(super) fn digit(decision: Key, index: usize, place: u8) -> u8 {
    (decision.child(index as u64).bits() >> (place * DIGIT_BITS)) as u8 % BASE
}

/// The whole number, from 0 up to 1.
pub(crate) fn of_move(decision: Key, index: usize) -> f32 {
    let digits = (0..DIGITS).map(|place| f32::from(digit(decision, index, place)));
    digits.fold(0.0, |sum, digit| sum * f32::from(BASE) + digit) * UNIT
}
