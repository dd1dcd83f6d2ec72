//! 16 lanes on any CPU, through `wide`.

use bytemuck::cast;
use wide::{i8x16, i16x8, i16x16, i32x4, i32x8, u8x16, u32x4};

use super::{Backend, OWN_BITS, instructions};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Backend for Portable {
    type Register = u8x16;
    type Mask = u8x16;
    /// On x86-64 it serves only the few CPUs that lack AVX2.
    const IS_SPECIALISED: bool = !cfg!(target_arch = "x86_64");

    /// Out of line, like the x86 entry points, so that the kernel is compiled once.
    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    instructions! { self;
        fn splat(value: u8) -> u8x16 = u8x16::splat(value);
        fn splat32(value: u32) -> u8x16 = cast(u32x4::splat(value));
        fn lookup(table: &[u8; 16], index: u8x16) -> u8x16 = u8x16::new(*table).shuffle(index);

        fn add(a: u8x16, b: u8x16) -> u8x16 = a + b;
        fn sub(a: u8x16, b: u8x16) -> u8x16 = a - b;
        fn saturating_add(a: u8x16, b: u8x16) -> u8x16 = a.saturating_add(b);
        fn min(a: u8x16, b: u8x16) -> u8x16 = a.min(b);
        fn max(a: u8x16, b: u8x16) -> u8x16 = a.max(b);
        fn and(a: u8x16, b: u8x16) -> u8x16 = a & b;
        fn or(a: u8x16, b: u8x16) -> u8x16 = a | b;
        fn xor(a: u8x16, b: u8x16) -> u8x16 = a ^ b;

        fn equal(a: u8x16, b: u8x16) -> u8x16 = a.simd_eq(b);
        fn at_most(a: u8x16, b: u8x16) -> u8x16 = a.min(b).simd_eq(a);
        fn signed_greater(a: u8x16, b: u8x16) -> u8x16 = cast(cast::<_, i8x16>(a).simd_gt(cast::<_, i8x16>(b)));
        fn select(mask: u8x16, set: u8x16, clear: u8x16) -> u8x16 = mask.bitselect(set, clear);
        fn keep(mask: u8x16, a: u8x16) -> u8x16 = mask & a;
        fn mask_and(a: u8x16, b: u8x16) -> u8x16 = a & b;
        fn mask_or(a: u8x16, b: u8x16) -> u8x16 = a | b;
        fn mask_not(a: u8x16) -> u8x16 = !a;
        fn mask_bits(a: u8x16) -> u128 = a.to_bitmask().into();
        fn mask_of(bits: u128) -> u8x16 = {
            let own = cast([OWN_BITS; 2]);
            self.equal(cast::<_, u8x16>([[bits as u8; 8], [(bits >> 8) as u8; 8]]) & own, own)
        };

        fn interleave(a: u8x16, b: u8x16) -> [u8x16; 2] = [u8x16::unpack_low(a, b), u8x16::unpack_high(a, b)];
        fn interleave16(a: u8x16, b: u8x16) -> [u8x16; 2] = cast(zip(cast(a), cast(b)));
        fn narrow16(halves: [u8x16; 2]) -> u8x16 = cast(i8x16::from_i16x16_saturate(cast::<_, i16x16>(halves)));
        fn narrow32(halves: [u8x16; 2]) -> u8x16 = cast(i16x8::from_i32x8_saturate(cast::<_, i32x8>(halves)));

        fn add16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a) + words(b));
        fn saturating_add16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a).saturating_add(words(b)));
        fn saturating_sub16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a).saturating_sub(words(b)));
        fn mul16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a) * words(b));
        fn mul_high16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a).mul_keep_high(words(b)));
        fn min16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a).min(words(b)));
        fn max16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a).max(words(b)));
        fn dot16(a: u8x16, b: u8x16) -> u8x16 = cast(words(a).dot(words(b)));
        fn high_byte16(a: u8x16) -> u8x16 = cast(words(a) >> 8);

        fn add32(a: u8x16, b: u8x16) -> u8x16 = cast(double_words(a) + double_words(b));
        fn sum32(registers: [u8x16; 2]) -> [i32; 2] =
            [cast::<_, i32x4>(registers[0]).reduce_add(), cast::<_, i32x4>(registers[1]).reduce_add()];
        fn mul32(a: u8x16, b: u8x16) -> u8x16 = cast(double_words(a) * double_words(b));
        fn shift_right32(a: u8x16, bits: u32) -> u8x16 = cast(double_words(a) >> bits);
        fn shift_right32_by(a: u8x16, bits: u8x16) -> u8x16 = self.shift_right32(a, cast::<_, [u32; 4]>(bits)[0]);
    }
}

#[cfg_attr(optimised, inline(always))]
fn words(bytes: u8x16) -> i16x8 {
    cast(bytes)
}

#[cfg_attr(optimised, inline(always))]
fn double_words(bytes: u8x16) -> u32x4 {
    cast(bytes)
}

#[cfg_attr(optimised, inline(always))]
fn zip(a: [u16; 8], b: [u16; 8]) -> [[u16; 2]; 8] {
    std::array::from_fn(|index| [a[index], b[index]])
}
