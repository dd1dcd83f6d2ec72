//! Four bytes for each game, which take four registers.

use super::vector::Bytes;
use crate::system::backend::Backend;

/// The games are in the order that interleaving gives, not in that of the lanes.
#[derive(Clone, Copy)]
pub(super) struct Wide<B: Backend>(pub [B::Register; 4]);

impl<B: Backend> Wide<B> {
    /// The first of the four bytes is the lowest.
    #[cfg_attr(optimised, inline(always))]
    pub fn join([first, second, third, fourth]: [Bytes<B>; 4]) -> Self {
        let cpu = first.cpu;
        let low = cpu.interleave(first.register, second.register);
        let high = cpu.interleave(third.register, fourth.register);
        let [a, b] = cpu.interleave16(low[0], high[0]);
        let [c, d] = cpu.interleave16(low[1], high[1]);
        Self([a, b, c, d])
    }

    /// Where [`Wide::join`] sends a lane.
    #[inline]
    fn index(lane: usize) -> usize {
        let in_register = lane % Bytes::<B>::LANES / 16 * 4 + lane % 4;
        lane / 4 % 4 * (Bytes::<B>::LANES / 4) + in_register
    }

    #[inline]
    pub fn get(&self, lane: usize) -> u32 {
        bytemuck::cast_slice(&self.0)[Self::index(lane)]
    }

    #[inline]
    pub fn set(&mut self, lane: usize, value: u32) {
        bytemuck::cast_slice_mut(&mut self.0)[Self::index(lane)] = value;
    }
}
