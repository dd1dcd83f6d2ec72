//! Moves in lanes, and finding one by its number, as a uniform choice does.

use super::geometry::{Geometry, Lookup};
use super::legal::Legal;
use super::vector::{Bytes, Mask};
use crate::game::{MAX_MARBLES, Place};
use crate::system::backend::Backend;

const BITS_SET: Lookup = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// Table `n` gives the place of a nibble's set bit number `n`.
const NTH_BIT: [Lookup; 4] = {
    let mut tables = [[0; 16]; 4];
    let mut entry = 0;
    while entry < 16 * 4 {
        let nibble = entry / 4;
        let bit = entry % 4;
        if nibble >> bit & 1 == 1 {
            tables[BITS_SET[nibble & ((1 << bit) - 1)] as usize][nibble] = bit as u8;
        }
        entry += 1;
    }
    tables
};

/// A move for each game. A pass goes from base to base.
#[derive(Clone, Copy)]
pub(super) struct Chosen<B: Backend> {
    pub from: Bytes<B>,
    pub to: Bytes<B>,
    /// It is 1 or 0.
    pub shortcuts: Bytes<B>,
}

impl<B: Backend> Chosen<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn pass(cpu: B) -> Self {
        let base = Bytes::splat(cpu, Place::BASE);
        Self { from: base, to: base, shortcuts: Bytes::splat(cpu, 0) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, mask: Mask<B>, other: Self) {
        self.from.set(mask, other.from);
        self.to.set(mask, other.to);
        self.shortcuts.set(mask, other.shortcuts);
    }
}

/// The legal moves, numbered in the engine's order.
pub(super) struct Numbered<'a, B: Backend> {
    legal: &'a Legal<B>,
    /// For each marble, this says how many moves it and those before it have.
    ends: [Bytes<B>; MAX_MARBLES],
}

impl<'a, B: Backend> Numbered<'a, B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(legal: &'a Legal<B>) -> Self {
        let mut total = Bytes::splat(legal.roll.cpu, 0);
        let mut ends = [total; MAX_MARBLES];
        for (end, options) in ends.iter_mut().zip(&legal.marbles) {
            total = total
                + options.bits.low_nibble().lookup(&BITS_SET)
                + options.bits.high_nibble().lookup(&BITS_SET);
            *end = total;
        }
        Self { legal, ends }
    }

    /// A pass that is forced is not counted.
    #[cfg_attr(optimised, inline(always))]
    pub fn count(&self) -> Bytes<B> {
        self.ends[MAX_MARBLES - 1] + self.legal.may_decline.then(1)
    }

    /// Past the last move, a pass.
    #[cfg_attr(optimised, inline(always))]
    pub fn get(&self, geometry: &Geometry<B>, number: Bytes<B>) -> Chosen<B> {
        let mut options = self.legal.marbles[0];
        let mut nth = number;
        for marble in 1..MAX_MARBLES {
            let is_later = !number.below(self.ends[marble - 1]);
            options.set(is_later, &self.legal.marbles[marble]);
            nth.set(is_later, number - self.ends[marble - 1]);
        }
        let in_low_nibble = options.bits.low_nibble().lookup(&BITS_SET);
        let is_low = nth.below(in_low_nibble);
        let nibble = is_low.select(options.bits.low_nibble(), options.bits.high_nibble());
        let nth = is_low.select(nth, nth - in_low_nibble);
        let mut bit = nibble.lookup(&NTH_BIT[0]);
        for n in 1..4 {
            bit.set(nth.is(n), nibble.lookup(&NTH_BIT[usize::from(n)]));
        }
        let bit = is_low.select(bit, bit + 4);
        let to = bit
            .is(0)
            .select(options.plain_target(self.legal.roll), options.shortcut_target(geometry, bit));
        let mut chosen = Chosen::pass(number.cpu);
        chosen.set(
            number.below(self.ends[MAX_MARBLES - 1]),
            Chosen { from: options.from, to, shortcuts: bit.min(1) },
        );
        chosen
    }
}
