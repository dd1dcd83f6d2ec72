//! Chooses the instruction for each node, in the narrowest type that is exact.

use super::graph::{Graph, Node, Op, Step};
use super::program::{Action, Width};

pub(super) fn narrowest(step: Step) -> Width {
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
pub(super) type Slot = (Node, Width);

/// A graph, with what it takes to join two of its nodes into one instruction.
pub(super) struct Recipes {
    pub graph: Graph,
    /// For each node, this says how many others need it.
    uses: Vec<u32>,
    always: Node,
}

impl Recipes {
    pub fn new(mut graph: Graph, result: Node) -> Self {
        let always = graph.constant(1.0);
        let mut uses = vec![0; graph.steps.len()];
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
            Op::Lookup(_) if narrowest(step) <= Width::Byte => Width::Byte,
            Op::Lookup(_) => Width::Float,
            Op::Min | Op::Max | Op::Select | Op::Equal => widest(),
            _ => widest().max(Width::Byte),
        }
    }

    fn compares_bytes(&self, node: Node) -> bool {
        let op = self.graph.step(node).op;
        matches!(op, Op::Less | Op::AtMost | Op::Equal | Op::Unequal)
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
    pub fn of(&self, (node, width): Slot) -> Option<(Action, Option<[Slot; 3]>)> {
        let Step { op, operands: operands @ [a, b, _], .. } = self.graph.step(node);
        let working = self.working_width(node);
        let own = if self.compares_bytes(node) { Width::Bit } else { working };
        let (action, needed) = match op {
            Op::Constant(_) => return None,
            _ if width != own => {
                let is_direct = width.min(own) != Width::Bit || width.max(own) == Width::Byte;
                let from = if is_direct { own } else { Width::Byte };
                (Action::Convert(from), [(node, from); 3])
            }
            Op::Input(input) => return Some((Action::Read(input), None)),
            Op::Lookup(_) => (Action::Apply(op), [(a, Width::Byte); 3]),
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
