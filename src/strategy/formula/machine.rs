//! Runs a program on a thousand or so moves at a time, so that the cost of each instruction's
//! dispatch is shared, and its loop fills vector registers.

use std::cell::Cell;
use std::sync::Arc;

use super::boards::Boards;
use super::graph::Op;
use super::program::{Action, Instruction, Program, Width};
use super::rows::{Bytes, Row, Rows};
use crate::game::{Game, PLACES, Roll};
use crate::system::Kernel;
use crate::system::backend::{Backend, Portable};

const BLOCK: usize = 64;
const BLOCKS: usize = Rows::MOST / BLOCK;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block<T>([T; BLOCK]);

/// Cells, since an instruction's result may be one of its operands.
type Register<T> = [Cell<Block<T>>; BLOCKS];

#[derive(Clone)]
#[repr(align(64))]
struct Truths([Cell<u64>; BLOCKS]);

/// For each pair of places, it has one bit for each face with which a lone marble gets there.
type Faces = [[i8; PLACES]; PLACES];

/// What the machine knows of the board.
pub(super) struct Tables {
    faces: Faces,
    /// For each value of a place's low four bits, it has one bit for each value of the others that makes it a
    /// star.
    stars: [u8; 16],
}

impl Tables {
    pub fn new(game: &Game) -> Self {
        let mut faces = [[0; PLACES]; PLACES];
        let mut stars = [0; 16];
        for (from, roll) in
            game.board().places().flat_map(|from| Roll::ALL.map(|roll| (from, roll)))
        {
            game.routes(roll)
                .from(from)
                .for_each(|mv| faces[from.index()][mv.to().index()] |= 1 << roll.index());
        }
        game.board()
            .stars()
            .iter()
            .for_each(|star| stars[star.index() % 16] |= 1 << (star.index() / 16));
        Self { faces, stars }
    }

    #[cfg_attr(optimised, inline(always))]
    fn is_off_star<B: Backend>(&self, cpu: B, places: B::Register) -> B::Mask {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let low = cpu.and(places, cpu.splat(15));
        let high = cpu.and(cpu.shift_right32(places, 4), cpu.splat(15));
        cpu.equal(cpu.and(cpu.lookup(&self.stars, low), cpu.lookup(&BITS, high)), cpu.splat(0))
    }
}

pub(super) struct Machine {
    program: Arc<Program>,
    tables: Arc<Tables>,
    kernel: Kernel,
    truths: Vec<Truths>,
    bytes: Vec<Register<i8>>,
    words: Vec<Register<i16>>,
    floats: Vec<Register<f32>>,
    rows: Box<Rows>,
    column: Box<Bytes>,
    results: Vec<f32>,
}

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

impl Machine {
    pub fn new(program: Arc<Program>, tables: Arc<Tables>, kernel: Kernel) -> Self {
        fn filled<T: Copy>(value: T) -> Register<T> {
            [Block([value; BLOCK]); BLOCKS].map(Cell::new)
        }
        let [truths, bytes, words, floats] = program.registers;
        let mut truths = vec![Truths(Default::default()); truths];
        let mut bytes = vec![filled(0); bytes];
        let mut words = vec![filled(0); words];
        let mut floats = vec![filled(0.0); floats];
        for &(width, register, value) in &program.constants {
            match width {
                Width::Bit => truths[register].0.fill(Cell::new(u64::MAX * value as u64)),
                Width::Byte => bytes[register] = filled(value as i8),
                Width::Word => words[register] = filled(value as i16),
                Width::Float => floats[register] = filled(value),
            }
        }
        Self {
            program,
            tables,
            kernel,
            truths,
            bytes,
            words,
            floats,
            rows: Box::new(Rows::new()),
            column: Box::new([0; _]),
            results: Vec::new(),
        }
    }

    /// Gives `each` the moves of the `wanted` boards in order, some at a time, with their results.
    pub fn run(
        &mut self,
        boards: &Boards,
        mut wanted: &[u16],
        mut each: impl FnMut(&[Row], &[f32]),
    ) {
        while !wanted.is_empty() {
            wanted = &wanted[self.rows.fill(boards, wanted)..];
            match self.kernel {
                Kernel::Scalar | Kernel::Portable => self.run_on(Portable, boards),
                #[cfg(target_arch = "x86_64")]
                Kernel::Avx2(cpu) => self.run_on(cpu, boards),
                #[cfg(target_arch = "x86_64")]
                Kernel::Avx512(cpu) => self.run_on(cpu, boards),
            }
            each(self.rows.all(), &self.results[..self.rows.all().len()]);
        }
    }

    fn run_on<B: Backend>(&mut self, cpu: B, boards: &Boards) {
        cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || {
                let Self {
                    program,
                    tables,
                    truths,
                    bytes,
                    words,
                    floats,
                    rows,
                    column,
                    results,
                    ..
                } = self;
                let registers = Registers {
                    truths,
                    bytes,
                    words,
                    floats,
                    blocks: rows.all().len().div_ceil(BLOCK).min(BLOCKS),
                };
                for instruction in &program.instructions {
                    if let Action::Read(input) = instruction.action {
                        rows.read(input, boards, column);
                    }
                    registers.execute(cpu, instruction, tables, column);
                }
                results.clear();
                for block in &floats[program.result][..registers.blocks] {
                    results.extend_from_slice(&block.get().0);
                }
            },
        );
    }
}

#[derive(Clone, Copy)]
struct Registers<'a> {
    truths: &'a [Truths],
    bytes: &'a [Register<i8>],
    words: &'a [Register<i16>],
    floats: &'a [Register<f32>],
    /// Of each, those that are in use.
    blocks: usize,
}

impl Registers<'_> {
    /// `column` has what a [`Action::Read`] reads.
    #[cfg_attr(optimised, inline(always))]
    fn execute<B: Backend>(self, cpu: B, it: &Instruction, tables: &Tables, column: &Bytes) {
        let Self { truths, bytes, words, floats, blocks } = self;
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
            (Action::Compare(Op::OnStar), _) => {
                compare!(true, also(), |a, _b| tables.is_off_star(cpu, a))
            }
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
            (Action::Apply(Op::Faces), _) => {
                let from = it.operand(0, bytes);
                let to = it.operand(1, bytes);
                for (block, result) in bytes[it.result as usize][..blocks].iter().enumerate() {
                    let from = from(block);
                    let to = to(block);
                    let mut pairs = [0; BLOCK];
                    for lane in 0..BLOCK {
                        let from = from[lane] as u16 % PLACES as u16;
                        let to = to[lane] as u16 % PLACES as u16;
                        pairs[lane] = from * PLACES as u16 + to;
                    }
                    result.set(faces_between(&tables.faces, &pairs));
                }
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
    let lanes = size_of::<B::Register>();
    for first in (0..BLOCK).step_by(lanes) {
        let part = cpu.select(
            cpu.mask_of((tests >> first).into()),
            load::<B>(&yes, first),
            load::<B>(&no, first),
        );
        chosen[first..][..lanes].copy_from_slice(bytemuck::cast_slice(bytemuck::bytes_of(&part)));
    }
    Block(chosen)
}

/// It stays out of line, as vector instructions only make this slower.
#[inline(never)]
fn faces_between(faces: &Faces, pairs: &[u16; BLOCK]) -> Block<i8> {
    let faces = faces.as_flattened();
    let mut found = [0; BLOCK];
    for (found, &pair) in found.iter_mut().zip(pairs) {
        *found = faces[usize::from(pair) % faces.len()];
    }
    Block(found)
}

/// The number must be small and whole. The sum holds it in its lowest bits, and unlike `as`, takes one
/// instruction.
#[cfg_attr(optimised, inline(always))]
fn low_bits(number: f32) -> u32 {
    (number + 12_582_912.0).to_bits()
}
