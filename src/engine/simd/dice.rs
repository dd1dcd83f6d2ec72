//! [`Key::draw`] in lanes.

use super::vector::{Bytes, Mask};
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

    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, mask: Mask<B>, other: Self) {
        self.low.set(mask, other.low);
        self.high.set(mask, other.high);
    }

    pub fn get(&self, lane: usize) -> u32 {
        u16::from_le_bytes([self.low[lane], self.high[lane]]).into()
    }
}

/// A key for each game: two halves of 32 bits, so four registers each.
#[derive(Clone, Copy)]
pub(super) struct Keys<B: Backend>([[B::Register; 4]; 2]);

impl<B: Backend> Keys<B> {
    pub fn new(zero: Bytes<B>) -> Self {
        Self([[zero.register; 4]; 2])
    }

    /// Stores a key where [`widen`] sends its lane.
    pub fn set(&mut self, lane: usize, key: Key) {
        for (registers, half) in self.0.iter_mut().zip(key.halves()) {
            let words: &mut [u32] =
                bytemuck::cast_slice_mut(std::slice::from_mut(&mut registers[lane / 4 % 4]));
            words[lane % Bytes::<B>::LANES / 16 * 4 + lane % 4] = half;
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn draw(&self, channel: Bytes<B>, count: Counter<B>, bound: Bytes<B>) -> Bytes<B> {
        let cpu = channel.cpu;
        let zero = Bytes::splat(cpu, 0);
        let mut drawn = widen([channel, count.low, count.high, zero]);
        let bounds = widen([bound, zero, zero, zero]);
        for (quarter, bits) in drawn.iter_mut().enumerate() {
            *bits = cpu.mul32(cpu.xor(*bits, self.0[0][quarter]), cpu.splat32(MULTIPLIERS[0]));
            *bits = cpu.add32(cpu.xor(*bits, cpu.shift_right32(*bits, 16)), self.0[1][quarter]);
            *bits = cpu.mul32(*bits, cpu.splat32(MULTIPLIERS[1]));
            *bits = cpu
                .mul32(cpu.xor(*bits, cpu.shift_right32(*bits, 15)), cpu.splat32(MULTIPLIERS[2]));
            *bits = cpu.shift_right32(cpu.mul32(cpu.shift_right32(*bits, 8), bounds[quarter]), 24);
        }
        let [a, b, c, d] = drawn;
        Bytes { cpu, register: cpu.narrow16([cpu.narrow32([a, b]), cpu.narrow32([c, d])]) }
    }
}

/// Joins four bytes of each game, lowest first, into 32 bits.
#[cfg_attr(optimised, inline(always))]
fn widen<B: Backend>([first, second, third, fourth]: [Bytes<B>; 4]) -> [B::Register; 4] {
    let cpu = first.cpu;
    let low = cpu.interleave(first.register, second.register);
    let high = cpu.interleave(third.register, fourth.register);
    let [a, b] = cpu.interleave16(low[0], high[0]);
    let [c, d] = cpu.interleave16(low[1], high[1]);
    [a, b, c, d]
}
