//! [`Key::draw`] in lanes.

use super::vector::{Bytes, Mask};
use super::wide::Wide;
use crate::game::dice::{Key, MULTIPLIERS};
use crate::system::backend::Backend;

/// A count up to 65,535 for each game.
#[derive(Clone, Copy)]
pub(super) struct Counter<B: Backend> {
    pub low: Bytes<B>,
    pub high: Bytes<B>,
}

impl<B: Backend> Counter<B> {
    pub fn new(zero: Bytes<B>) -> Self {
        Self { low: zero, high: zero }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn count(&mut self, mask: Mask<B>) {
        self.high = self.high + (mask & self.low.is(u8::MAX)).then(1);
        self.low = self.low + mask.then(1);
    }

    /// The high byte stops at 255.
    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, amount: Bytes<B>) {
        self.low = self.low + amount;
        self.high = self.high.saturating_add((!amount.at_most(self.low)).then(1));
    }

    /// Returns a lane's count, and sets it to 0.
    #[inline]
    pub fn take(&mut self, lane: usize) -> u32 {
        let count = self.get(lane);
        self.low[lane] = 0;
        self.high[lane] = 0;
        count
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, mask: Mask<B>, other: Self) {
        self.low.set(mask, other.low);
        self.high.set(mask, other.high);
    }

    pub fn get(&self, lane: usize) -> u32 {
        u16::from_le_bytes([self.low[lane], self.high[lane]]).into()
    }
}

/// A key for each game, in two halves.
#[derive(Clone, Copy)]
pub(super) struct Keys<B: Backend>([Wide<B>; 2]);

impl<B: Backend> Keys<B> {
    pub fn new(zero: Bytes<B>) -> Self {
        Self([Wide([zero.register; 4]); 2])
    }

    pub fn set(&mut self, lane: usize, key: Key) {
        for (all, half) in self.0.iter_mut().zip(key.halves()) {
            all.set(lane, half);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn draw(&self, channel: Bytes<B>, count: Counter<B>, bound: Bytes<B>) -> Bytes<B> {
        self.fractions(channel, count).below(bound)
    }

    /// The part of a draw that does not need its bound.
    #[cfg_attr(optimised, inline(always))]
    pub fn fractions(&self, channel: Bytes<B>, count: Counter<B>) -> Fractions<B> {
        let cpu = channel.cpu;
        let [Wide(first), Wide(second)] = &self.0;
        let Wide(mut drawn) = Wide::join([channel, count.low, count.high, Bytes::splat(cpu, 0)]);
        for (quarter, bits) in drawn.iter_mut().enumerate() {
            *bits = cpu.mul32(cpu.xor(*bits, first[quarter]), cpu.splat32(MULTIPLIERS[0]));
            *bits = cpu.add32(cpu.xor(*bits, cpu.shift_right32(*bits, 16)), second[quarter]);
            *bits = cpu.mul32(*bits, cpu.splat32(MULTIPLIERS[1]));
            *bits = cpu.xor(*bits, cpu.shift_right32(*bits, 15));
            *bits = cpu.shift_right32(cpu.mul32(*bits, cpu.splat32(MULTIPLIERS[2])), 8);
        }
        Fractions(Wide(drawn))
    }
}

/// For each game, a random number from 0 up to 1, with 24 bits after the point.
#[derive(Clone, Copy)]
pub(super) struct Fractions<B: Backend>(Wide<B>);

impl<B: Backend> Fractions<B> {
    pub fn new(zero: Bytes<B>) -> Self {
        Self(Wide([zero.register; 4]))
    }

    /// Whole numbers below the bound.
    #[cfg_attr(optimised, inline(always))]
    pub fn below(self, bound: Bytes<B>) -> Bytes<B> {
        let cpu = bound.cpu;
        let zero = Bytes::splat(cpu, 0);
        let Wide(mut drawn) = Wide::join([bound, zero, zero, zero]);
        for (bits, fraction) in drawn.iter_mut().zip(self.0.0) {
            *bits = cpu.shift_right32(cpu.mul32(fraction, *bits), 24);
        }
        let [a, b, c, d] = drawn;
        Bytes { cpu, register: cpu.narrow16([cpu.narrow32([a, b]), cpu.narrow32([c, d])]) }
    }
}
