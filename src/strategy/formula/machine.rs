//! Runs a program on some hundreds of moves at a time, so that the cost of each instruction's
//! dispatch is shared, and its loop fills vector registers.

use std::sync::Arc;

use super::boards::{Boards, Column, Input, Part};
use super::graph::Op;
use super::program::{Action, Instruction, Program, Width};
use crate::game::{Game, PLACES, Roll};
use crate::system::Kernel;

const BLOCK: usize = 64;
/// With more, the registers of a usual formula would not fit the fastest cache.
const BLOCKS: usize = 6;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Register<T>([[T; BLOCK]; BLOCKS]);

/// By the places from and to: one bit for each face with which a lone marble gets there.
pub(super) type Faces = [[i8; PLACES]; PLACES];

pub(super) fn faces(game: &Game) -> Arc<Faces> {
    let mut faces = [[0; PLACES]; PLACES];
    for (from, roll) in game.board().places().flat_map(|from| Roll::ALL.map(|roll| (from, roll))) {
        game.routes(roll)
            .from(from)
            .for_each(|mv| faces[from.index()][mv.to().index()] |= 1 << roll.index());
    }
    Arc::new(faces)
}

/// One move of one board, by where its first column has it.
#[derive(Clone, Copy, Default)]
pub(super) struct Row(pub u16);

impl Row {
    #[inline(always)]
    pub fn new(board: usize, number: usize) -> Self {
        Self(
            (Boards::place(Column::Move(number, Part::From), board)
                - Boards::place(Column::Move(0, Part::From), 0)) as u16,
        )
    }

    #[inline(always)]
    pub fn read(self, boards: &Boards, part: Part) -> u8 {
        boards.at(Boards::place(Column::Move(0, part), self.0.into()))
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0) / Self::new(0, 1).0 as usize
    }

    #[inline(always)]
    pub fn board(self) -> usize {
        usize::from(self.0) % Boards::SIZE
    }
}

pub(super) struct Machine {
    program: Arc<Program>,
    faces: Arc<Faces>,
    kernel: Kernel,
    bytes: Vec<Register<i8>>,
    words: Vec<Register<i16>>,
    floats: Vec<Register<f32>>,
}

/// Sets each element of the result from those of the operands, which are copied first: the result
/// may be one of them.
macro_rules! each {
    ($to:expr, $from:expr, $instruction:expr, $blocks:expr, |$($name:ident),*| $value:expr) => {{
        let [$($name,)* ..] = $instruction.operands;
        for block in 0..$blocks {
            let ($($name,)*) = ($($from[$name].0[block],)*);
            let result = &mut $to[$instruction.result].0[block];
            for lane in 0..BLOCK {
                let ($($name,)*) = ($($name[lane],)*);
                result[lane] = $value;
            }
        }
    }};
}

/// Ranges are known, so nothing wraps but in lanes that hold no move.
macro_rules! on_integers {
    ($all:expr, $op:expr, $it:expr, $blocks:expr) => {
        match $op {
            Op::Add => each!($all, $all, $it, $blocks, |a, b| a.wrapping_add(b)),
            Op::Subtract => each!($all, $all, $it, $blocks, |a, b| a.wrapping_sub(b)),
            Op::Multiply => each!($all, $all, $it, $blocks, |a, b| a.wrapping_mul(b)),
            Op::Min => each!($all, $all, $it, $blocks, |a, b| a.min(b)),
            Op::Max => each!($all, $all, $it, $blocks, |a, b| a.max(b)),
            Op::Less => each!($all, $all, $it, $blocks, |a, b| (a < b).into()),
            Op::AtMost => each!($all, $all, $it, $blocks, |a, b| (a <= b).into()),
            Op::Equal => each!($all, $all, $it, $blocks, |a, b| (a == b).into()),
            Op::Unequal => each!($all, $all, $it, $blocks, |a, b| (a != b).into()),
            Op::Select => each!($all, $all, $it, $blocks, |a, b, c| if a != 0 { b } else { c }),
            Op::Wrap => each!($all, $all, $it, $blocks, |a, b, c| a
                .wrapping_sub(b)
                .wrapping_add(if a < b { c } else { 0 })),
            Op::Union => each!($all, $all, $it, $blocks, |a, b| a | b),
            Op::CountFaces => each!($all, $all, $it, $blocks, |a| a.count_ones() as _),
            op => unreachable!("{op:?} gives no whole number"),
        }
    };
}

macro_rules! on_floats {
    ($all:expr, $op:expr, $it:expr, $blocks:expr, $($name:ident)*) => {
        match $op {
            $(Op::$name => each!($all, $all, $it, $blocks, |a, b, c| Op::$name.on_floats(a, b, c)),)*
            op => unreachable!("{op:?} is only for places"),
        }
    };
}

impl Machine {
    pub fn new(program: Arc<Program>, faces: Arc<Faces>, kernel: Kernel) -> Self {
        fn filled<T: Copy>(value: T) -> Register<T> {
            Register([[value; BLOCK]; BLOCKS])
        }
        let [bytes, words, floats] = program.registers;
        let (mut bytes, mut words, mut floats) =
            (vec![filled(0); bytes], vec![filled(0); words], vec![filled(0.0); floats]);
        for &(width, register, value) in &program.constants {
            match width {
                Width::Byte => bytes[register] = filled(value as i8),
                Width::Word => words[register] = filled(value as i16),
                Width::Float => floats[register] = filled(value),
            }
        }
        Self { program, faces, kernel, bytes, words, floats }
    }

    /// Replaces `results` with the program's result for each row.
    pub fn run(&mut self, boards: &Boards, rows: &[Row], results: &mut Vec<f32>) {
        results.clear();
        let (program, kernel) = (self.program.clone(), self.kernel);
        kernel.vectorised(
            #[inline(always)]
            || {
                for rows in rows.chunks(BLOCK * BLOCKS) {
                    for instruction in &program.instructions {
                        self.execute(instruction, boards, rows);
                    }
                    results.extend_from_slice(
                        &self.floats[program.result].0.as_flattened()[..rows.len()],
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn execute(&mut self, it: &Instruction, boards: &Boards, rows: &[Row]) {
        let (Self { bytes, words, floats, faces, .. }, blocks) =
            (self, rows.len().div_ceil(BLOCK).min(BLOCKS));
        match (it.action, it.width) {
            (Action::Read(input), _) => {
                let (first, mask) = match input {
                    Input::Board(column) => (Boards::place(column, 0), Boards::SIZE - 1),
                    Input::Scored(part) => (Boards::place(Column::Move(0, part), 0), usize::MAX),
                };
                for (byte, row) in bytes[it.result].0.as_flattened_mut().iter_mut().zip(rows) {
                    *byte = boards.at(first + (usize::from(row.0) & mask)) as i8;
                }
            }
            (Action::Apply(Op::Faces), _) => {
                let ([from, to, _], lanes) =
                    (it.operands.map(|it| bytes[it].0), bytes[it.result].0.as_flattened_mut());
                for lane in 0..rows.len().min(lanes.len()) {
                    lanes[lane] = faces[from.as_flattened()[lane] as usize % PLACES]
                        [to.as_flattened()[lane] as usize % PLACES];
                }
            }
            (Action::Apply(op), Width::Byte) => on_integers!(bytes, op, it, blocks),
            (Action::Apply(op), Width::Word) => on_integers!(words, op, it, blocks),
            (Action::Apply(op), Width::Float) => {
                on_floats!(floats, op, it, blocks, Add Subtract Multiply Divide Min Max Less AtMost Equal Unequal Select)
            }
            (Action::Convert(Width::Byte), Width::Word) => {
                each!(words, bytes, it, blocks, |a| a.into())
            }
            (Action::Convert(Width::Byte), _) => each!(floats, bytes, it, blocks, |a| a.into()),
            (Action::Convert(Width::Word), Width::Byte) => {
                each!(bytes, words, it, blocks, |a| a as i8)
            }
            (Action::Convert(Width::Word), _) => each!(floats, words, it, blocks, |a| a.into()),
            (Action::Convert(Width::Float), Width::Byte) => {
                each!(bytes, floats, it, blocks, |a| low_bits(a) as i8)
            }
            (Action::Convert(Width::Float), _) => {
                each!(words, floats, it, blocks, |a| low_bits(a) as i16)
            }
        }
    }
}

/// Of a small whole number. The sum holds it in its lowest bits, and unlike `as`, takes one instruction.
#[inline(always)]
fn low_bits(number: f32) -> u32 {
    (number + 12_582_912.0).to_bits()
}
