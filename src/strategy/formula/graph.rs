//! Arithmetic without branches. Equal parts are one node, and what is known beforehand is folded.

use std::collections::HashMap;

use super::boards::Input;
use crate::game::{PLACES, Place};

/// Larger whole numbers are not all exact in a 32-bit float.
const EXACT: i64 = 1 << 24;

/// Nodes are numbered so that each comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node(pub u32);

impl Node {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// The bits of a float.
    Constant(u32),
    Input(Input),
    Add,
    Subtract,
    Multiply,
    Divide,
    /// As in Python it gives the first, unless the second is lower.
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    /// The second operand if the first is 1, and the third if it is 0.
    Select,
    /// The first less the second, plus the third if that is negative.
    Wrap,
    /// The entry for a place in the graph's table with this number.
    Lookup(u32),
    /// The faces of the first operand, and the one with which a marble on the second walks to the third.
    /// Faces are a set, with one bit for each.
    Walk,
    /// The faces with which the marbles on some of a group's places get to the second operand in another
    /// way than by a walk. The first operand has a bit for each place of the group with this number.
    Jump(u8),
    Union,
    CountFaces,
}

impl Op {
    /// Whether it works on sets of bits, which are no numbers.
    pub fn is_for_sets(self) -> bool {
        matches!(self, Self::Walk | Self::Jump(_) | Self::Union | Self::CountFaces)
    }

    /// Works out any operation on floats. The machine and the folding of constants share it.
    #[cfg_attr(optimised, inline(always))]
    pub fn on_floats(self, a: f32, b: f32, c: f32) -> f32 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => {
                if b == 0.0 {
                    0.0
                } else {
                    a / b
                }
            }
            Self::Min => {
                if b < a {
                    b
                } else {
                    a
                }
            }
            Self::Max => {
                if b > a {
                    b
                } else {
                    a
                }
            }
            Self::Less => u8::from(a < b).into(),
            Self::AtMost => u8::from(a <= b).into(),
            Self::Equal => u8::from(a == b).into(),
            Self::Unequal => u8::from(a != b).into(),
            // Written as a branch, this would load its lanes one by one.
            Self::Select => f32::from_bits(
                c.to_bits() ^ (b.to_bits() ^ c.to_bits()) & u32::from(a != 0.0).wrapping_neg(),
            ),
            Self::Wrap => a - b + if a < b { c } else { 0.0 },
            Self::Constant(_) | Self::Input(_) | Self::Lookup(_) => f32::NAN,
            Self::Walk | Self::Jump(_) | Self::Union | Self::CountFaces => f32::NAN,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub op: Op,
    /// Those that the operation lacks repeat the first.
    pub operands: [Node; 3],
    /// Its lowest and highest value, if it is always an exact whole number.
    pub range: Option<(i64, i64)>,
}

impl Step {
    /// Its operands, without the repeats that stand for those that it lacks.
    pub fn distinct_operands(&self) -> impl Iterator<Item = Node> + Clone + use<> {
        let [a, b, c] = self.operands;
        [Some(a), (b != a).then_some(b), (c != a).then_some(c)].into_iter().flatten()
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub steps: Vec<Step>,
    /// Each has a value for every place.
    pub tables: Vec<[f32; PLACES]>,
    table_numbers: HashMap<[u32; PLACES], u32>,
    known: HashMap<(Op, [Node; 3]), Node>,
}

impl Graph {
    pub fn step(&self, node: Node) -> Step {
        self.steps[node.index()]
    }

    pub fn value(&self, node: Node) -> Option<f32> {
        if let Op::Constant(bits) = self.step(node).op { Some(f32::from_bits(bits)) } else { None }
    }

    fn add(&mut self, op: Op, operands: [Node; 3], range: Option<(i64, i64)>) -> Node {
        let range = range.filter(|&(low, high)| -EXACT <= low && high <= EXACT);
        *self.known.entry((op, operands)).or_insert_with(|| {
            self.steps.push(Step { op, operands, range });
            Node(self.steps.len() as u32 - 1)
        })
    }

    /// Nothing in the language can tell the sign of a zero, so there is only one.
    pub fn constant(&mut self, value: impl Into<f32>) -> Node {
        let value = value.into() + 0.0;
        let range = (value.fract() == 0.0).then_some((value as i64, value as i64));
        self.add(Op::Constant(value.to_bits()), [Node(0); 3], range)
    }

    pub fn input(&mut self, input: Input, highest: u8) -> Node {
        self.add(Op::Input(input), [Node(0); 3], Some((0, highest.into())))
    }

    /// Equal tables get one number.
    pub fn add_table(&mut self, table: [f32; PLACES]) -> u32 {
        *self.table_numbers.entry(table.map(f32::to_bits)).or_insert_with(|| {
            self.tables.push(table);
            self.tables.len() as u32 - 1
        })
    }

    /// What `entry` gives for a place.
    pub fn lookup(&mut self, place: Node, entry: impl Fn(Place) -> i8) -> Node {
        let entries: [i8; PLACES] = std::array::from_fn(|index| entry(Place(index as u8)));
        if let Some(known) = self.value(place) {
            return self.constant(entries[known as usize % PLACES]);
        }
        let low = entries.into_iter().fold(i8::MAX, i8::min);
        let high = entries.into_iter().fold(i8::MIN, i8::max);
        if low == high {
            return self.constant(low);
        }
        let table = self.add_table(entries.map(f32::from));
        self.add(Op::Lookup(table), [place; 3], Some((low.into(), high.into())))
    }

    pub fn op(&mut self, op: Op, a: Node, b: Node) -> Node {
        self.node(op, [a, b, a])
    }

    /// Its second operand is a constant.
    pub fn with(&mut self, op: Op, a: Node, b: impl Into<f32>) -> Node {
        let b = self.constant(b);
        self.op(op, a, b)
    }

    /// `test` is 0 or 1, here and in the other logic.
    pub fn select(&mut self, test: Node, yes: Node, no: Node) -> Node {
        self.node(Op::Select, [test, yes, no])
    }

    pub fn select_or(&mut self, test: Node, yes: Node, no: impl Into<f32>) -> Node {
        let no = self.constant(no);
        self.select(test, yes, no)
    }

    pub fn and(&mut self, a: Node, b: Node) -> Node {
        for (one, other) in [(a, b), (b, a)] {
            match self.step(other) {
                _ if self.implies(one, other, 3) => return one,
                Step { op: Op::Select, operands: [test, yes, _], .. }
                    if self.implies(one, test, 3) =>
                {
                    return self.op(Op::Min, one, yes);
                }
                _ => {}
            }
        }
        self.op(Op::Min, a.min(b), a.max(b))
    }

    /// Whether `a` is `b`, or a conjunction that has it within `depth` steps.
    fn implies(&self, a: Node, b: Node, depth: u32) -> bool {
        let Step { op, operands, .. } = self.step(a);
        a == b
            || depth > 0
                && op == Op::Min
                && operands[..2].iter().any(|&it| self.implies(it, b, depth - 1))
    }

    pub fn or(&mut self, a: Node, b: Node) -> Node {
        self.op(Op::Max, a, b)
    }

    pub fn not(&mut self, a: Node) -> Node {
        self.with(Op::Equal, a, 0.0)
    }

    pub fn truth(&mut self, a: Node) -> Node {
        if self.is_truth(a) { a } else { self.with(Op::Unequal, a, 0.0) }
    }

    fn is_truth(&self, node: Node) -> bool {
        self.step(node).range.is_some_and(|(low, high)| low >= 0 && high <= 1)
    }

    /// The one of `choices` that `index` counts to.
    pub fn pick(&mut self, index: Node, choices: &[Node]) -> Node {
        let choose = |picked, (number, &choice): (u8, &Node)| {
            let is_it = self.with(Op::Equal, index, number);
            self.select(is_it, choice, picked)
        };
        (1..).zip(&choices[1..]).fold(choices[0], choose)
    }

    pub fn node(&mut self, op: Op, operands: [Node; 3]) -> Node {
        if let Some(simpler) = self.simplified(op, operands) {
            return simpler;
        }
        match range_of(op, operands.map(|it| self.step(it).range)) {
            Some((low, high)) if low == high && low.abs() <= EXACT => self.constant(low as f32),
            range => self.add(op, operands, range),
        }
    }

    fn simplified(&mut self, op: Op, [a, b, c]: [Node; 3]) -> Option<Node> {
        let values = [a, b, c].map(|it| self.value(it));
        let [first, second, _] = [a, b, c].map(|it| self.step(it).range);
        let is_at_most = |a: Option<(i64, i64)>, b: Option<(i64, i64)>| {
            a.zip(b).is_some_and(|(a, b)| a.1 <= b.0)
        };
        Some(match (op, values) {
            (Op::Union, [Some(0.0), ..]) => b,
            _ if op.is_for_sets() => return None,
            (_, [Some(a), Some(b), Some(c)]) => self.constant(op.on_floats(a, b, c)),
            (Op::Add, [Some(0.0), ..]) | (Op::Multiply, [Some(1.0), ..]) => b,
            (Op::Add | Op::Subtract | Op::Wrap, [_, Some(0.0), _])
            | (Op::Multiply | Op::Divide, [_, Some(1.0), _]) => a,
            (Op::Wrap, _) if a == b => self.constant(0.0),
            (Op::Multiply, _)
                if self.is_truth(a)
                    && (second.is_some() || values[1].is_some_and(f32::is_finite)) =>
            {
                self.select_or(a, b, 0.0)
            }
            (Op::Multiply, _)
                if self.is_truth(b)
                    && (first.is_some() || values[0].is_some_and(f32::is_finite)) =>
            {
                self.select_or(b, a, 0.0)
            }
            (Op::Min | Op::Max, _) if a == b => a,
            (Op::Min | Op::Max, _) if is_at_most(first, second) => {
                if op == Op::Min {
                    a
                } else {
                    b
                }
            }
            (Op::Min | Op::Max, _) if is_at_most(second, first) => {
                if op == Op::Min {
                    b
                } else {
                    a
                }
            }
            (Op::Select, [Some(test), ..]) => {
                if test == 0.0 {
                    c
                } else {
                    b
                }
            }
            (Op::Select, _) if b == c => b,
            (Op::Select, [_, _, no]) if self.is_truth(b) && (no == Some(0.0) || c == a) => {
                self.and(a, b)
            }
            (Op::Select, [_, yes, _]) if self.is_truth(c) && (yes == Some(1.0) || b == a) => {
                self.or(a, c)
            }
            (Op::Less | Op::AtMost | Op::Equal | Op::Unequal, [_, Some(_), _]) => {
                self.compared_within(a, |graph, it| graph.op(op, it, b))?
            }
            (Op::Less | Op::AtMost | Op::Equal | Op::Unequal, [Some(_), ..]) => {
                self.compared_within(b, |graph, it| graph.op(op, a, it))?
            }
            _ => return None,
        })
    }

    /// Compares each case of a choice such as "a distance, or else `FAR`", so that it stays in bytes.
    fn compared_within(
        &mut self,
        choice: Node,
        compare: impl Fn(&mut Self, Node) -> Node,
    ) -> Option<Node> {
        let Step { op, operands: [test, yes, no], .. } = self.step(choice);
        let is_far = self.value(no).is_some_and(|it| it.abs() > i8::MAX.into());
        (op == Op::Select && is_far && self.step(yes).op != Op::Select).then(|| {
            let yes = compare(self, yes);
            let no = compare(self, no);
            self.select(test, yes, no)
        })
    }
}

fn range_of(op: Op, [a, b, c]: [Option<(i64, i64)>; 3]) -> Option<(i64, i64)> {
    let decided = |is_true: fn((i64, i64), (i64, i64)) -> bool,
                   is_false: fn((i64, i64), (i64, i64)) -> bool| {
        Some(a.zip(b).map_or((0, 1), |(a, b)| (is_true(a, b).into(), (!is_false(a, b)).into())))
    };
    let are_apart = |a: (i64, i64), b: (i64, i64)| a.1 < b.0 || b.1 < a.0;
    Some(match op {
        Op::Add => (a?.0 + b?.0, a?.1 + b?.1),
        Op::Subtract => (a?.0 - b?.1, a?.1 - b?.0),
        Op::Multiply => {
            let corners = [a?.0 * b?.0, a?.0 * b?.1, a?.1 * b?.0, a?.1 * b?.1];
            (corners.into_iter().min()?, corners.into_iter().max()?)
        }
        Op::Min => (a?.0.min(b?.0), a?.1.min(b?.1)),
        Op::Max => (a?.0.max(b?.0), a?.1.max(b?.1)),
        Op::Less => decided(|a, b| a.1 < b.0, |a, b| a.0 >= b.1)?,
        Op::AtMost => decided(|a, b| a.1 <= b.0, |a, b| a.0 > b.1)?,
        Op::Equal => decided(|_, _| false, are_apart)?,
        Op::Unequal => decided(are_apart, |_, _| false)?,
        Op::Select => (b?.0.min(c?.0), b?.1.max(c?.1)),
        Op::Wrap => ((a?.0 - b?.1 + c?.0).min(0), (a?.1 - b?.0).max(c?.1 - 1)),
        Op::Walk | Op::Jump(_) | Op::Union => (i8::MIN.into(), i8::MAX.into()),
        Op::CountFaces => (0, 6),
        Op::Divide | Op::Constant(_) | Op::Input(_) | Op::Lookup(_) => return None,
    })
}
