//! A graph as instructions over a few registers.

use std::collections::HashMap;

use super::boards::Input;
use super::graph::{Graph, Node, Op};
use super::recipes::{Recipes, Slot};
use super::tabulate::tabulate;
use crate::game::PLACES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Width {
    /// A truth: one bit for each move.
    Bit,
    Byte,
    Word,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Read(Input),
    /// It converts from a register of this width.
    Convert(Width),
    Apply(Op),
    /// Of two bytes, where a truth holds too.
    Compare(Op),
    /// It joins three truths as `(a first b) second c`.
    Logic(Op, Op),
}

/// Each width has registers of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Instruction {
    pub action: Action,
    pub width: Width,
    pub result: u32,
    pub operands: [u32; 3],
    pub are_constant: [bool; 3],
}

/// A value for each place, in the two widths that can be looked up.
#[derive(Debug, PartialEq)]
pub(super) struct Table {
    pub floats: [f32; PLACES],
    /// A register looks up 16 entries at a time.
    pub bytes: [[u8; 16]; PLACES / 16],
}

impl Table {
    fn new(floats: &[f32; PLACES]) -> Self {
        Self { floats: *floats, bytes: bytemuck::cast(floats.map(|value| value as i8)) }
    }
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    /// Registers that never change, with their values.
    pub constants: Vec<(Width, usize, f32)>,
    pub tables: Vec<Table>,
    /// There is one for each width.
    pub registers: [usize; 4],
    /// A register of floats.
    pub result: usize,
}

impl Program {
    /// Whether it reads `move.random`.
    pub fn reads_random(&self) -> bool {
        self.instructions.iter().any(|it| matches!(it.action, Action::Read(Input::Random { .. })))
    }

    pub fn new(mut graph: Graph, result: Node) -> Self {
        tabulate(&mut graph, result);
        let recipes = Recipes::new(graph, result);
        let graph = &recipes.graph;
        let needs = |slot| recipes.of(slot).and_then(|it| it.1);

        // Depth first, so that values are used soon after they are made, and few are alive at once.
        let mut order = Vec::new();
        let mut last_use = HashMap::<Slot, usize>::new();
        let mut stack = vec![(result, Width::Float)];
        while let Some(&slot) = stack.last() {
            match needs(slot).into_iter().flatten().find(|it| !last_use.contains_key(it)) {
                Some(missing) => stack.push(missing),
                None => {
                    last_use.extend(
                        needs(slot).into_iter().flatten().chain([slot]).map(|it| (it, order.len())),
                    );
                    order.extend(stack.pop());
                }
            }
        }

        let tables = graph.tables.iter().map(Table::new).collect();
        let mut program = Self { tables, ..Self::default() };
        let mut register_of = HashMap::<Slot, usize>::new();
        let mut free: [Vec<usize>; 4] = Default::default();
        for (index, &(node, width)) in order.iter().enumerate() {
            let needed = needs((node, width));
            let constant = graph.value(node);
            let operands = needed.map_or([0; 3], |all| all.map(|it| register_of[&it] as u32));
            for slot in needed
                .into_iter()
                .flatten()
                .filter(|it| last_use[it] == index && graph.value(it.0).is_none())
            {
                free[slot.1 as usize].extend(register_of.remove(&slot));
            }
            let reused = if constant.is_none() { free[width as usize].pop() } else { None };
            let count = &mut program.registers[width as usize];
            program.result = reused.unwrap_or_else(|| std::mem::replace(count, *count + 1));
            register_of.insert((node, width), program.result);
            let result = program.result;
            let are_constant =
                needed.map_or([false; 3], |all| all.map(|it| graph.value(it.0).is_some()));
            program.constants.extend(constant.map(|value| (width, result, value)));
            let instruction = |(action, _)| Instruction {
                action,
                width,
                result: result as u32,
                operands,
                are_constant,
            };
            program.instructions.extend(recipes.of((node, width)).map(instruction));
        }
        program
    }
}
