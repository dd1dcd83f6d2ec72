//! AVX2 (`V3`) and AVX-512 (`V4`, from Skylake on), through the safe intrinsics of `pulp`.

use std::arch::x86_64::{__m256i as Ymm, __m512i as Zmm};

use bytemuck::cast;
use pulp::x86::{V3, V4};

use super::{Backend, OWN_BITS, instructions};

impl Backend for V3 {
    type Register = Ymm;
    type Mask = Ymm;

    #[cfg_attr(optimised, inline(always))]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        self.vectorize(work)
    }

    instructions! { self;
        fn splat(value: u8) -> Ymm = self.avx._mm256_set1_epi8(value as i8);
        fn splat32(value: u32) -> Ymm = self.avx._mm256_set1_epi32(value as i32);
        fn lookup(table: &[u8; 16], index: Ymm) -> Ymm =
            self.avx2._mm256_shuffle_epi8(self.avx2._mm256_broadcastsi128_si256(cast(*table)), index);

        fn add(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_add_epi8(a, b);
        fn sub(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_sub_epi8(a, b);
        fn saturating_add(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_adds_epu8(a, b);
        fn min(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_min_epu8(a, b);
        fn max(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_max_epu8(a, b);
        fn and(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_and_si256(a, b);
        fn or(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_or_si256(a, b);
        fn xor(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_xor_si256(a, b);

        fn equal(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_cmpeq_epi8(a, b);
        fn at_most(a: Ymm, b: Ymm) -> Ymm = self.equal(self.min(a, b), a);
        fn signed_greater(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_cmpgt_epi8(a, b);
        fn select(mask: Ymm, set: Ymm, clear: Ymm) -> Ymm = self.avx2._mm256_blendv_epi8(clear, set, mask);
        fn keep(mask: Ymm, a: Ymm) -> Ymm = self.and(mask, a);
        fn mask_and(a: Ymm, b: Ymm) -> Ymm = self.and(a, b);
        fn mask_or(a: Ymm, b: Ymm) -> Ymm = self.or(a, b);
        fn mask_not(a: Ymm) -> Ymm = self.xor(a, self.splat(u8::MAX));
        fn mask_bits(a: Ymm) -> u128 = u128::from(self.avx2._mm256_movemask_epi8(a) as u32);
        fn mask_of(bits: u128) -> Ymm = {
            let own = cast([OWN_BITS; 4]);
            let bytes = cast([[0_u8; 8], [1; 8], [2; 8], [3; 8]]);
            self.equal(self.and(self.avx2._mm256_shuffle_epi8(self.splat32(bits as u32), bytes), own), own)
        };

        fn interleave(a: Ymm, b: Ymm) -> [Ymm; 2] =
            [self.avx2._mm256_unpacklo_epi8(a, b), self.avx2._mm256_unpackhi_epi8(a, b)];
        fn interleave16(a: Ymm, b: Ymm) -> [Ymm; 2] =
            [self.avx2._mm256_unpacklo_epi16(a, b), self.avx2._mm256_unpackhi_epi16(a, b)];
        fn narrow16(halves: [Ymm; 2]) -> Ymm = self.avx2._mm256_packs_epi16(halves[0], halves[1]);
        fn narrow32(halves: [Ymm; 2]) -> Ymm = self.avx2._mm256_packs_epi32(halves[0], halves[1]);

        fn add16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_add_epi16(a, b);
        fn saturating_add16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_adds_epi16(a, b);
        fn saturating_sub16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_subs_epi16(a, b);
        fn mul16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_mullo_epi16(a, b);
        fn mul_high16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_mulhi_epi16(a, b);
        fn min16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_min_epi16(a, b);
        fn max16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_max_epi16(a, b);
        fn dot16(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_madd_epi16(a, b);
        fn high_byte16(a: Ymm) -> Ymm = self.avx2._mm256_srai_epi16::<8>(a);

        fn add32(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_add_epi32(a, b);
        fn sum32(registers: [Ymm; 2]) -> [i32; 2] = {
            let [a, b] = registers;
            let both = self.add32(self.avx2._mm256_unpacklo_epi32(a, b), self.avx2._mm256_unpackhi_epi32(a, b));
            let [low, high] = cast(both);
            let pairs = self.sse2._mm_add_epi32(low, high);
            let [a, b, _, _] = cast(self.sse2._mm_add_epi32(pairs, self.sse2._mm_unpackhi_epi64(pairs, pairs)));
            [a, b]
        };
        fn mul32(a: Ymm, b: Ymm) -> Ymm = self.avx2._mm256_mullo_epi32(a, b);
        fn shift_right32(a: Ymm, bits: u32) -> Ymm = self.avx2._mm256_srlv_epi32(a, self.splat32(bits));
        fn shift_right32_by(a: Ymm, bits: Ymm) -> Ymm = self.avx2._mm256_srlv_epi32(a, bits);
    }
}

impl Backend for V4 {
    type Register = Zmm;
    type Mask = u64;

    #[cfg_attr(optimised, inline(always))]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        self.vectorize(work)
    }

    instructions! { self;
        fn splat(value: u8) -> Zmm = self.avx512f._mm512_set1_epi8(value as i8);
        fn splat32(value: u32) -> Zmm = self.avx512f._mm512_set1_epi32(value as i32);
        fn lookup(table: &[u8; 16], index: Zmm) -> Zmm =
            self.avx512bw._mm512_shuffle_epi8(self.avx512f._mm512_broadcast_i32x4(cast(*table)), index);

        fn add(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_add_epi8(a, b);
        fn sub(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_sub_epi8(a, b);
        fn saturating_add(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_adds_epu8(a, b);
        fn min(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_min_epu8(a, b);
        fn max(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_max_epu8(a, b);
        fn and(a: Zmm, b: Zmm) -> Zmm = self.avx512f._mm512_and_si512(a, b);
        fn or(a: Zmm, b: Zmm) -> Zmm = self.avx512f._mm512_or_si512(a, b);
        fn xor(a: Zmm, b: Zmm) -> Zmm = self.avx512f._mm512_xor_si512(a, b);

        fn equal(a: Zmm, b: Zmm) -> u64 = self.avx512bw._mm512_cmpeq_epi8_mask(a, b);
        fn at_most(a: Zmm, b: Zmm) -> u64 = self.avx512bw._mm512_cmple_epu8_mask(a, b);
        fn signed_greater(a: Zmm, b: Zmm) -> u64 = self.avx512bw._mm512_cmpgt_epi8_mask(a, b);
        fn select(mask: u64, set: Zmm, clear: Zmm) -> Zmm = self.avx512bw._mm512_mask_blend_epi8(mask, clear, set);
        fn keep(mask: u64, a: Zmm) -> Zmm = self.avx512bw._mm512_maskz_mov_epi8(mask, a);
        fn mask_and(a: u64, b: u64) -> u64 = a & b;
        fn mask_or(a: u64, b: u64) -> u64 = a | b;
        fn mask_not(a: u64) -> u64 = !a;
        fn mask_bits(a: u64) -> u128 = a.into();
        fn mask_of(bits: u128) -> u64 = bits as u64;

        fn interleave(a: Zmm, b: Zmm) -> [Zmm; 2] =
            [self.avx512bw._mm512_unpacklo_epi8(a, b), self.avx512bw._mm512_unpackhi_epi8(a, b)];
        fn interleave16(a: Zmm, b: Zmm) -> [Zmm; 2] =
            [self.avx512bw._mm512_unpacklo_epi16(a, b), self.avx512bw._mm512_unpackhi_epi16(a, b)];
        fn narrow16(halves: [Zmm; 2]) -> Zmm = self.avx512bw._mm512_packs_epi16(halves[0], halves[1]);
        fn narrow32(halves: [Zmm; 2]) -> Zmm = self.avx512bw._mm512_packs_epi32(halves[0], halves[1]);

        fn add16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_add_epi16(a, b);
        fn saturating_add16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_adds_epi16(a, b);
        fn saturating_sub16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_subs_epi16(a, b);
        fn mul16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_mullo_epi16(a, b);
        fn mul_high16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_mulhi_epi16(a, b);
        fn min16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_min_epi16(a, b);
        fn max16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_max_epi16(a, b);
        fn dot16(a: Zmm, b: Zmm) -> Zmm = self.avx512bw._mm512_madd_epi16(a, b);
        fn high_byte16(a: Zmm) -> Zmm = self.avx512bw._mm512_srai_epi16::<8>(a);

        fn add32(a: Zmm, b: Zmm) -> Zmm = self.avx512f._mm512_add_epi32(a, b);
        fn sum32(registers: [Zmm; 2]) -> [i32; 2] = {
            let [a_low, a_high, b_low, b_high] = cast(registers);
            V3::sum32(*self, [V3::add32(*self, a_low, a_high), V3::add32(*self, b_low, b_high)])
        };
        fn mul32(a: Zmm, b: Zmm) -> Zmm = self.avx512f._mm512_mullo_epi32(a, b);
        fn shift_right32(a: Zmm, bits: u32) -> Zmm = self.avx512f._mm512_srlv_epi32(a, self.splat32(bits));
        fn shift_right32_by(a: Zmm, bits: Zmm) -> Zmm = self.avx512f._mm512_srlv_epi32(a, bits);
    }
}
