//! From text to a module: logical lines, blocks by their indentation, and the top of the file.

use std::iter::Peekable;
use std::ops::Range;

use super::ast::{
    Checked, Expr, ExprKind, Function, Lapse, Module, Name, Parameter, Statement, mistake,
};
use super::grammar::{self, Header, python};

/// Brackets and blocks may each be nested this deep.
pub(super) const MAX_NESTING: usize = 50;

/// The text with spaces in place of comments and of line ends within a logical line, so that every
/// offset stays.
pub(super) fn joined(text: &str) -> Checked<String> {
    let mut plain = String::new();
    let mut open = Vec::new();
    let mut in_comment = false;
    for (at, letter) in text.char_indices() {
        in_comment = letter == '#' || (in_comment && letter != '\n');
        let continues = |at: usize| text[at..].starts_with("\\\n");
        let follows_backslash = letter == '\n' && plain.ends_with('\\');
        match letter {
            _ if in_comment => plain.extend(std::iter::repeat_n(' ', letter.len_utf8())),
            '\n' if follows_backslash && continues(at - 1) => plain.replace_range(at - 1.., "  "),
            '\n' if !open.is_empty() => plain.push(' '),
            '(' if open.len() == MAX_NESTING => {
                return Err(mistake!(
                    at,
                    "brackets may nest {MAX_NESTING} deep: give some parts names"
                ));
            }
            _ => {
                open.extend((letter == '(').then_some(at));
                open.truncate(open.len().saturating_sub(usize::from(letter == ')')));
                plain.push(letter);
            }
        }
    }
    open.pop().map_or(Ok(plain), |at| Err(mistake!(at, "this bracket is never closed")))
}

struct LogicalLine {
    at: usize,
    /// With tabs as wide as Python takes them, and as wide as a space. Both must tell the same.
    indent: [usize; 2],
    header: Option<Header>,
    statements: Vec<Statement>,
}

type Lines = Peekable<std::vec::IntoIter<LogicalLine>>;

fn lines(text: &str, lapse: &Lapse) -> Checked<Lines> {
    let plain = joined(text)?;
    let mut lines = Vec::new();
    let mut start = 0;
    for line in plain.split('\n') {
        let span = start..start + line.trim_end().len();
        let content = line.trim_start_matches([' ', '\t', '\x0c']);
        start += line.len() + 1;
        if !span.is_empty() {
            let margin =
                line[..line.len() - content.len()].rsplit('\x0c').next().unwrap_or_default();
            let wide = margin
                .bytes()
                .fold(0, |width, it| if it == b'\t' { width / 8 * 8 + 8 } else { width + 1 });
            let at = span.start + line.len() - content.len();
            let (header, statements) = grammar::parse(&plain, span, python::line, lapse)?;
            lines.push(LogicalLine { at, indent: [wide, margin.len()], header, statements });
        }
    }
    Ok(lines.into_iter().peekable())
}

/// Whether the next line is indented further than `indent`, just as far, or less.
fn next_indent(lines: &mut Lines, indent: [usize; 2]) -> Checked<std::cmp::Ordering> {
    let Some(line) = lines.peek() else { return Ok(std::cmp::Ordering::Less) };
    let [wide, narrow] = [0, 1].map(|it| line.indent[it].cmp(&indent[it]));
    if wide == narrow {
        Ok(wide)
    } else {
        Err(mistake!(
            line.at,
            "tabs and spaces are mixed so that the indentation is unclear: use one of them"
        ))
    }
}

/// The next line of a block with this indentation.
fn next_line(lines: &mut Lines, indent: [usize; 2]) -> Checked<Option<LogicalLine>> {
    let order = next_indent(lines, indent)?;
    match lines.next_if(|_| order.is_ge()) {
        Some(line) if order.is_gt() => {
            Err(mistake!(line.at, "the indentation of this line matches no block above it"))
        }
        line => Ok(line),
    }
}

/// What belongs to a header: the rest of its line, or the lines below it.
fn body(lines: &mut Lines, header: LogicalLine, depth: usize) -> Checked<Vec<Statement>> {
    if !header.statements.is_empty() {
        return Ok(header.statements);
    }
    let is_deeper = next_indent(lines, header.indent)?.is_gt();
    let Some(indent) = lines.peek().filter(|_| is_deeper).map(|line| line.indent) else {
        return Err(mistake!(header.at, "an indented block must follow this line"));
    };
    if depth > MAX_NESTING {
        return Err(mistake!(
            header.at,
            "blocks may nest {MAX_NESTING} deep: return early, or use `elif`"
        ));
    }
    let mut block = Vec::new();
    let mut takes_else = false;
    while let Some(mut line) = next_line(lines, indent)? {
        let at = line.at;
        let header = line.header.take();
        let is_open = std::mem::replace(
            &mut takes_else,
            matches!(header, Some(Header::If(_) | Header::Elif(_))),
        );
        match (header, block.last_mut().filter(|_| is_open)) {
            (None, _) => block.extend(line.statements),
            (Some(Header::If(test)), _) => {
                block.push(Statement::If(vec![(test, body(lines, line, depth + 1)?)], Vec::new()))
            }
            (Some(Header::Elif(test)), Some(Statement::If(branches, _))) => {
                branches.push((test, body(lines, line, depth + 1)?))
            }
            (Some(Header::Else), Some(Statement::If(_, otherwise))) => {
                *otherwise = body(lines, line, depth + 1)?
            }
            (Some(Header::Def(..)), _) => {
                return Err(mistake!(
                    at,
                    "functions cannot nest: move this one to the top of the file"
                ));
            }
            _ => {
                return Err(mistake!(
                    at,
                    "this needs an `if` before it, with the same indentation"
                ));
            }
        }
    }
    Ok(block)
}

pub(super) fn module(text: &str) -> Checked<Module> {
    let mut module = Module::default();
    let mut lines = lines(text, &module.lapse)?;
    // A function that has got a second name may be defined anew.
    let mut renamed = Vec::new();
    while let Some(mut line) = next_line(&mut lines, [0, 0])? {
        let misplaced = mistake!(
            line.at,
            "this belongs in a function. The top of a file has `name = param(…)`, `name = constant` and `def`"
        );
        match line.header.take() {
            Some(Header::Def(name, arguments)) => {
                if renamed.contains(&name.text) {
                    renamed.retain(|it| *it != name.text);
                    module.functions.retain(|it| it.name.text != name.text);
                }
                let body = body(&mut lines, line, 1)?;
                module.functions.push(Function { name, arguments, body });
            }
            None if line.statements.iter().all(|it| matches!(it, Statement::Assign(..))) => {
                for statement in line.statements {
                    match statement {
                        Statement::Assign(
                            name,
                            Expr { at, kind: ExprKind::Call(call, arguments), .. },
                        ) if call.text == "param" => {
                            module.parameters.push(parameter(text, name, at, &arguments)?);
                        }
                        Statement::Assign(name, value) => match function_named(&module, &value) {
                            Some(function) => {
                                renamed.push(function.name.text.clone());
                                module.functions.push(Function { name, ..function });
                            }
                            None => module.constants.push((name, value)),
                        },
                        _ => {}
                    }
                }
            }
            _ => return Err(misplaced),
        }
    }
    Ok(module)
}

/// The function above that an expression names, if it is only such a name.
fn function_named(module: &Module, value: &Expr) -> Option<Function> {
    let ExprKind::Name(name) = &value.kind else { return None };
    module.function(name).cloned()
}

fn parameter(text: &str, name: Name, at: usize, arguments: &[Expr]) -> Checked<Parameter> {
    let misshapen =
        |at| mistake!(at, "write `param(default, lowest, highest)` with three plain numbers");
    let [default, low, high] = arguments else { return Err(misshapen(at)) };
    // From the text, so that 0.1 is not shown with the error of a 32-bit float.
    let number = |it: &Expr| {
        let number = text[it.at..it.end].replace(['_', ' ', '\t'], "").parse::<f64>().ok();
        number.filter(|number| (*number as f32).is_finite()).ok_or_else(|| misshapen(it.at))
    };
    let span: Range<usize> = default.at..default.end;
    let default = number(default)?;
    let low = number(low)?;
    let high = number(high)?;
    if low >= high || !(low..=high).contains(&default) {
        return Err(mistake!(
            span.start,
            "{default} must lie from {low} to {high}, and those must differ: write `param(default, lowest, highest)`"
        ));
    }
    Ok(Parameter { name, default, low, high, span })
}

/// A module whose `score` is one expression.
pub(super) fn score_alone(text: &str) -> Checked<Module> {
    let plain = joined(text)?.replace('\n', " ");
    let lapse = Lapse::new();
    let value = grammar::parse(&plain, 0..plain.trim_end().len(), python::lone_expression, &lapse)?;
    let [name, argument] = ["score", "move"].map(|text| Name { at: 0, text: text.to_owned() });
    let score = Function { name, arguments: vec![argument], body: vec![Statement::Return(value)] };
    Ok(Module { functions: vec![score], lapse, ..Module::default() })
}
