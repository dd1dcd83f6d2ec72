//! The few instructions that the kernel and formulas need, for each kind of CPU.

mod doubled;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use doubled::Doubled;
pub(crate) use portable::Portable;

/// Each of eight lanes has its own bit in a byte.
const OWN_BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// A register's instructions. A value of the type proves that the CPU has them.
///
/// Lanes are bytes unless a name gives another width. Instructions that move data stay within each
/// run of 16 bytes, as x86 does; `narrow` undoes `interleave`.
pub(crate) trait Backend: Copy + 'static {
    type Register: bytemuck::Pod;
    type Mask: Copy;
    /// Whether its code is compiled once more for each common kind of table. That makes it faster, and
    /// the build slower.
    const IS_SPECIALISED: bool = true;

    /// Calls `work` with these instructions enabled.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: u8) -> Self::Register;
    fn splat32(self, value: u32) -> Self::Register;
    /// `table[index]` for indices below 16.
    fn lookup(self, table: &[u8; 16], index: Self::Register) -> Self::Register;

    fn add(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn sub(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn saturating_add(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn min(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn max(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn and(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn or(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn xor(self, a: Self::Register, b: Self::Register) -> Self::Register;

    fn equal(self, a: Self::Register, b: Self::Register) -> Self::Mask;
    fn at_most(self, a: Self::Register, b: Self::Register) -> Self::Mask;
    fn signed_greater(self, a: Self::Register, b: Self::Register) -> Self::Mask;
    fn select(self, mask: Self::Mask, set: Self::Register, clear: Self::Register)
    -> Self::Register;
    fn keep(self, mask: Self::Mask, a: Self::Register) -> Self::Register;
    fn mask_and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn mask_or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn mask_not(self, a: Self::Mask) -> Self::Mask;
    /// One bit for each lane.
    fn mask_bits(self, a: Self::Mask) -> u128;
    /// Undoes `mask_bits`.
    fn mask_of(self, bits: u128) -> Self::Mask;

    fn interleave(self, a: Self::Register, b: Self::Register) -> [Self::Register; 2];
    fn interleave16(self, a: Self::Register, b: Self::Register) -> [Self::Register; 2];
    /// Signed, saturating.
    fn narrow16(self, halves: [Self::Register; 2]) -> Self::Register;
    /// Signed, saturating.
    fn narrow32(self, halves: [Self::Register; 2]) -> Self::Register;

    fn add16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn saturating_add16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn saturating_sub16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn mul16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// The high half of each signed product.
    fn mul_high16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn min16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn max16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// The products of signed 16-bit numbers, summed in pairs to 32 bits.
    fn dot16(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// Each high byte, with its sign.
    fn high_byte16(self, a: Self::Register) -> Self::Register;

    fn add32(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// The sum of all the 32-bit numbers in each of two registers.
    fn sum32(self, registers: [Self::Register; 2]) -> [i32; 2];
    fn mul32(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn shift_right32(self, a: Self::Register, bits: u32) -> Self::Register;
    /// `bits` is from [`Backend::splat32`]. That saves an instruction for a shift that is no constant.
    fn shift_right32_by(self, a: Self::Register, bits: Self::Register) -> Self::Register;
}

/// Writes instructions that are one expression each.
macro_rules! instructions {
    ($cpu:ident; $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[cfg_attr(optimised, inline(always))]
        fn $name($cpu, $($argument: $type),*) -> $result {
            $body
        }
    )*};
}

use instructions;
