//! A graph as instructions over a few registers, each in the narrowest type that is exact.

use std::collections::HashMap;

use super::boards::Input;
use super::graph::{Graph, Node, Op, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Width {
    Byte,
    Word,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Read(Input),
    /// From a register of this width.
    Convert(Width),
    Apply(Op),
}

/// Each width has registers of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub action: Action,
    pub width: Width,
    pub result: usize,
    pub operands: [usize; 3],
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    /// Registers that never change, with their values.
    pub constants: Vec<(Width, usize, f32)>,
    /// By width.
    pub registers: [usize; 3],
    /// A register of floats.
    pub result: usize,
}

fn narrowest(step: Step) -> Width {
    let fits = |limit: i64| step.range.is_some_and(|(low, high)| -limit <= low && high < limit);
    if fits(1 << 7) {
        Width::Byte
    } else if fits(1 << 15) {
        Width::Word
    } else {
        Width::Float
    }
}

/// A node in one width.
type Slot = (Node, Width);

impl Program {
    pub fn new(graph: &Graph, result: Node) -> Self {
        let is_leaf = |node: Node| matches!(graph.step(node).op, Op::Constant(_) | Op::Input(_));
        // A node is worked out in a width that holds it and all its operands.
        let own_width = |node: Node| {
            let (step, operands) = (
                graph.step(node),
                if is_leaf(node) { [node; 3] } else { graph.step(node).operands },
            );
            operands
                .into_iter()
                .map(|it| narrowest(graph.step(it)))
                .fold(narrowest(step), Width::max)
        };
        let needs = |(node, width): Slot| match graph.step(node) {
            Step { op: Op::Constant(_), .. } => None,
            _ if width != own_width(node) => Some([(node, own_width(node)); 3]),
            Step { op: Op::Input(_), .. } => None,
            Step { operands, .. } => Some(operands.map(|it| (it, width))),
        };

        // Depth first, so that values are used soon after they are made, and few are alive at once.
        let (mut order, mut last_use) = (Vec::new(), HashMap::<Slot, usize>::new());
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

        let (mut program, mut register_of) = (Self::default(), HashMap::<Slot, usize>::new());
        let mut free: [Vec<usize>; 3] = Default::default();
        for (index, &(node, width)) in order.iter().enumerate() {
            let (needed, constant) = (needs((node, width)), graph.value(node));
            let operands = needed.map_or([0; 3], |all| all.map(|it| register_of[&it]));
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
            let action = match (constant, graph.step(node).op) {
                (Some(value), _) => {
                    program.constants.push((width, program.result, value));
                    continue;
                }
                _ if width != own_width(node) => Action::Convert(own_width(node)),
                (_, Op::Input(input)) => Action::Read(input),
                (_, op) => Action::Apply(op),
            };
            program.instructions.push(Instruction {
                action,
                width,
                result: program.result,
                operands,
            });
        }
        program
    }
}
