//! Two registers that act as one.
//!
//! A step is one long chain of instructions that wait for each other. Two chains side by side keep
//! the CPU busy, where there are registers enough for both.

use super::{Backend, instructions};

#[derive(Clone, Copy)]
pub(crate) struct Doubled<B>(pub B);

type Two<B> = [<B as Backend>::Register; 2];
type TwoMasks<B> = [<B as Backend>::Mask; 2];

macro_rules! on_each {
    ($from:ident -> $to:ident: $($name:ident)*) => {
        instructions! { self;
            $(fn $name(a: $from<B>, b: $from<B>) -> $to<B> = [self.0.$name(a[0], b[0]), self.0.$name(a[1], b[1])];)*
        }
    };
}

impl<B: Backend> Backend for Doubled<B> {
    type Register = Two<B>;
    type Mask = TwoMasks<B>;

    #[cfg_attr(optimised, inline(always))]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.enable(work)
    }

    on_each!(Two -> Two: add sub saturating_add min max and or xor);
    on_each!(Two -> Two: add16 saturating_add16 saturating_sub16 mul16 mul_high16 min16 max16);
    on_each!(Two -> Two: dot16 add32 mul32);
    on_each!(Two -> TwoMasks: equal at_most signed_greater);
    on_each!(TwoMasks -> TwoMasks: mask_and mask_or);

    instructions! { self;
        fn splat(value: u8) -> Two<B> = [self.0.splat(value); 2];
        fn splat32(value: u32) -> Two<B> = [self.0.splat32(value); 2];
        fn lookup(table: &[u8; 16], index: Two<B>) -> Two<B> =
            [self.0.lookup(table, index[0]), self.0.lookup(table, index[1])];

        fn select(mask: TwoMasks<B>, set: Two<B>, clear: Two<B>) -> Two<B> =
            [self.0.select(mask[0], set[0], clear[0]), self.0.select(mask[1], set[1], clear[1])];
        fn keep(mask: TwoMasks<B>, a: Two<B>) -> Two<B> = [self.0.keep(mask[0], a[0]), self.0.keep(mask[1], a[1])];
        fn mask_not(a: TwoMasks<B>) -> TwoMasks<B> = [self.0.mask_not(a[0]), self.0.mask_not(a[1])];
        fn mask_bits(a: TwoMasks<B>) -> u128 =
            self.0.mask_bits(a[0]) | self.0.mask_bits(a[1]) << size_of::<B::Register>();
        fn mask_of(bits: u128) -> TwoMasks<B> =
            [self.0.mask_of(bits), self.0.mask_of(bits >> size_of::<B::Register>())];

        fn interleave(a: Two<B>, b: Two<B>) -> [Two<B>; 2] =
            transposed([self.0.interleave(a[0], b[0]), self.0.interleave(a[1], b[1])]);
        fn interleave16(a: Two<B>, b: Two<B>) -> [Two<B>; 2] =
            transposed([self.0.interleave16(a[0], b[0]), self.0.interleave16(a[1], b[1])]);
        fn narrow16(halves: [Two<B>; 2]) -> Two<B> =
            [self.0.narrow16(transposed(halves)[0]), self.0.narrow16(transposed(halves)[1])];
        fn narrow32(halves: [Two<B>; 2]) -> Two<B> =
            [self.0.narrow32(transposed(halves)[0]), self.0.narrow32(transposed(halves)[1])];

        fn sum32(registers: [Two<B>; 2]) -> [i32; 2] =
            self.0.sum32([self.0.add32(registers[0][0], registers[0][1]), self.0.add32(registers[1][0], registers[1][1])]);
        fn high_byte16(a: Two<B>) -> Two<B> = [self.0.high_byte16(a[0]), self.0.high_byte16(a[1])];
        fn shift_right32(a: Two<B>, bits: u32) -> Two<B> =
            [self.0.shift_right32(a[0], bits), self.0.shift_right32(a[1], bits)];
        fn shift_right32_by(a: Two<B>, bits: Two<B>) -> Two<B> =
            [self.0.shift_right32_by(a[0], bits[0]), self.0.shift_right32_by(a[1], bits[0])];
    }
}

#[cfg_attr(optimised, inline(always))]
fn transposed<T>([[a, b], [c, d]]: [[T; 2]; 2]) -> [[T; 2]; 2] {
    [[a, c], [b, d]]
}
