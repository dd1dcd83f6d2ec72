//! The machine's registers, and what each instruction does to them.

use std::cell::Cell;

use super::graph::Op;
use super::jumps::JumpGroup;
use super::places;
use super::program::{Action, Instruction, Table, Width};
use super::rows::{Bytes, Rows};
use crate::system::backend::Backend;

pub(super) const BLOCK: usize = 64;
pub(super) const BLOCKS: usize = Rows::MOST / BLOCK;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block<T>(pub [T; BLOCK]);

/// Cells, since an instruction's result may be one of its operands.
pub(super) type Register<T> = [Cell<Block<T>>; BLOCKS];

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Truths(pub [Cell<u64>; BLOCKS]);

impl Instruction {
    /// An operand, block by block. Of a constant only the first is read, which spares the cache.
    #[cfg_attr(optimised, inline(always))]
    fn operand<'a, T: Copy>(
        &self,
        number: usize,
        all: &'a [Register<T>],
    ) -> impl Fn(usize) -> [T; BLOCK] + use<'a, T> {
        let register = &all[self.operands[number] as usize];
        let mask = if self.are_constant[number] { 0 } else { usize::MAX };
        #[cfg_attr(optimised, inline(always))]
        move |block| register[(block & mask) % BLOCKS].get().0
    }
}

/// Sets each element of the result from those of the operands.
macro_rules! each {
    ($to:expr, $from:expr, $it:expr, $blocks:expr, |$($name:ident: $number:literal),*| $value:expr) => {{
        let ($($name,)*) = ($($it.operand($number, $from),)*);
        for (block, result) in $to[$it.result as usize][..$blocks].iter().enumerate() {
            let mut values = [Default::default(); BLOCK];
            $(let $name = $name(block);)*
            for lane in 0..BLOCK {
                let ($($name,)*) = ($($name[lane],)*);
                values[lane] = $value;
            }
            result.set(Block(values));
        }
    }};
}

/// Ranges are known, so nothing wraps but in lanes that hold no move.
macro_rules! on_integers {
    ($all:expr, $op:expr, $it:expr, $blocks:expr) => {
        match $op {
            Op::Add => each!($all, $all, $it, $blocks, |a: 0, b: 1| a.wrapping_add(b)),
            Op::Subtract => each!($all, $all, $it, $blocks, |a: 0, b: 1| a.wrapping_sub(b)),
            Op::Multiply => each!($all, $all, $it, $blocks, |a: 0, b: 1| a.wrapping_mul(b)),
            Op::Min => each!($all, $all, $it, $blocks, |a: 0, b: 1| a.min(b)),
            Op::Max => each!($all, $all, $it, $blocks, |a: 0, b: 1| a.max(b)),
            Op::Less => each!($all, $all, $it, $blocks, |a: 0, b: 1| (a < b).into()),
            Op::AtMost => each!($all, $all, $it, $blocks, |a: 0, b: 1| (a <= b).into()),
            Op::Equal => each!($all, $all, $it, $blocks, |a: 0, b: 1| (a == b).into()),
            Op::Unequal => each!($all, $all, $it, $blocks, |a: 0, b: 1| (a != b).into()),
            Op::Select => each!($all, $all, $it, $blocks, |a: 0, b: 1, c: 2| c ^ (b ^ c) & a.wrapping_neg()),
            Op::Wrap => each!($all, $all, $it, $blocks, |a: 0, b: 1, c: 2| {
                a.wrapping_sub(b).wrapping_add(if a < b { c } else { 0 })
            }),
            Op::Union => each!($all, $all, $it, $blocks, |a: 0, b: 1| a | b),
            Op::CountFaces => each!($all, $all, $it, $blocks, |a: 0| a.count_ones() as _),
            op => unreachable!("{op:?} gives no whole number"),
        }
    };
}

macro_rules! on_floats {
    ($all:expr, $op:expr, $it:expr, $blocks:expr, $($name:ident)*) => {
        match $op {
            $(Op::$name => each!($all, $all, $it, $blocks, |a: 0, b: 1, c: 2| Op::$name.on_floats(a, b, c)),)*
            op => unreachable!("{op:?} is only for places"),
        }
    };
}

#[derive(Clone, Copy)]
pub(super) struct Registers<'a> {
    pub truths: &'a [Truths],
    pub bytes: &'a [Register<i8>],
    pub words: &'a [Register<i16>],
    pub floats: &'a [Register<f32>],
    pub tables: &'a [Table],
    pub jumps: &'a [JumpGroup],
    /// Of each register, these are in use.
    pub blocks: usize,
}

impl Registers<'_> {
    /// `column` has what a [`Action::Read`] reads.
    #[cfg_attr(optimised, inline(always))]
    pub fn execute<B: Backend>(self, cpu: B, it: &Instruction, column: &Bytes) {
        let Self { truths, bytes, words, floats, tables, jumps, blocks } = self;
        let truth = |register: u32| &truths[register as usize].0;
        macro_rules! compare {
            ($flip:expr, $also:expr, |$a:ident, $b:ident| $mask:expr) => {{
                let a = it.operand(0, bytes);
                let b = it.operand(1, bytes);
                for (block, (result, also)) in
                    truth(it.result)[..blocks].iter().zip($also).enumerate()
                {
                    let a = a(block);
                    let b = b(block);
                    let mut bits = 0;
                    for first in (0..BLOCK).step_by(size_of::<B::Register>()) {
                        let $a = load::<B>(&a, first);
                        let $b = load::<B>(&b, first);
                        bits |= (cpu.mask_bits($mask) as u64) << first;
                    }
                    result.set(also & if $flip { !bits } else { bits });
                }
            }};
        }
        macro_rules! logic {
            (|$($name:ident: $number:literal),*| $value:expr) => {{
                let mut values = [0; BLOCKS];
                $(let $name = truth(it.operands[$number]);)*
                for block in 0..BLOCKS {
                    let ($($name,)*) = ($($name[block].get(),)*);
                    values[block] = $value;
                }
                truth(it.result).iter().zip(values).for_each(|(result, value)| result.set(value));
            }};
        }
        macro_rules! in_registers {
            (|$($name:ident: $number:literal),*| $value:expr) => {{
                $(let $name = it.operand($number, bytes);)*
                for (block, result) in bytes[it.result as usize][..blocks].iter().enumerate() {
                    let mut values = [0; BLOCK];
                    $(let $name = $name(block);)*
                    for first in (0..BLOCK).step_by(size_of::<B::Register>()) {
                        $(let $name = load::<B>(&$name, first);)*
                        store::<B>($value, &mut values, first);
                    }
                    result.set(Block(values));
                }
            }};
        }
        // A comparison is joined by `and` with the truth that is its third operand.
        let also = || truth(it.operands[2]).iter().map(Cell::get);
        match (it.action, it.width) {
            (Action::Read(_), _) => {
                let results = bytes[it.result as usize][..blocks].iter();
                results
                    .zip(column.as_chunks().0)
                    .for_each(|(result, &block)| result.set(Block(block)));
            }
            (Action::Compare(Op::Less), _) => {
                compare!(false, also(), |a, b| cpu.signed_greater(b, a))
            }
            (Action::Compare(Op::AtMost), _) => {
                compare!(true, also(), |a, b| cpu.signed_greater(a, b))
            }
            (Action::Compare(Op::Equal), _) => compare!(false, also(), |a, b| cpu.equal(a, b)),
            (Action::Compare(_), _) => compare!(true, also(), |a, b| cpu.equal(a, b)),
            (Action::Convert(_), Width::Bit) => {
                compare!(true, [u64::MAX; BLOCKS], |a, _b| cpu.equal(a, cpu.splat(0)))
            }
            (Action::Logic(Op::Min, Op::Min), _) => logic!(|a: 0, b: 1, c: 2| a & b & c),
            (Action::Logic(Op::Min, _), _) => logic!(|a: 0, b: 1, c: 2| a & b | c),
            (Action::Logic(_, Op::Min), _) => logic!(|a: 0, b: 1, c: 2| (a | b) & c),
            (Action::Logic(..), _) => logic!(|a: 0, b: 1, c: 2| a | b | c),
            (Action::Apply(Op::Equal), Width::Bit) => logic!(|a: 0, b: 1| !(a ^ b)),
            (Action::Apply(_), Width::Bit) => logic!(|a: 0, b: 1, c: 2| a & b | !a & c),
            (Action::Apply(Op::Select), Width::Byte) => {
                let yes = it.operand(1, bytes);
                let no = it.operand(2, bytes);
                let tests = truth(it.operands[0]);
                for (block, result) in bytes[it.result as usize][..blocks].iter().enumerate() {
                    result.set(select(cpu, tests[block].get(), yes(block), no(block)));
                }
            }
            (Action::Convert(Width::Bit), _) => {
                for (result, test) in
                    bytes[it.result as usize][..blocks].iter().zip(truth(it.operands[0]))
                {
                    result.set(select(cpu, test.get(), [1; BLOCK], [0; BLOCK]));
                }
            }
            (Action::Apply(Op::Lookup(table)), Width::Byte) => {
                let table = &tables[table as usize];
                in_registers!(|places: 0| places::look_up(cpu, table, places))
            }
            (Action::Apply(Op::Lookup(table)), _) => {
                let places = it.operand(0, bytes);
                for (block, result) in floats[it.result as usize][..blocks].iter().enumerate() {
                    result.set(Block(places::look_up_floats(
                        &tables[table as usize],
                        &places(block),
                    )));
                }
            }
            (Action::Apply(Op::Walk), _) => {
                in_registers!(|faces: 0, from: 1, to: 2| cpu.or(faces, places::walking_face(cpu, from, to)))
            }
            (Action::Apply(Op::Jump(group)), _) => {
                let group = &jumps[usize::from(group)];
                in_registers!(|sources: 0, to: 1| places::jumping_faces(cpu, group, sources, to))
            }
            (Action::Apply(op), Width::Byte) => on_integers!(bytes, op, it, blocks),
            (Action::Apply(op), Width::Word) => on_integers!(words, op, it, blocks),
            (Action::Apply(op), Width::Float) => {
                on_floats!(floats, op, it, blocks, Add Subtract Multiply Divide Min Max Less AtMost Equal Unequal Select)
            }
            (Action::Convert(Width::Byte), Width::Word) => {
                each!(words, bytes, it, blocks, |a: 0| a.into())
            }
            (Action::Convert(Width::Byte), _) => each!(floats, bytes, it, blocks, |a: 0| a.into()),
            (Action::Convert(Width::Word), Width::Byte) => {
                each!(bytes, words, it, blocks, |a: 0| a as i8)
            }
            (Action::Convert(Width::Word), _) => each!(floats, words, it, blocks, |a: 0| a.into()),
            (Action::Convert(Width::Float), Width::Byte) => {
                each!(bytes, floats, it, blocks, |a: 0| low_bits(a) as i8)
            }
            (Action::Convert(Width::Float), _) => {
                each!(words, floats, it, blocks, |a: 0| low_bits(a) as i16)
            }
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn load<B: Backend>(block: &[i8; BLOCK], first: usize) -> B::Register {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&block[first..][..size_of::<B::Register>()]))
}

#[cfg_attr(optimised, inline(always))]
fn select<B: Backend>(cpu: B, tests: u64, yes: [i8; BLOCK], no: [i8; BLOCK]) -> Block<i8> {
    let mut chosen = [0; BLOCK];
    for first in (0..BLOCK).step_by(size_of::<B::Register>()) {
        let part = cpu.select(
            cpu.mask_of((tests >> first).into()),
            load::<B>(&yes, first),
            load::<B>(&no, first),
        );
        store::<B>(part, &mut chosen, first);
    }
    Block(chosen)
}

#[cfg_attr(optimised, inline(always))]
fn store<B: Backend>(register: B::Register, block: &mut [i8; BLOCK], first: usize) {
    let bytes = bytemuck::bytes_of(&register);
    block[first..][..bytes.len()].copy_from_slice(bytemuck::cast_slice(bytes));
}

/// The number must be small and whole. The sum holds it in its lowest bits, and unlike `as`, takes one
/// instruction.
#[cfg_attr(optimised, inline(always))]
fn low_bits(number: f32) -> u32 {
    // From 2 to the power of 23 on, the last bit of a float is worth 1. Half as much again leaves room
    // for negative numbers.
    const SHIFT: f32 = (3 << 22) as f32;
    (number + SHIFT).to_bits()
}
