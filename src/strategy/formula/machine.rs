//! Runs a program on a thousand or so moves at a time, so that the cost of each instruction's
//! dispatch is shared, and its loop fills vector registers.

use std::cell::Cell;
use std::sync::Arc;

use super::boards::Boards;
use super::jumps::JumpGroup;
use super::program::{Action, Program, Width};
use super::registers::{BLOCK, BLOCKS, Block, Register, Registers, Truths};
use super::rows::{Bytes, Row, Rows};
use crate::system::Kernel;
use crate::system::backend::{Backend, Portable};

pub(super) struct Machine {
    program: Arc<Program>,
    jumps: Arc<[JumpGroup]>,
    kernel: Kernel,
    truths: Vec<Truths>,
    bytes: Vec<Register<i8>>,
    words: Vec<Register<i16>>,
    floats: Vec<Register<f32>>,
    rows: Box<Rows>,
    column: Box<Bytes>,
    results: Vec<f32>,
}

impl Machine {
    pub fn new(program: Arc<Program>, jumps: Arc<[JumpGroup]>, kernel: Kernel) -> Self {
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
            jumps,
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
                    jumps,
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
                    tables: &program.tables,
                    jumps,
                    blocks: rows.all().len().div_ceil(BLOCK).min(BLOCKS),
                };
                for instruction in &program.instructions {
                    if let Action::Read(input) = instruction.action {
                        rows.read(input, boards, column);
                    }
                    registers.execute(cpu, instruction, column);
                }
                results.clear();
                for block in &floats[program.result][..registers.blocks] {
                    results.extend_from_slice(&block.get().0);
                }
            },
        );
    }
}
