//! A formula as it is written. Every place is a byte offset into its text.

/// Why a formula is refused, and where.
#[derive(Debug)]
pub(super) struct Mistake {
    pub at: usize,
    pub message: String,
}

pub(super) type Checked<T> = Result<T, Mistake>;

/// It holds the first thing in a formula that Python refuses, but that release 0.2 took. A formula that a
/// stored spec or job names must still play in spite of it.
pub(super) type Lapse = std::sync::OnceLock<Mistake>;

/// A [`Mistake`] from a place and a format string.
macro_rules! mistake {
    ($at:expr, $($message:tt)*) => {
        $crate::strategy::formula::ast::Mistake { at: $at, message: format!($($message)*) }
    };
}
pub(super) use mistake;

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub at: usize,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub at: usize,
    pub end: usize,
    pub kind: ExprKind,
}

/// Chains are flat, so that a long sum is not a deep tree.
#[derive(Clone, Debug)]
pub(super) enum ExprKind {
    Number(f32),
    Name(String),
    /// An attribute, or with arguments a method.
    Member(Box<Expr>, Name, Option<Vec<Expr>>),
    Call(Name, Vec<Expr>),
    Negate(Box<Expr>),
    Plus(Box<Expr>),
    Not(Box<Expr>),
    /// They go from left to right.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// Each operand is compared with the next.
    Comparison(Box<Expr>, Vec<(Operator, Expr)>),
    /// Values with their conditions, and the value if none holds.
    Conditional(Vec<(Expr, Expr)>, Box<Expr>),
    Generator(Box<Expr>, Vec<Clause>),
}

#[derive(Clone, Debug)]
pub(super) enum Clause {
    For(Name, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub(super) enum Statement {
    Assign(Name, Expr),
    Return(Expr),
    /// Conditions with their blocks, and the block if none holds.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub name: Name,
    pub arguments: Vec<Name>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub name: Name,
    pub default: f64,
    pub low: f64,
    pub high: f64,
    /// Where the default is written.
    pub span: std::ops::Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Module {
    pub parameters: Vec<Parameter>,
    pub constants: Vec<(Name, Expr)>,
    pub functions: Vec<Function>,
    pub lapse: Lapse,
}

impl Module {
    /// Those of its parameters, constants and functions.
    pub fn top_names(&self) -> impl Iterator<Item = &Name> {
        let parameters = self.parameters.iter().map(|it| &it.name);
        let constants = self.constants.iter().map(|it| &it.0);
        parameters.chain(constants).chain(self.functions.iter().map(|it| &it.name))
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name.text == name)
    }
}

impl Function {
    /// Its arguments, and every name that it assigns to anywhere: as in Python, those are its own.
    pub fn locals(&self) -> Vec<&str> {
        fn add<'a>(block: &'a [Statement], names: &mut Vec<&'a str>) {
            for statement in block {
                match statement {
                    Statement::Assign(name, _) => names.push(&name.text),
                    Statement::Return(_) => {}
                    Statement::If(branches, otherwise) => {
                        branches
                            .iter()
                            .map(|it| &it.1)
                            .chain([otherwise])
                            .for_each(|block| add(block, names));
                    }
                }
            }
        }
        let mut names = self.arguments.iter().map(|name| &*name.text).collect();
        add(&self.body, &mut names);
        names
    }
}
