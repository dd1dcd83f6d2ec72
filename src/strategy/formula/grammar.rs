//! The grammar of one logical line, and what to write in place of the rest of Python.

use peg::ParseLiteral;

use super::ast::{
    Checked, Clause, Expr, ExprKind, Lapse, Mistake, Name, Operator, Statement, mistake,
};
use crate::error::quote;

pub(super) enum Header {
    Def(Name, Vec<Name>),
    If(Expr),
    Elif(Expr),
    Else,
}

/// A line may open a block, hold statements, or both.
pub(super) type Line = (Option<Header>, Vec<Statement>);

/// No more signs, `not`s or attributes may follow one another.
const MAX_IN_A_ROW: usize = 20;
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// What the rules know beside the line itself.
pub(super) struct Context<'a> {
    /// The line begins at this offset of the formula.
    base: usize,
    lapse: &'a Lapse,
}

peg::parser! {
    pub(super) grammar python(context: &Context) for str {
        rule _ = [' ' | '\t' | '\x0c']*
        rule here() -> usize = at:position!() { context.base + at }
        rule letter() = [it if it.is_ascii_alphanumeric() || it == '_']
        rule word(text: &'static str) = #{|input, at| input.parse_string_literal(at, text)} !letter() _
        rule mark(text: &'static str) = #{|input, at| input.parse_string_literal(at, text)} _
        rule bare_name() -> Name = at:here() text:$(!['0'..='9'] letter()+) {?
            if KEYWORDS.split_whitespace().any(|it| it == text) { Err("a name") } else { Ok(Name { at, text: text.to_owned() }) }
        }
        rule name() -> Name = name:bare_name() _ { name }
        rule spanned(kind: rule<ExprKind>) -> Expr = at:here() kind:kind() end:here() { Expr { at, end, kind } }

        pub rule line() -> Line
            = _ header:header() ":" _ body:statements()? { (Some(header), body.unwrap_or_default()) }
            / _ body:statements() { (None, body) }
        pub rule lone_expression() -> Expr = _ it:expression() { it }

        rule header() -> Header
            = word("def") name:name() mark("(") arguments:list(<name()>) mark(")") { Header::Def(name, arguments) }
            / word("if") it:expression() { Header::If(it) }
            / word("elif") it:expression() { Header::Elif(it) }
            / word("else") { Header::Else }
        rule list<T>(item: rule<T>) -> Vec<T> = items:(items:item() ++ mark(",") mark(",")? { items })? { items.unwrap_or_default() }
        rule statements() -> Vec<Statement> = all:statement() ++ mark(";") mark(";")? { all }
        rule statement() -> Statement
            = word("return") it:expression() { Statement::Return(it) }
            / name:name() update:sign()? "=" !"=" _ value:expression() {
                let earlier = Expr { at: name.at, end: name.at, kind: ExprKind::Name(name.text.clone()) };
                Statement::Assign(name, match update {
                    Some(operator) => chain(earlier, vec![(operator, value)], ExprKind::Chain),
                    None => value,
                })
            }
        rule sign() -> Operator = "+" { Operator::Add } / "-" { Operator::Subtract } / times()
        rule times() -> Operator = !"**" "*" { Operator::Multiply } / !"//" "/" { Operator::Divide }

        rule expression() -> Expr
            = first:disjunction() rest:(word("if") test:disjunction() word("else") next:disjunction() { (test, next) })* {
                conditional(first, rest)
            }
        rule chained(operand: rule<Expr>, operator: rule<Operator>) -> (Expr, Vec<(Operator, Expr)>)
            = first:operand() rest:(operator:operator() _ next:operand() { (operator, next) })* { (first, rest) }
        rule disjunction() -> Expr = it:chained(<conjunction()>, <word("or") { Operator::Or }>) { chain(it.0, it.1, ExprKind::Chain) }
        rule conjunction() -> Expr = it:chained(<negation()>, <word("and") { Operator::And }>) { chain(it.0, it.1, ExprKind::Chain) }
        rule negation() -> Expr = nots:(at:here() word("not") { (at, ExprKind::Not as Prefix) })*<,{MAX_IN_A_ROW}> it:comparison() { prefixed(nots, it) }
        rule comparison() -> Expr = it:chained(<sum()>, <relation()>) { chain(it.0, it.1, ExprKind::Comparison) }
        rule relation() -> Operator
            = "<=" { Operator::AtMost } / ">=" { Operator::AtLeast } / "==" { Operator::Equal }
            / "!=" { Operator::Unequal } / !"<<" "<" { Operator::Less } / !">>" ">" { Operator::Greater }
        rule sum() -> Expr = it:chained(<product()>, <"+" { Operator::Add } / "-" { Operator::Subtract }>) { chain(it.0, it.1, ExprKind::Chain) }
        rule product() -> Expr = it:chained(<factor()>, <times()>) { chain(it.0, it.1, ExprKind::Chain) }
        rule factor() -> Expr = signs:(at:here() kind:prefix() { (at, kind) })*<,{MAX_IN_A_ROW}> it:member() { prefixed(signs, it) }
        rule prefix() -> Prefix = mark("-") { ExprKind::Negate } / mark("+") { ExprKind::Plus }
        rule member() -> Expr = first:atom() _ rest:(mark(".") name:name() call:arguments()? _ end:here() { (name, call, end) })*<,{MAX_IN_A_ROW}> {
            rest.into_iter().fold(first, |of, (name, call, end)| Expr { at: of.at, end, kind: ExprKind::Member(of.into(), name, call) })
        }
        rule arguments() -> Vec<Expr> = mark("(") all:list(<generator()>) ")" { all }
        rule generator() -> Expr = item:expression() clauses:(first:each() rest:clause()* stray_comma()? { (first, rest) })? {
            let Some((first, rest)) = clauses else { return item };
            let at = item.at;
            let end = item.end;
            Expr { at, end, kind: ExprKind::Generator(item.into(), [first].into_iter().chain(rest).collect()) }
        }
        rule stray_comma() = at:here() &"," {
            context.lapse.get_or_init(|| mistake!(at, "no comma may follow a generator: leave it out"));
        }
        rule each() -> Clause = word("for") name:name() word("in") list:disjunction() { Clause::For(name, list) }
        rule clause() -> Clause = each() / word("if") test:disjunction() { Clause::If(test) }
        rule atom() -> Expr
            = mark("(") it:generator() ")" { it }
            / spanned(<number() / "True" !letter() { ExprKind::Number(1.0) } / "False" !letter() { ExprKind::Number(0.0) } / call()>)
        rule call() -> ExprKind = name:bare_name() arguments:(_ it:arguments() { it })? {
            match arguments {
                Some(arguments) => ExprKind::Call(name, arguments),
                None => ExprKind::Name(name.text),
            }
        }
        rule digits() = ['0'..='9'] ("_"? ['0'..='9'])*
        rule number() -> ExprKind
            = !("0"+ ['1'..='9'] digits()? !['.' | 'e' | 'E'])
              at:here() text:$((digits() ("." digits()?)? / "." digits()) (['e' | 'E'] ['+' | '-']? digits())?) o:&("o"?) {?
                check_number(text, at, o.is_some(), context.lapse);
                text.replace('_', "").parse::<f64>().map(|it| ExprKind::Number(it as f32)).or(Err("a number"))
            }
    }
}

type Links = Vec<(Operator, Expr)>;

fn chain(first: Expr, rest: Links, kind: fn(Box<Expr>, Links) -> ExprKind) -> Expr {
    let Some(end) = rest.last().map(|last| last.1.end) else { return first };
    Expr { at: first.at, end, kind: kind(first.into(), rest) }
}

type Prefix = fn(Box<Expr>) -> ExprKind;

fn prefixed(prefixes: Vec<(usize, Prefix)>, operand: Expr) -> Expr {
    let apply =
        |it: Expr, (at, kind): (usize, Prefix)| Expr { at, end: it.end, kind: kind(it.into()) };
    prefixes.into_iter().rev().fold(operand, apply)
}

/// Notes a number that Python would read otherwise, or not at all.
fn check_number(text: &str, at: usize, is_before_o: bool, lapse: &Lapse) {
    let is_whole = !text.contains(['.', 'e', 'E']);
    if is_whole && text.starts_with('0') && text.contains(|digit| ('1'..='9').contains(&digit)) {
        lapse.get_or_init(|| mistake!(at, "a whole number cannot begin with 0: leave that out"));
    } else if text == "0" && is_before_o {
        lapse.get_or_init(|| {
            mistake!(at, "`0o` would begin an octal number: put a space after the 0")
        });
    }
}

fn conditional(mut value: Expr, rest: Vec<(Expr, Expr)>) -> Expr {
    let at = value.at;
    let mut cases = Vec::new();
    for (test, next) in rest {
        cases.push((std::mem::replace(&mut value, next), test));
    }
    if cases.is_empty() {
        value
    } else {
        Expr { at, end: value.end, kind: ExprKind::Conditional(cases, value.into()) }
    }
}

/// Parses `text[span]` with one of the grammar's public rules.
pub(super) fn parse<T>(
    text: &str,
    span: std::ops::Range<usize>,
    rule: fn(&str, &Context) -> Result<T, peg::error::ParseError<peg::str::LineCol>>,
    lapse: &Lapse,
) -> Checked<T> {
    let line = &text[span.clone()];
    rule(line, &Context { base: span.start, lapse })
        .map_err(|error| explained(line, error.location.offset, span.start))
}

/// Each is for some words or marks of Python.
const ADVICE: [(&str, &str); 15] = [
    (
        "for while break continue",
        "there are no loops: use `sum`, `any`, `all`, `min` or `max` over a generator, as in `sum(m.progress for m in me.marbles)`",
    ),
    (
        "import from",
        "nothing can be imported: `abs`, `len`, `sum`, `any`, `all`, `min` and `max` are built in",
    ),
    ("lambda class @", "write a plain function with `def`"),
    ("in is", "compare numbers, as in `hole == 5 or hole == 19`"),
    (
        "None pass",
        "every value is a number, and every function returns one: write `0` or `return 0`",
    ),
    (
        "global nonlocal del",
        "nothing can be changed outside a function: pass the value as an argument",
    ),
    (
        "try except finally raise assert with as yield async await",
        "a function only assigns, tests with `if`, and returns",
    ),
    ("**", "there are no powers: multiply, as in `x * x`"),
    ("// %", "there is only `/`. For the way to the next star, use `to_star`"),
    ("& | ^ ~ ! << >>", "write `and`, `or` or `not`"),
    (
        "[ {",
        "there are no lists or indexes: go through marbles, players or moves with a generator in round brackets",
    ),
    ("\" '", "there is no text: begin a comment with `#`"),
    (
        ":= -> :",
        "there are no types or inner assignments: write `name = value` on a line of its own",
    ),
    (
        "=",
        "assign to one plain name at a time, and compare with `==`, `<=` or `>=`. Arguments have no keywords: `min` and `max` of nothing are 0",
    ),
    (",", "there are no tuples: give each value a line of its own"),
];

fn explained(line: &str, offset: usize, base: usize) -> Mistake {
    let is_letter = |it: char| it.is_ascii_alphanumeric() || it == '_';
    // A keyword fails where it ends.
    let before = line[..offset].trim_end_matches(is_letter);
    let is_keyword = KEYWORDS.split_whitespace().any(|it| it == &line[before.len()..offset]);
    let start = if is_keyword && &line[before.len()..] != "return" { before.len() } else { offset };
    let rest = &line[start..];
    let word = &rest[..rest.find(|it| !is_letter(it)).unwrap_or(rest.len())];
    let matches = |it: &&str| if word.is_empty() { rest.starts_with(it) } else { *it == word };
    let found =
        ADVICE.iter().find_map(|(all, advice)| Some((all.split(' ').find(matches)?, advice)));
    let at = base + start;
    let text = line.trim_start();
    let count = |word| line.split(|it| !is_letter(it)).filter(|&it| it == word).count();
    match (found, rest.chars().next()) {
        _ if offset <= line.len() - text.len()
            && ["+", "-", "*", "/", "and ", "or "].iter().any(|it| text.starts_with(it)) =>
        {
            mistake!(
                at,
                "a line cannot go on from the one above it: put round brackets about the whole value"
            )
        }
        _ if text.starts_with("else if") => mistake!(at, "write `elif`"),
        (None, Some(letter)) if !letter.is_ascii() => {
            mistake!(at, "{} is not ASCII, and so is only for comments", quote(&letter.to_string()))
        }
        (None, Some('-' | '+' | '.' | 'n'))
            if line.matches(['-', '+', '.']).count() + count("not") > MAX_IN_A_ROW
                && (word.is_empty() || word == "not") =>
        {
            mistake!(
                at,
                "at most {MAX_IN_A_ROW} signs, `not` or attributes may follow each other, and each needs a value"
            )
        }
        (Some((what, advice)), _) => mistake!(at, "{} is not for here: {advice}", quote(what)),
        (None, None)
            if ["if ", "elif ", "else", "def "]
                .iter()
                .any(|it| line.trim_start().starts_with(it))
                && !line.contains(':') =>
        {
            mistake!(at, "the line needs a `:` at its end")
        }
        (None, None) if count("if") > count("else") + count("for") => {
            mistake!(at, "`else` is missing: write `a if test else b`")
        }
        (None, None) => mistake!(
            at,
            "the line ends too early: a value is missing. To go on in the next line, put round brackets about it"
        ),
        (None, Some('(')) => mistake!(
            at,
            "a line does nothing unless it assigns or returns: write `name = …` or `return …`"
        ),
        (None, Some(letter)) => mistake!(
            at,
            "{} is not expected here. Write `name = value`, `if`, `elif`, `else`, `return` or `def`, with plain arithmetic",
            quote(if word.is_empty() { &rest[..letter.len_utf8()] } else { word })
        ),
    }
}
