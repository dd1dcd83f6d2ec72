//! Splits a formula's `score` into the terms of its sum, to show what each gives to a move.

use std::sync::Arc;

use super::ast::{Expr, ExprKind, Function, Module, Operator, Statement};
use super::{Formula, FormulaPlayer, parse};
use crate::error::{Result, bad_input, quote};
use crate::game::Game;
use crate::strategy::param::interned;
use crate::strategy::{Decision, Spec, Strategy};
use crate::system::Kernel;

/// The terms of one `return` in `score`.
struct Sum {
    /// It scores 1 for the moves that get to this `return`, and 0 for the others.
    is_reached: FormulaPlayer,
    terms: Vec<(&'static str, FormulaPlayer)>,
}

/// A formula's `score`, term by term.
pub(crate) struct Summands(Vec<Sum>);

impl Summands {
    pub fn of(spec: &Spec, game: &Arc<Game>, kernel: Kernel) -> Result<Self> {
        let refusal = || {
            let label = quote(&spec.label);
            bad_input!("{label} is no formula with a function `score`, so it has no terms to show")
        };
        let expression = spec.bot.is_expression().then(|| spec.get("score")).flatten();
        let of_expression = |text: String| Formula::new("score", &text, parse::score_alone);
        let own = expression.map(|it| of_expression(it.to_string())).transpose()?;
        let formula = own.as_ref().or(spec.bot.formula()).ok_or_else(refusal)?;
        let score = formula.module.function("score").ok_or_else(refusal)?;

        let values = formula.values(spec);
        let player = |index: usize, value: Expr| -> Result<FormulaPlayer> {
            let module = returning(&formula.module, score, index, value);
            let compiled = formula.compile_module(&module, &values, game, kernel)?;
            Ok(FormulaPlayer::new(&compiled))
        };
        let mut sums = Vec::new();
        for (index, returned) in returns(&mut score.body.clone()).into_iter().enumerate() {
            let summands = summands(returned);
            let labels = labels(formula, &summands);
            let mut terms = Vec::new();
            for (label, summand) in labels.into_iter().zip(summands) {
                terms.push((label, player(index, summand)?));
            }
            sums.push(Sum { is_reached: player(index, number(1.0))?, terms });
        }
        Ok(Self(sums))
    }

    /// The terms of every move of these decisions in order, each with its label and its value.
    pub fn values(&mut self, decisions: &[Decision]) -> Vec<Vec<(&'static str, f64)>> {
        let moves = decisions.iter().map(|it| it.moves().len()).sum();
        let mut all = vec![Vec::new(); moves];
        let scores = |player: &mut FormulaPlayer| player.scores_of_many(decisions);
        for Sum { is_reached, terms } in &mut self.0 {
            let is_reached = scores(is_reached).unwrap_or_default();
            for (label, player) in terms {
                for (mv, value) in scores(player).into_iter().flatten().enumerate() {
                    all[mv].extend((is_reached[mv] != 0.0).then_some((*label, value)));
                }
            }
        }
        all
    }
}

/// What each `return` gives, in the order of the text.
fn returns(block: &mut [Statement]) -> Vec<&mut Expr> {
    let mut found = Vec::new();
    for statement in block {
        match statement {
            Statement::Assign(..) => {}
            Statement::Return(value) => found.push(value),
            Statement::If(branches, otherwise) => {
                branches.iter_mut().for_each(|(_, block)| found.extend(returns(block)));
                found.extend(returns(otherwise));
            }
        }
    }
    found
}

/// The module with a `score` that gives `value` at the `return` with this index, and 0 at the others.
fn returning(module: &Module, score: &Function, index: usize, value: Expr) -> Module {
    let mut score = score.clone();
    for (other, returned) in returns(&mut score.body).into_iter().enumerate() {
        *returned = if other == index { value.clone() } else { number(0.0) };
    }
    let mut functions = module.functions.clone();
    functions.retain(|function| function.name.text != score.name.text);
    functions.push(score);
    let parameters = module.parameters.clone();
    Module { parameters, constants: module.constants.clone(), functions, ..Module::default() }
}

fn number(value: f32) -> Expr {
    Expr { at: 0, end: 0, kind: ExprKind::Number(value) }
}

/// One that is subtracted is negated, and keeps its place in the text.
fn summands(sum: &Expr) -> Vec<Expr> {
    let is_sign =
        |(operator, _): &(Operator, Expr)| matches!(operator, Operator::Add | Operator::Subtract);
    match &sum.kind {
        ExprKind::Chain(first, rest) if rest.iter().all(is_sign) => {
            let signed = |(operator, term): &(Operator, Expr)| match operator {
                Operator::Subtract => Expr { kind: ExprKind::Negate(term.clone().into()), ..*term },
                _ => term.clone(),
            };
            [(**first).clone()].into_iter().chain(rest.iter().map(signed)).collect()
        }
        _ => vec![sum.clone()],
    }
}

/// A term that begins with a parameter of its own is called by that. Any other is shown as it is written.
fn labels(formula: &Formula, summands: &[Expr]) -> Vec<&'static str> {
    let weights: Vec<Option<&str>> = summands.iter().map(first_factor).collect();
    let is_own_parameter = |name: &&str| {
        let is_parameter = formula.module.parameters.iter().any(|it| it.name.text == *name);
        is_parameter && weights.iter().filter(|it| **it == Some(*name)).count() == 1
    };
    let plain = parse::joined(&formula.text).unwrap_or_default();
    let label = |(summand, weight): (&Expr, &Option<&str>)| match weight.filter(is_own_parameter) {
        Some(name) => interned(name),
        None => interned(&on_one_line(plain.get(summand.at..summand.end).unwrap_or_default())),
    };
    summands.iter().zip(&weights).map(label).collect()
}

fn first_factor(term: &Expr) -> Option<&str> {
    match &term.kind {
        ExprKind::Name(name) => Some(name),
        ExprKind::Negate(inner) => first_factor(inner),
        ExprKind::Chain(first, rest) if rest.iter().all(|it| it.0 == Operator::Multiply) => {
            first_factor(first)
        }
        _ => None,
    }
}

/// An expression's place in the text leaves out any brackets at its ends, so those are put back.
fn on_one_line(text: &str) -> String {
    let mut open = 0_usize;
    let mut unopened = 0;
    for letter in text.chars() {
        match letter {
            '(' => open += 1,
            ')' if open == 0 => unopened += 1,
            ')' => open -= 1,
            _ => {}
        }
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    "(".repeat(unopened) + &words.join(" ") + &")".repeat(open)
}
