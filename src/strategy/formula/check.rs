//! The mistakes that show without a game: names, calls, returns and recursion.

use std::collections::BTreeMap;

use tiny_sort::stable::{sort, sort_by_key};

use super::ast::{
    Checked, Clause, Expr, ExprKind, Function, Mistake, Module, Name, Statement, mistake,
};
use super::measures::{FAR, MARBLE, MOVE, PLAYER};
use crate::error::{Error, quote};
use crate::game::{Game, Hop};

/// The functions that a file may define for the engine, each with what it is given.
pub(super) const ENTRIES: [(&str, &str); 3] =
    [("score", "move"), ("give", "player"), ("worth", "player")];
const CONSTANTS: [&str; 3] = ["LAST_HOLE", "FAR", HAS_HOPS];
/// A file may define this name itself, as released files could.
const HAS_HOPS: &str = "HAS_HOPS";
const CONTEXT: [&str; 3] = ["me", "roll", "moves"];
const BUILT_IN: [&str; 7] = ["abs", "len", "sum", "any", "all", "min", "max"];

/// The built-in constants, with their values in this game.
pub(super) fn constants(game: &Game) -> impl Iterator<Item = (&'static str, f32)> + use<> {
    let has_hops = game.rules().hop != Hop::Off;
    CONSTANTS.into_iter().zip([game.board().last_hole.0.into(), FAR, u8::from(has_hops).into()])
}

pub(super) fn unknown<'a>(
    what: &str,
    name: &Name,
    known: impl IntoIterator<Item = &'a str>,
) -> Mistake {
    let mut known: Vec<&str> = known.into_iter().collect();
    sort(&mut known);
    known.dedup();
    mistake!(name.at, "{}", Error::unknown(what, &name.text, known))
}

pub(super) fn check(module: &Module) -> Checked<()> {
    check_top_names(module)?;
    let mut calls = BTreeMap::new();
    let parameters = || module.parameters.iter().map(|it| &it.name);
    let globals = || parameters().chain(module.constants.iter().map(|it| &it.0));
    for (name, value) in &module.constants {
        let earlier = globals().filter(|it| it.at < name.at).map(|it| &*it.text);
        let mut scope = Scope {
            module,
            names: earlier.chain(CONSTANTS).collect(),
            unset: Vec::new(),
            calls: Vec::new(),
        };
        scope.expression(value)?;
        if let Some(call) = scope.calls.first() {
            return Err(mistake!(
                call.at,
                "a constant cannot call the file's functions: call `{}` within `score`",
                call.text
            ));
        }
    }
    for function in &module.functions {
        let names =
            globals().map(|it| &*it.text).chain(CONSTANTS).chain(CONTEXT).chain(function.locals());
        let mut scope =
            Scope { module, names: names.collect(), unset: Vec::new(), calls: Vec::new() };
        check_arguments(function)?;
        if !scope.block(&function.body)? {
            let name = &function.name;
            return Err(mistake!(
                name.at,
                "`{}` can end without a `return`: add one at its end",
                name.text
            ));
        }
        calls.insert(&*function.name.text, scope.calls);
    }
    let is_called = |name: &str| calls.values().flatten().any(|it| it.text == name);
    for Function { name, .. } in module.functions.iter().filter(|it| !is_called(&it.name.text)) {
        let is_meant = |entry: &&str| {
            module.function(entry).is_none()
                && strsim::osa_distance(&name.text.to_lowercase(), entry) <= 1
        };
        if let Some(entry) = ENTRIES.into_iter().map(|it| it.0).find(is_meant) {
            return Err(mistake!(
                name.at,
                "nothing calls `{}`. Did you mean `{entry}`?",
                name.text
            ));
        }
    }
    // What calls nothing that is left is taken away, until only circles remain.
    while let Some(&leaf) = calls
        .iter()
        .find(|(_, own)| own.iter().all(|it| !calls.contains_key(&*it.text)))
        .map(|it| it.0)
    {
        calls.remove(leaf);
    }
    let next = |name: &str| calls[name].iter().copied().find(|it| calls.contains_key(&*it.text));
    match std::iter::successors(calls.keys().next().and_then(|it| next(it)), |call| {
        next(&call.text)
    })
    .nth(calls.len())
    {
        Some(call) => Err(mistake!(
            call.at,
            "`{}` calls itself, directly or not, and there is no recursion: write the steps out",
            call.text
        )),
        None if module.function("score").or(module.function("worth")).is_none() => {
            Err(mistake!(0, "a formula needs `def score(move):` or `def worth(player):`"))
        }
        None => Ok(()),
    }
}

fn check_top_names(module: &Module) -> Checked<()> {
    let mut names: Vec<&Name> = module.top_names().collect();
    sort_by_key(&mut names, |name| name.at);
    let mut seen = std::collections::BTreeSet::new();
    for Name { at, text } in names {
        let is_built_in =
            [&CONSTANTS[..], &CONTEXT, &BUILT_IN, &["param"]].concat().contains(&&**text);
        if is_built_in && text != HAS_HOPS {
            return Err(mistake!(*at, "`{text}` is built in: choose another name"));
        } else if !seen.insert(text) {
            return Err(mistake!(*at, "`{text}` is defined twice: rename one"));
        }
    }
    let mut keys = std::collections::BTreeSet::new();
    keys.insert("label".to_owned());
    match module.parameters.iter().find(|it| !keys.insert(it.name.text.to_lowercase())) {
        Some(it) => Err(mistake!(
            it.name.at,
            "a parameter's name is not `label`, and differs from the others by more than letter case: rename it"
        )),
        None => Ok(()),
    }
}

fn check_arguments(Function { name, arguments, .. }: &Function) -> Checked<()> {
    if let Some((entry, given)) =
        ENTRIES.iter().find(|it| it.0 == name.text && arguments.len() != 1)
    {
        return Err(mistake!(
            name.at,
            "`{entry}` takes one argument: write `def {entry}({given}):`"
        ));
    }
    let is_repeat = |(index, it): &(usize, &Name)| {
        arguments[..*index].iter().any(|earlier| earlier.text == it.text)
    };
    arguments
        .iter()
        .enumerate()
        .find(is_repeat)
        .map_or(Ok(()), |(_, it)| Err(mistake!(it.at, "two arguments have this name: rename one")))
}

/// The attributes to suggest, as far as the last word tells its kind.
fn members_of(value: &Expr) -> Vec<&'static str> {
    let word = match &value.kind {
        ExprKind::Name(word) | ExprKind::Member(_, Name { text: word, .. }, _) => word,
        _ => "",
    };
    match word {
        "move" => MOVE.into(),
        "me" | "player" | "owner" | "after" => PLAYER.into(),
        "marble" | "source" | "target" | "victim" => MARBLE.into(),
        _ => [&MOVE[..], &PLAYER, &MARBLE].concat(),
    }
}

struct Scope<'a, 'm> {
    module: &'m Module,
    names: Vec<&'a str>,
    /// These are variables of the generators round this place whose `for` is still to come. Each has
    /// the count of the names that it hides.
    unset: Vec<(&'a str, usize)>,
    calls: Vec<&'a Name>,
}

impl<'a> Scope<'a, '_> {
    /// Whether it returns on every path.
    fn block(&mut self, block: &'a [Statement]) -> Checked<bool> {
        let mut returns = false;
        for statement in block {
            returns |= match statement {
                Statement::Assign(_, value) => self.expression(value).map(|()| false)?,
                Statement::Return(value) => self.expression(value).map(|()| true)?,
                Statement::If(branches, otherwise) => {
                    let mut all = true;
                    for (test, block) in branches {
                        self.expression(test)?;
                        all &= self.block(block)?;
                    }
                    self.block(otherwise)? && all
                }
            };
        }
        Ok(returns)
    }

    fn all(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Checked<()> {
        expressions.into_iter().try_for_each(|it| self.expression(it))
    }

    fn expression(&mut self, Expr { at, kind, .. }: &'a Expr) -> Checked<()> {
        match kind {
            ExprKind::Number(_) => Ok(()),
            ExprKind::Name(name) if self.names.contains(&&**name) => {
                let is_hidden = |&(unset, outer): &(&str, usize)| {
                    unset == name && !self.names[outer..].contains(&unset)
                };
                if self.unset.iter().any(is_hidden) {
                    self.module.lapse.get_or_init(|| {
                        mistake!(*at, "a later `for` of this generator sets `{name}`, so it has no value yet: rename one")
                    });
                }
                Ok(())
            }
            ExprKind::Name(name)
                if self.module.function(name).is_some() || BUILT_IN.contains(&&**name) =>
            {
                Err(mistake!(*at, "`{name}` is a function: call it, as in `{name}(…)`"))
            }
            ExprKind::Name(text) => Err(unknown(
                "name",
                &Name { at: *at, text: text.clone() },
                self.names.iter().copied().chain(["True", "False"]),
            )),
            ExprKind::Member(of, name, arguments) => {
                let members = members_of(of);
                self.all([&**of].into_iter().chain(arguments.iter().flatten()))?;
                if [&MOVE[..], &PLAYER, &MARBLE].concat().contains(&&*name.text) {
                    Ok(())
                } else {
                    Err(unknown("attribute", name, members))
                }
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments),
            ExprKind::Negate(operand) | ExprKind::Plus(operand) | ExprKind::Not(operand) => {
                self.expression(operand)
            }
            ExprKind::Chain(first, rest) | ExprKind::Comparison(first, rest) => {
                self.all([&**first].into_iter().chain(rest.iter().map(|it| &it.1)))
            }
            ExprKind::Conditional(cases, otherwise) => {
                self.all(cases.iter().flat_map(|(value, test)| [value, test]).chain([&**otherwise]))
            }
            ExprKind::Generator(..) => Err(mistake!(
                *at,
                "a generator stands alone in `sum`, `any`, `all`, `min` or `max`. To count, write `sum(1 for …)`"
            )),
        }
    }

    fn call(&mut self, name: &'a Name, arguments: &'a [Expr]) -> Checked<()> {
        let text = &*name.text;
        let given = arguments.len();
        let wanted = match (text, arguments) {
            _ if self.names.contains(&text) => {
                return Err(mistake!(
                    name.at,
                    "`{text}` is a value here, not a function: rename that, or multiply with `*`"
                ));
            }
            (
                "sum" | "any" | "all" | "min" | "max",
                [Expr { kind: ExprKind::Generator(item, clauses), .. }],
            ) => return self.generator(item, clauses),
            ("min" | "max", [_, _, ..]) => given,
            ("sum" | "any" | "all" | "min" | "max", _) => {
                return Err(mistake!(
                    name.at,
                    "`{text}` takes a generator, as in `{text}(m.progress for m in me.marbles)`"
                ));
            }
            ("abs" | "len", _) => 1,
            ("param", _) => {
                return Err(mistake!(
                    name.at,
                    "a parameter is declared at the top of the file, alone: `name = param(…)`"
                ));
            }
            _ => {
                let known =
                    || self.module.functions.iter().map(|it| &*it.name.text).chain(BUILT_IN);
                self.calls.push(name);
                self.module
                    .function(text)
                    .ok_or_else(|| unknown("function", name, known()))?
                    .arguments
                    .len()
            }
        };
        if given != wanted {
            return Err(mistake!(
                name.at,
                "{} takes {wanted} argument{}, not {given}",
                quote(text),
                if wanted == 1 { "" } else { "s" }
            ));
        }
        self.all(arguments)
    }

    fn generator(&mut self, item: &'a Expr, clauses: &'a [Clause]) -> Checked<()> {
        let outer = self.names.len();
        let outer_unset = self.unset.len();
        for (index, clause) in clauses.iter().enumerate() {
            let (Clause::For(_, value) | Clause::If(value)) = clause;
            self.expression(value)?;
            if let Clause::For(name, _) = clause {
                self.names.push(&name.text);
            }
            // As in Python, only the first list is worked out before the generator has its own variables.
            if index == 0 {
                for later in &clauses[1..] {
                    if let Clause::For(name, _) = later {
                        self.unset.push((&name.text, outer));
                    }
                }
            }
        }
        self.expression(item)?;
        self.names.truncate(outer);
        self.unset.truncate(outer_unset);
        Ok(())
    }
}
