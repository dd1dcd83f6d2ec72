//! Turns a function into one graph: calls are written out, loops unrolled, and branches become choices.

use std::collections::BTreeMap;

use super::ast::{
    Checked, Clause, Expr, ExprKind, Function, Module, Name, Operator, Statement, mistake,
};
use super::check;
use super::graph::{Graph, Node, Op};
use super::measures::Measures;
use super::value::{MAX_LIST, Value};
use crate::game::Game;

/// Of expressions that are worked out, and of the nodes that they make.
pub(super) const MAX_STEPS: usize = 500_000;
/// Of calls, loops and expressions within each other.
pub(super) const MAX_DEPTH: usize = 200;

/// A name of the function's own that has no value on some path to here stands for `None`.
type Locals<'a> = BTreeMap<&'a str, Option<Value>>;

/// The value that is returned, with when it is.
type Returned = Option<(Node, Value)>;

struct Unroller<'a> {
    module: &'a Module,
    entry: &'a str,
    measures: Measures<'a>,
    globals: BTreeMap<&'a str, Value>,
    /// Whether each loop only takes its first item, which is enough to find mistakes of kind.
    is_trial: bool,
    steps: usize,
    depth: usize,
}

/// The graph of `entry` at this table, with its result. `values` are by parameter.
pub(super) fn unroll(
    module: &Module,
    entry: &Function,
    values: &[f32],
    game: &Game,
    is_trial: bool,
) -> Checked<(Graph, Node)> {
    let mut measures = Measures::new(game);
    let mut globals = BTreeMap::new();
    let parameters = module.parameters.iter().map(|it| &*it.name.text).zip(values.iter().copied());
    let constants = check::constants(game).map(|(name, value)| -> (&str, f32) { (name, value) });
    for (name, value) in constants.chain(parameters) {
        globals.insert(name, Value::Number(measures.graph.constant(value)));
    }
    let me = Value::Player(measures.me.clone());
    let argument = match &*entry.name.text {
        "score" => {
            let moves =
                measures.moves().into_iter().map(|(is_there, mv)| (is_there, Value::Move(mv)));
            globals.extend([
                ("me", me),
                ("moves", Value::List(moves.collect())),
                ("roll", Value::Number(measures.roll())),
            ]);
            Value::Move(measures.move_at(None))
        }
        "give" => {
            globals.insert("me", me);
            Value::Player(measures.named())
        }
        _ => me,
    };
    let mut unroller = Unroller {
        module,
        entry: &entry.name.text,
        measures,
        globals,
        is_trial,
        steps: 0,
        depth: 0,
    };
    for (name, value) in &module.constants {
        let value = unroller.value(value, &mut Locals::new())?;
        unroller.globals.insert(&name.text, value);
    }
    let result = unroller.call(entry, vec![argument], true)?.number(entry.name.at)?;
    Ok((unroller.measures.graph, result))
}

impl<'a> Unroller<'a> {
    fn graph(&mut self) -> &mut Graph {
        &mut self.measures.graph
    }

    fn nested<T>(&mut self, at: usize, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.steps += 1;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(mistake!(
                at,
                "calls, loops and expressions may nest {MAX_DEPTH} deep in all: make this flatter"
            ));
        } else if self.steps.max(self.measures.graph.steps.len()) > MAX_STEPS {
            return Err(mistake!(
                at,
                "with its loops and calls written out for this table, the formula has more than {MAX_STEPS} steps: nest fewer of them"
            ));
        }
        work(self).inspect(|_| self.depth -= 1)
    }

    fn call(
        &mut self,
        function: &'a Function,
        arguments: Vec<Value>,
        is_entry: bool,
    ) -> Checked<Value> {
        let mut locals: Locals = function.locals().into_iter().map(|name| (name, None)).collect();
        self.steps += locals.len();
        locals.extend(
            function
                .arguments
                .iter()
                .zip(arguments)
                .map(|(name, value)| (&*name.text, Some(value))),
        );
        let (returned, _) = self.block(&function.body, &mut locals, is_entry)?;
        returned.map(|it| it.1).ok_or_else(|| mistake!(function.name.at, "it returns nothing"))
    }

    fn choose(&mut self, at: usize, test: Node, yes: &Value, no: &Value) -> Checked<Value> {
        let chosen = self.measures.choose(test, yes, no);
        chosen.ok_or_else(|| {
            if yes.kind() == no.kind() {
                return mistake!(at, "lists that are chosen between must hold one kind of thing, and at most {MAX_LIST} in all");
            }
            mistake!(
                at,
                "this gives {} in one case and {} in another: make them alike",
                yes.kind(),
                no.kind()
            )
        })
    }

    /// `yes` where the test holds, and else `no`.
    fn either(&mut self, at: usize, test: Node, yes: Returned, no: Returned) -> Checked<Returned> {
        let never = self.graph().constant(0.0);
        let [when_yes, when_no] = [&yes, &no].map(|it| it.as_ref().map_or(never, |it| it.0));
        let value = match (yes, no) {
            (Some((_, yes)), Some((_, no))) => Some(self.choose(at, test, &yes, &no)?),
            (yes, no) => yes.or(no).map(|it| it.1),
        };
        Ok(value.map(|value| (self.graph().select(test, when_yes, when_no), value)))
    }

    /// What it returns, and whether any path goes on after it.
    fn block(
        &mut self,
        block: &'a [Statement],
        locals: &mut Locals<'a>,
        is_entry: bool,
    ) -> Checked<(Returned, bool)> {
        let mut returned = None::<(Node, Value)>;
        let always = self.graph().constant(1.0);
        for statement in block {
            let (at, (later, goes_on)) = match statement {
                Statement::Assign(name, value) => {
                    let value = self.value(value, locals)?;
                    locals.insert(&name.text, Some(value));
                    continue;
                }
                Statement::Return(expression) => {
                    let value = self.value(expression, locals)?;
                    if is_entry {
                        value.number(expression.at)?;
                    }
                    (expression.at, (Some((always, value)), false))
                }
                Statement::If(branches, otherwise) => {
                    let at = branches[0].0.at;
                    (
                        at,
                        self.nested(at, |this| {
                            this.branches(branches, otherwise, locals, is_entry)
                        })?,
                    )
                }
            };
            returned = match returned {
                Some((when, value)) => self.either(at, when, Some((always, value)), later)?,
                None => later,
            };
            if !goes_on {
                return Ok((returned, false));
            }
        }
        Ok((returned, true))
    }

    fn branches(
        &mut self,
        branches: &'a [(Expr, Vec<Statement>)],
        otherwise: &'a [Statement],
        locals: &mut Locals<'a>,
        is_entry: bool,
    ) -> Checked<(Returned, bool)> {
        let mut cases = Vec::new();
        for (test, block) in branches {
            let holds = self.test(test, locals)?;
            let mut own = locals.clone();
            self.steps += own.len();
            cases.push((test.at, holds, self.block(block, &mut own, is_entry)?, own));
        }
        let (mut returned, mut goes_on) = self.block(otherwise, locals, is_entry)?;
        for (at, holds, (own_return, own_goes_on), own) in cases.into_iter().rev() {
            returned = self.either(at, holds, own_return, returned)?;
            for ((_, value), (_, own)) in locals.iter_mut().zip(own).filter(|_| own_goes_on) {
                *value = match (own, &*value) {
                    (own, _) if !goes_on => own,
                    (Some(own), Some(other)) => self.measures.choose(holds, &own, other),
                    _ => None,
                };
            }
            goes_on |= own_goes_on;
        }
        Ok((returned, goes_on))
    }

    fn number(&mut self, expression: &'a Expr, locals: &mut Locals<'a>) -> Checked<Node> {
        self.value(expression, locals)?.number(expression.at)
    }

    fn test(&mut self, expression: &'a Expr, locals: &mut Locals<'a>) -> Checked<Node> {
        self.number(expression, locals).map(|number| self.graph().truth(number))
    }

    fn value(&mut self, expression: &'a Expr, locals: &mut Locals<'a>) -> Checked<Value> {
        self.nested(expression.at, |this| this.value_within_limits(expression, locals))
    }

    fn values(&mut self, expressions: &'a [Expr], locals: &mut Locals<'a>) -> Checked<Vec<Value>> {
        expressions.iter().map(|it| self.value(it, locals)).collect()
    }

    fn value_within_limits(
        &mut self,
        Expr { at, kind, .. }: &'a Expr,
        locals: &mut Locals<'a>,
    ) -> Checked<Value> {
        Ok(Value::Number(match kind {
            ExprKind::Number(number) => self.graph().constant(*number),
            ExprKind::Name(name) => {
                return match (locals.get(&**name), self.globals.get(&**name)) {
                    (Some(Some(value)), _) | (None, Some(value)) => Ok(value.clone()),
                    (Some(None), _) => Err(mistake!(
                        *at,
                        "`{name}` may have no value here, or values of different kinds: give it one on every path before this"
                    )),
                    (None, None) => Err(mistake!(
                        *at,
                        "`{}` does not see `{name}`: use its argument",
                        self.entry
                    )),
                };
            }
            ExprKind::Member(of, name, arguments) => {
                let of = self.value(of, locals)?;
                let arguments = arguments.as_ref().map(|it| self.values(it, locals)).transpose()?;
                return self.measures.member(&of, name, arguments.as_deref());
            }
            ExprKind::Call(name, arguments) => match self.module.function(&name.text) {
                Some(function) => {
                    return self
                        .values(arguments, locals)
                        .and_then(|it| self.call(function, it, false));
                }
                None => self.built_in(name, arguments, locals)?,
            },
            ExprKind::Negate(operand) => self.number(operand, locals).map(|it| self.negated(it))?,
            ExprKind::Plus(operand) => self.number(operand, locals)?,
            ExprKind::Not(operand) => {
                self.number(operand, locals).map(|it| self.graph().not(it))?
            }
            ExprKind::Chain(first, rest) => {
                let first = self.number(first, locals)?;
                rest.iter().try_fold(first, |left, (operator, right)| {
                    self.number(right, locals).map(|right| self.apply(*operator, left, right))
                })?
            }
            ExprKind::Comparison(first, rest) => {
                let left = self.value(first, locals)?;
                if let (
                    Value::Marble(_) | Value::Player(_) | Value::Move(_),
                    Operator::Equal | Operator::Unequal,
                ) = (&left, rest[0].0)
                {
                    return Err(mistake!(
                        first.at,
                        "this is {}, where a number belongs. Two marbles stand on one hole if `a.distance_to(b) == 0`, and `move.hit` tells whose marble is captured",
                        left.kind()
                    ));
                }
                let mut left = left.number(first.at)?;
                let mut all = self.graph().constant(1.0);
                for (operator, right) in rest {
                    let right = self.number(right, locals)?;
                    let holds = self.apply(*operator, std::mem::replace(&mut left, right), right);
                    all = self.graph().and(all, holds);
                }
                all
            }
            ExprKind::Conditional(cases, otherwise) => {
                let otherwise = self.value(otherwise, locals)?;
                return cases.iter().rev().try_fold(otherwise, |otherwise, (value, test)| {
                    let yes = self.value(value, locals)?;
                    let holds = self.test(test, locals)?;
                    self.choose(value.at, holds, &yes, &otherwise)
                });
            }
            ExprKind::Generator(..) => return Err(mistake!(*at, "a generator is no value")),
        }))
    }

    fn negated(&mut self, number: Node) -> Node {
        let zero = self.graph().constant(0.0);
        self.graph().op(Op::Subtract, zero, number)
    }

    fn apply(&mut self, operator: Operator, a: Node, b: Node) -> Node {
        let graph = self.graph();
        match operator {
            Operator::Add => graph.op(Op::Add, a, b),
            Operator::Subtract => graph.op(Op::Subtract, a, b),
            Operator::Multiply => graph.op(Op::Multiply, a, b),
            Operator::Divide => graph.op(Op::Divide, a, b),
            Operator::Less => graph.op(Op::Less, a, b),
            Operator::AtMost => graph.op(Op::AtMost, a, b),
            Operator::Greater => graph.op(Op::Less, b, a),
            Operator::AtLeast => graph.op(Op::AtMost, b, a),
            Operator::Equal => graph.op(Op::Equal, a, b),
            Operator::Unequal => graph.op(Op::Unequal, a, b),
            Operator::And | Operator::Or => {
                let holds = graph.truth(a);
                if operator == Operator::And {
                    graph.select(holds, b, a)
                } else {
                    graph.select(holds, a, b)
                }
            }
        }
    }

    fn built_in(
        &mut self,
        name: &'a Name,
        arguments: &'a [Expr],
        locals: &mut Locals<'a>,
    ) -> Checked<Node> {
        let function = &*name.text;
        let always = self.graph().constant(1.0);
        let mut terms = Vec::new();
        match (function, &arguments[0].kind) {
            ("len", _) => terms.extend(
                self.items(&arguments[0], locals, false)?.into_iter().map(|it| (it.0, always)),
            ),
            (_, ExprKind::Generator(item, clauses)) => {
                self.generate(item, clauses, (always, false), locals, &mut terms)?;
                // Whole numbers give the same in any order, which spares sorting the marbles.
                let total = self.reduce(function, &terms);
                if self.measures.graph.step(total).range.is_some() || self.is_trial {
                    return Ok(total);
                }
                terms.clear();
                self.generate(item, clauses, (always, true), locals, &mut terms)?;
            }
            _ => {
                for argument in arguments {
                    terms.push((always, self.number(argument, locals)?));
                }
            }
        }
        if function == "abs" {
            terms.push((always, self.negated(terms[0].1)));
        }
        Ok(self.reduce(function, &terms))
    }

    fn items(
        &mut self,
        list: &'a Expr,
        locals: &mut Locals<'a>,
        in_order: bool,
    ) -> Checked<Vec<(Node, Value)>> {
        let value = self.value(list, locals)?;
        let items = self.measures.items(&value, in_order);
        items.ok_or_else(|| mistake!(list.at, "this is {}, where a list belongs: use `moves`, or a player's `marbles`, `rivals` or `teammates`", value.kind()))
    }

    /// Adds each item of a generator to `terms`, with whether it counts.
    fn generate(
        &mut self,
        item: &'a Expr,
        clauses: &'a [Clause],
        (counts, in_order): (Node, bool),
        locals: &mut Locals<'a>,
        terms: &mut Vec<(Node, Node)>,
    ) -> Checked<()> {
        let Some((clause, rest)) = clauses.split_first() else {
            return self.number(item, locals).map(|number| terms.push((counts, number)));
        };
        let mut go_on = |this: &mut Self, holds: Node, locals: &mut Locals<'a>| {
            let counts = this.graph().and(counts, holds);
            this.nested(item.at, |this| {
                this.generate(item, rest, (counts, in_order), locals, terms)
            })
        };
        match clause {
            Clause::If(test) => {
                self.test(test, locals).and_then(|holds| go_on(self, holds, locals))
            }
            Clause::For(name, list) => {
                let items = self.items(list, locals, in_order)?;
                let outer = locals.remove(&*name.text);
                for (is_there, value) in
                    items.into_iter().take(if self.is_trial { 1 } else { usize::MAX })
                {
                    locals.insert(&name.text, Some(value));
                    go_on(self, is_there, locals)?;
                }
                locals.remove(&*name.text);
                locals.extend(outer.map(|outer| (&*name.text, outer)));
                Ok(())
            }
        }
    }

    fn reduce(&mut self, function: &str, terms: &[(Node, Node)]) -> Node {
        let graph = self.graph();
        let mut total = graph.constant(u8::from(function == "all"));
        let mut has_any = graph.constant(0.0);
        for &(counts, term) in terms {
            let (op, term) = match function {
                "sum" | "len" => (Op::Add, graph.select_or(counts, term, 0.0)),
                "any" | "all" => {
                    let holds = graph.truth(term);
                    let is_all = function == "all";
                    (
                        if is_all { Op::Min } else { Op::Max },
                        graph.select_or(counts, holds, u8::from(is_all)),
                    )
                }
                _ => {
                    let best =
                        graph.op(if function == "min" { Op::Min } else { Op::Max }, total, term);
                    let best = graph.select(has_any, best, term);
                    total = graph.select(counts, best, total);
                    has_any = graph.or(has_any, counts);
                    continue;
                }
            };
            total = graph.op(op, total, term);
        }
        total
    }
}
