//! Replaces long calculations that depend on one place alone by a table of their results.
//!
//! The table is worked out with the same arithmetic, so no result changes.

use super::graph::{Graph, Node, Op, Step};
use super::program::Width;
use super::recipes::narrowest;
use crate::game::PLACES;

/// What a node is a function of, and about how many cycles it takes to get from there to it.
#[derive(Clone, Copy)]
struct Origin {
    /// A node that has several origins is its own. A constant has none.
    argument: Option<Node>,
    cost: u32,
}

pub(super) fn tabulate(graph: &mut Graph, result: Node) {
    let origins = origins(graph);
    let chosen = worth_a_table(graph, &origins, result);
    if chosen.is_empty() {
        return;
    }
    let mut tables = vec![[0.0; PLACES]; chosen.len()];
    let mut values = vec![0.0; graph.steps.len()];
    for place in 0..PLACES {
        work_out(graph, &origins, place, &mut values);
        for (table, (node, _)) in tables.iter_mut().zip(&chosen) {
            table[place] = values[node.index()];
        }
    }
    for (table, (node, argument)) in tables.into_iter().zip(chosen) {
        let op = Op::Lookup(graph.add_table(table));
        graph.steps[node.index()] = Step { op, operands: [argument; 3], ..graph.step(node) };
    }
}

/// There is one for each node.
fn origins(graph: &Graph) -> Vec<Origin> {
    let mut origins: Vec<Origin> = Vec::with_capacity(graph.steps.len());
    for (node, step) in (0..).map(Node).zip(&graph.steps) {
        let own = Origin { argument: Some(node), cost: 0 };
        origins.push(match step.op {
            Op::Constant(_) => Origin { argument: None, cost: 0 },
            Op::Input(_) => own,
            op if op.is_for_sets() => own,
            _ => shared_origin(graph, step, &origins).unwrap_or(own),
        });
    }
    origins
}

/// The origin of a step whose operands all come from one number that is as small as a place.
fn shared_origin(graph: &Graph, step: &Step, origins: &[Origin]) -> Option<Origin> {
    let operands = step.distinct_operands().map(|operand| origins[operand.index()]);
    let mut arguments = operands.clone().filter_map(|origin| origin.argument);
    let argument = arguments.next()?;
    let (low, high) = graph.step(argument).range?;
    let is_shared = arguments.all(|other| other == argument) && low >= 0 && high < PLACES as i64;
    let cost = operands.fold(cost_of(step), |cost, origin| cost.saturating_add(origin.cost));
    is_shared.then_some(Origin { argument: Some(argument), cost })
}

/// The nodes that the result needs and that a table gives sooner, each with its argument.
fn worth_a_table(graph: &Graph, origins: &[Origin], result: Node) -> Vec<(Node, Node)> {
    let mut chosen = Vec::new();
    let mut is_needed = vec![false; graph.steps.len()];
    is_needed[result.index()] = true;
    for node in (0..=result.0).rev().map(Node) {
        let step = graph.step(node);
        let Origin { argument: Some(argument), cost } = origins[node.index()] else { continue };
        if !is_needed[node.index()] || matches!(step.op, Op::Input(_)) {
            continue;
        }
        if cost > lookup_cost(&step) {
            chosen.push((node, argument));
            is_needed[argument.index()] = true;
        } else {
            step.distinct_operands().for_each(|operand| is_needed[operand.index()] = true);
        }
    }
    chosen
}

/// Gives each node the value that it has when its argument is this place.
fn work_out(graph: &Graph, origins: &[Origin], place: usize, values: &mut [f32]) {
    for (node, step) in (0..).map(Node).zip(&graph.steps) {
        let [a, b, c] = step.operands.map(|operand| values[operand.index()]);
        values[node.index()] = match step.op {
            Op::Constant(bits) => f32::from_bits(bits),
            _ if origins[node.index()].argument == Some(node) => place as f32,
            Op::Lookup(table) => graph.tables[table as usize][a as usize % PLACES],
            op => op.on_floats(a, b, c),
        };
    }
}

/// The costs are cycles for 64 moves with AVX2, with a share for the conversions between widths.
fn cost_of(step: &Step) -> u32 {
    match (step.op, narrowest(*step)) {
        (Op::Lookup(_), _) => lookup_cost(step),
        (_, Width::Bit | Width::Byte) => 3,
        (_, Width::Word) => 6,
        (_, Width::Float) => 12,
    }
}

/// Bytes are looked up in registers, and larger numbers one by one.
fn lookup_cost(step: &Step) -> u32 {
    if narrowest(*step) <= Width::Byte { 15 } else { 70 }
}
