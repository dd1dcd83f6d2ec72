//! A graph as instructions over a few registers, each in the narrowest type that is exact.

use std::collections::HashMap;

use super::boards::Input;
use super::graph::{Graph, Node, Op, Step};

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
    /// From a register of this width.
    Convert(Width),
    Apply(Op),
    /// Of two bytes, where a truth holds too.
    Compare(Op),
    /// Of three truths: `(a first b) second c`.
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

#[derive(Debug, Default, PartialEq)]
pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    /// Registers that never change, with their values.
    pub constants: Vec<(Width, usize, f32)>,
    /// By width.
    pub registers: [usize; 4],
    /// A register of floats.
    pub result: usize,
}

fn narrowest(step: Step) -> Width {
    let fits = |limit: i64| step.range.is_some_and(|(low, high)| -limit <= low && high < limit);
    if step.range.is_some_and(|(low, high)| low >= 0 && high <= 1) {
        Width::Bit
    } else if fits(1 << 7) {
        Width::Byte
    } else if fits(1 << 15) {
        Width::Word
    } else {
        Width::Float
    }
}

/// A node in one width.
type Slot = (Node, Width);

/// A graph, with what it takes to join two of its nodes into one instruction.
struct Recipes {
    graph: Graph,
    /// By node: how many others need it.
    uses: Vec<u32>,
    always: Node,
}

impl Recipes {
    fn new(mut graph: Graph, result: Node) -> Self {
        let (always, mut uses) = (graph.constant(1.0), vec![0; graph.steps.len()]);
        uses[result.0 as usize] = 1;
        for (node, &Step { op, operands: [a, b, c], .. }) in graph.steps.iter().enumerate().rev() {
            if uses[node] > 0 && !matches!(op, Op::Constant(_) | Op::Input(_)) {
                [a, b]
                    .into_iter()
                    .chain((c != a).then_some(c))
                    .for_each(|it| uses[it.0 as usize] += 1);
            }
        }
        Self { graph, uses, always }
    }

    /// A node is worked out in a width that holds it and all its operands.
    fn working_width(&self, node: Node) -> Width {
        let step = self.graph.step(node);
        let widest = || {
            step.operands
                .into_iter()
                .map(|it| narrowest(self.graph.step(it)))
                .fold(narrowest(step), Width::max)
        };
        match step.op {
            Op::Input(_) => Width::Byte,
            Op::Min | Op::Max | Op::Select | Op::Equal => widest(),
            _ => widest().max(Width::Byte),
        }
    }

    fn compares_bytes(&self, node: Node) -> bool {
        let op = self.graph.step(node).op;
        matches!(op, Op::Less | Op::AtMost | Op::Equal | Op::Unequal | Op::OnStar)
            && self.working_width(node) == Width::Byte
    }

    fn is_logic(&self, node: Node) -> bool {
        matches!(self.graph.step(node).op, Op::Min | Op::Max)
            && self.working_width(node) == Width::Bit
    }

    /// `inner outer other` as one instruction, if nothing else needs `inner`.
    fn joined(&self, inner: Node, outer: Op, other: Node) -> Option<(Action, [Slot; 3])> {
        let Step { op, operands: [a, b, _], .. } = self.graph.step(inner);
        let (action, width) = match outer {
            _ if self.uses[inner.0 as usize] > 1 && other != self.always => return None,
            Op::Min if self.compares_bytes(inner) => (Action::Compare(op), Width::Byte),
            _ if self.is_logic(inner) => (Action::Logic(op, outer), Width::Bit),
            _ => return None,
        };
        Some((action, [(a, width), (b, width), (other, Width::Bit)]))
    }

    /// How a slot is filled, and from which others. `None` for a constant.
    fn of(&self, (node, width): Slot) -> Option<(Action, Option<[Slot; 3]>)> {
        let (Step { op, operands: operands @ [a, b, _], .. }, working) =
            (self.graph.step(node), self.working_width(node));
        let own = if self.compares_bytes(node) { Width::Bit } else { working };
        let (action, needed) = match op {
            Op::Constant(_) => return None,
            _ if width != own => {
                let is_direct = width.min(own) != Width::Bit || width.max(own) == Width::Byte;
                let from = if is_direct { own } else { Width::Byte };
                (Action::Convert(from), [(node, from); 3])
            }
            Op::Input(input) => return Some((Action::Read(input), None)),
            _ if self.compares_bytes(node) => self.joined(node, Op::Min, self.always)?,
            _ if self.is_logic(node) => {
                let joined = self.joined(b, op, a).or_else(|| self.joined(a, op, b));
                joined.or_else(|| self.joined(node, Op::Min, self.always))?
            }
            _ => {
                let mut needed = operands.map(|it| (it, working));
                if op == Op::Select && working == Width::Byte {
                    needed[0].1 = Width::Bit;
                }
                (Action::Apply(op), needed)
            }
        };
        Some((action, Some(needed)))
    }
}

impl Program {
    pub fn new(graph: Graph, result: Node) -> Self {
        let recipes = Recipes::new(graph, result);
        let (graph, needs) = (&recipes.graph, |slot| recipes.of(slot).and_then(|it| it.1));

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
        let mut free: [Vec<usize>; 4] = Default::default();
        for (index, &(node, width)) in order.iter().enumerate() {
            let (needed, constant) = (needs((node, width)), graph.value(node));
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
            let (result, are_constant) = (
                program.result,
                needed.map_or([false; 3], |all| all.map(|it| graph.value(it.0).is_some())),
            );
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
