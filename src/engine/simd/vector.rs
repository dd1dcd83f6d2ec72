//! Lanes as values, with operators: [`Bytes`], [`Mask`] and [`Words`].

use std::ops::{Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Index, IndexMut, Not, Sub};

use crate::game::Place;
use crate::system::backend::Backend;

/// One byte for each game. Arithmetic wraps, and comparisons are unsigned.
#[derive(Clone, Copy)]
pub(super) struct Bytes<B: Backend> {
    pub cpu: B,
    pub register: B::Register,
}

/// One truth value for each game.
#[derive(Clone, Copy)]
pub(super) struct Mask<B: Backend> {
    cpu: B,
    mask: B::Mask,
}

/// Bytes, or a constant that stands for the same byte in every lane.
pub(super) trait Operand<B: Backend>: Copy {
    fn spread(self, cpu: B) -> B::Register;
}

impl<B: Backend> Operand<B> for Bytes<B> {
    #[cfg_attr(optimised, inline(always))]
    fn spread(self, _: B) -> B::Register {
        self.register
    }
}

impl<B: Backend> Operand<B> for u8 {
    #[cfg_attr(optimised, inline(always))]
    fn spread(self, cpu: B) -> B::Register {
        cpu.splat(self)
    }
}

impl<B: Backend> Operand<B> for Place {
    #[cfg_attr(optimised, inline(always))]
    fn spread(self, cpu: B) -> B::Register {
        cpu.splat(self.0)
    }
}

impl<B: Backend> Bytes<B> {
    pub const LANES: usize = size_of::<B::Register>();

    #[cfg_attr(optimised, inline(always))]
    pub fn splat(cpu: B, value: impl Operand<B>) -> Self {
        Self { cpu, register: value.spread(cpu) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn with(self, register: B::Register) -> Self {
        Self { register, ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn min(self, other: impl Operand<B>) -> Self {
        self.with(self.cpu.min(self.register, other.spread(self.cpu)))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn max(self, other: impl Operand<B>) -> Self {
        self.with(self.cpu.max(self.register, other.spread(self.cpu)))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn saturating_add(self, other: Self) -> Self {
        self.with(self.cpu.saturating_add(self.register, other.register))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is(self, other: impl Operand<B>) -> Mask<B> {
        Mask { cpu: self.cpu, mask: self.cpu.equal(self.register, other.spread(self.cpu)) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn at_most(self, other: impl Operand<B>) -> Mask<B> {
        Mask { cpu: self.cpu, mask: self.cpu.at_most(self.register, other.spread(self.cpu)) }
    }

    /// Signed, which saves an instruction on AVX2. Places are below 128, so they need no care.
    #[cfg_attr(optimised, inline(always))]
    pub fn above(self, other: impl Operand<B>) -> Mask<B> {
        Mask { cpu: self.cpu, mask: self.cpu.signed_greater(self.register, other.spread(self.cpu)) }
    }

    /// See [`Bytes::above`].
    #[cfg_attr(optimised, inline(always))]
    pub fn below(self, other: impl Operand<B>) -> Mask<B> {
        Self::splat(self.cpu, other).above(self)
    }

    /// Zero where the mask is clear.
    #[cfg_attr(optimised, inline(always))]
    pub fn only(self, mask: Mask<B>) -> Self {
        self.with(self.cpu.keep(mask.mask, self.register))
    }

    /// Takes `value` where the mask is set.
    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, mask: Mask<B>, value: impl Operand<B>) {
        *self = mask.select(value, *self);
    }

    /// `table[self]`. Lanes of 16 or more get an arbitrary byte.
    #[cfg_attr(optimised, inline(always))]
    pub fn lookup(self, table: &[u8; 16]) -> Self {
        self.with(self.cpu.lookup(table, self.register))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn low_nibble(self) -> Self {
        self & 15
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn high_nibble(self) -> Self {
        self.with(self.cpu.shift_right32(self.register, 4)).low_nibble()
    }

    /// Four bits, from bit 0 to 4 upwards. Each 32 bits of `bit` have that number.
    #[cfg_attr(optimised, inline(always))]
    pub fn nibble_from(self, bit: B::Register) -> Self {
        self.with(self.cpu.shift_right32_by(self.register, bit)).low_nibble()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn lowest_bit(self) -> Self {
        self & (Self::splat(self.cpu, 0) - self)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $instruction:ident),*) => {$(
        impl<B: Backend, Other: Operand<B>> $operator<Other> for Bytes<B> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Other) -> Self {
                self.with(self.cpu.$instruction(self.register, other.spread(self.cpu)))
            }
        }
    )*};
}

operators!(Add add add, Sub sub sub, BitAnd bitand and, BitOr bitor or, BitXor bitxor xor);

impl<B: Backend> Bytes<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn as_slice(&self) -> &[u8] {
        bytemuck::bytes_of(&self.register)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        bytemuck::bytes_of_mut(&mut self.register)
    }
}

impl<B: Backend> Index<usize> for Bytes<B> {
    type Output = u8;

    #[cfg_attr(optimised, inline(always))]
    fn index(&self, lane: usize) -> &u8 {
        &bytemuck::bytes_of(&self.register)[lane % Self::LANES]
    }
}

impl<B: Backend> IndexMut<usize> for Bytes<B> {
    #[cfg_attr(optimised, inline(always))]
    fn index_mut(&mut self, lane: usize) -> &mut u8 {
        &mut bytemuck::bytes_of_mut(&mut self.register)[lane % Self::LANES]
    }
}

impl<B: Backend> Mask<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn none(cpu: B) -> Self {
        Bytes::splat(cpu, 0).is(1)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn select(self, set: impl Operand<B>, clear: impl Operand<B>) -> Bytes<B> {
        Bytes {
            cpu: self.cpu,
            register: self.cpu.select(self.mask, set.spread(self.cpu), clear.spread(self.cpu)),
        }
    }

    /// `value` where set, and zero elsewhere.
    #[cfg_attr(optimised, inline(always))]
    pub fn then(self, value: u8) -> Bytes<B> {
        Bytes::splat(self.cpu, value).only(self)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn bits(self) -> u128 {
        self.cpu.mask_bits(self.mask)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn any(self) -> bool {
        self.bits() != 0
    }
}

macro_rules! mask_operators {
    ($($operator:ident $method:ident $assigning:ident $assign:ident $instruction:ident),*) => {$(
        impl<B: Backend> $operator for Mask<B> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self { mask: self.cpu.$instruction(self.mask, other.mask), ..self }
            }
        }

        impl<B: Backend> $assigning for Mask<B> {
            #[cfg_attr(optimised, inline(always))]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

mask_operators!(BitAnd bitand BitAndAssign bitand_assign mask_and, BitOr bitor BitOrAssign bitor_assign mask_or);

impl<B: Backend> Not for Mask<B> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn not(self) -> Self {
        Self { mask: self.cpu.mask_not(self.mask), ..self }
    }
}

/// A signed 16-bit number for each game.
#[derive(Clone, Copy)]
pub(super) struct Words<B: Backend> {
    cpu: B,
    halves: [B::Register; 2],
}

impl<B: Backend> Words<B> {
    #[cfg_attr(optimised, inline(always))]
    pub fn from_bytes(low: Bytes<B>, high: Bytes<B>) -> Self {
        Self { cpu: low.cpu, halves: low.cpu.interleave(low.register, high.register) }
    }

    /// The lowest number where the mask is clear.
    #[cfg_attr(optimised, inline(always))]
    pub fn or_lowest(self, mask: Mask<B>) -> Self {
        let ceiling = Self::from_bytes(mask.then(0xFF), mask.select(0x7F, 0x80));
        let [a, b] = self.halves;
        let [c, d] = ceiling.halves;
        Self { halves: [self.cpu.min16(a, c), self.cpu.min16(b, d)], ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn splat(cpu: B, value: i16) -> Self {
        Self { cpu, halves: [cpu.splat32(u32::from(value as u16) * 0x1_0001); 2] }
    }

    /// The bytes are read as signed.
    #[cfg_attr(optimised, inline(always))]
    pub fn from_signed(bytes: Bytes<B>) -> Self {
        let Self { cpu, halves: [a, b] } = Self::from_bytes(bytes, bytes);
        Self { cpu, halves: [cpu.high_byte16(a), cpu.high_byte16(b)] }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn times(self, other: Self) -> Self {
        let [a, b] = self.halves;
        let [c, d] = other.halves;
        Self { halves: [self.cpu.mul16(a, c), self.cpu.mul16(b, d)], ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn plus(self, other: Self) -> Self {
        let [a, b] = self.halves;
        let [c, d] = other.halves;
        Self { halves: [self.cpu.add16(a, c), self.cpu.add16(b, d)], ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn max(self, other: Self) -> Self {
        let [a, b] = self.halves;
        let [c, d] = other.halves;
        Self { halves: [self.cpu.max16(a, c), self.cpu.max16(b, d)], ..self }
    }

    /// Where `self` is greater, and where the two are equal.
    #[cfg_attr(optimised, inline(always))]
    pub fn compare(self, other: Self) -> (Mask<B>, Mask<B>) {
        let cpu = self.cpu;
        let [a, b] = self.halves;
        let [c, d] = other.halves;
        let lead = Bytes {
            cpu,
            register: cpu.narrow16([cpu.saturating_sub16(a, c), cpu.saturating_sub16(b, d)]),
        };
        (lead.above(0), lead.is(0))
    }
}
