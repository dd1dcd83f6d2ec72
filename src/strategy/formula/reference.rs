//! The language, one value at a time and on the plain engine. It is slow, and says what is right.

use std::collections::BTreeMap;

use super::ast::{Clause, Expr, ExprKind, Module, Operator, Statement};
use crate::game::{Game, Move, Position};
use crate::strategy::Decision;
use crate::strategy::measures::{Marble, Play, Player};

#[derive(Clone)]
pub(super) enum Value {
    Number(f32),
    Move(Move),
    Player(Player),
    Marble(Marble),
    List(Vec<Value>),
}

impl Value {
    pub fn player(position: Position, arm: usize) -> Self {
        Self::Player(Player::new(position, arm))
    }

    fn number(&self) -> f32 {
        let Self::Number(number) = self else { panic!("no number") };
        *number
    }

    fn items(self) -> Vec<Self> {
        let Self::List(items) = self else { panic!("no list") };
        items
    }
}

fn truth(holds: bool) -> Value {
    Value::Number(u8::from(holds).into())
}

type Names<'a> = BTreeMap<&'a str, Value>;

pub(super) struct Interpreter<'a> {
    module: &'a Module,
    game: &'a Game,
    me: Player,
    /// Each move of the roll has its random number.
    randoms: Vec<(Move, f32)>,
    globals: Names<'a>,
}

impl<'a> Interpreter<'a> {
    pub fn new(
        module: &'a Module,
        game: &'a Game,
        position: Position,
        decision: Option<&Decision>,
    ) -> Self {
        let me = Player::new(position, position.mover());
        let numbers = module.parameters.iter().map(|it| (&*it.name.text, it.default as f32));
        let mut constants: Vec<(&str, f32)> = super::check::constants(game).collect();
        constants.extend(numbers);
        let numbers = constants.into_iter();
        let mut globals: Names = numbers.map(|(name, it)| (name, Value::Number(it))).collect();
        globals.insert("me", Value::Player(me));
        let mut randoms = Vec::new();
        if let Some((decision, roll)) = decision.and_then(|it| Some((it, it.roll()?))) {
            let moves = decision.moves();
            randoms.extend((0..).zip(moves).map(|(index, &mv)| (mv, decision.random_for(index))));
            let moves = moves.iter().filter(|mv| mv.plays_a_marble()).map(|&mv| Value::Move(mv));
            globals.extend([
                ("roll", Value::Number(roll.pips().into())),
                ("moves", Value::List(moves.collect())),
            ]);
        }
        let mut this = Self { module, game, me, randoms, globals };
        for (name, value) in &module.constants {
            let value = this.value(value, &Names::new());
            this.globals.insert(&name.text, value);
        }
        this
    }

    pub fn run(&self, entry: &str, argument: Value) -> f32 {
        self.call(entry, vec![argument]).number()
    }

    fn call(&self, name: &str, arguments: Vec<Value>) -> Value {
        let function = self.module.function(name).unwrap();
        let mut locals = function.arguments.iter().map(|it| &*it.text).zip(arguments).collect();
        self.block(&function.body, &mut locals).unwrap()
    }

    fn block(&self, block: &'a [Statement], locals: &mut Names<'a>) -> Option<Value> {
        block.iter().find_map(|statement| match statement {
            Statement::Assign(name, value) => {
                locals.insert(&name.text, self.value(value, locals)).and(None)
            }
            Statement::Return(value) => Some(self.value(value, locals)),
            Statement::If(branches, otherwise) => {
                let taken = branches.iter().find(|(test, _)| self.holds(test, locals));
                self.block(taken.map_or(otherwise, |it| &it.1), locals)
            }
        })
    }

    fn holds(&self, test: &'a Expr, locals: &Names<'a>) -> bool {
        self.value(test, locals).number() != 0.0
    }

    fn value(&self, expression: &'a Expr, locals: &Names<'a>) -> Value {
        let value = |it: &'a Expr| self.value(it, locals);
        let number = |it: &'a Expr| value(it).number();
        match &expression.kind {
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::Name(name) => {
                locals.get(&**name).unwrap_or_else(|| &self.globals[&**name]).clone()
            }
            ExprKind::Member(of, name, arguments) => match value(of) {
                Value::Move(mv) => self.of_move(mv, &name.text),
                Value::Player(player) => self.of_player(player, &name.text),
                Value::Marble(marble) => {
                    self.of_marble(marble, &name.text, arguments.as_ref().map(|it| value(&it[0])))
                }
                _ => panic!("no attributes"),
            },
            ExprKind::Call(name, arguments) => {
                let arguments: Vec<Value> = arguments.iter().map(value).collect();
                match self.module.function(&name.text) {
                    Some(_) => self.call(&name.text, arguments),
                    None => built_in(&name.text, arguments),
                }
            }
            ExprKind::Negate(operand) => Value::Number(-number(operand)),
            ExprKind::Plus(operand) => Value::Number(number(operand)),
            ExprKind::Not(operand) => truth(!self.holds(operand, locals)),
            ExprKind::Chain(first, rest) => {
                Value::Number(rest.iter().fold(number(first), |left, (operator, right)| {
                    apply(*operator, left, number(right))
                }))
            }
            ExprKind::Comparison(first, rest) => {
                let lefts = [&**first].into_iter().chain(rest.iter().map(|it| &it.1));
                truth(lefts.zip(rest).all(|(left, (operator, right))| {
                    apply(*operator, number(left), number(right)) != 0.0
                }))
            }
            ExprKind::Conditional(cases, otherwise) => value(
                cases.iter().find(|it| self.holds(&it.1, locals)).map_or(otherwise, |it| &it.0),
            ),
            ExprKind::Generator(item, clauses) => Value::List(self.generate(item, clauses, locals)),
        }
    }

    fn generate(&self, item: &'a Expr, clauses: &'a [Clause], locals: &Names<'a>) -> Vec<Value> {
        match clauses {
            [] => vec![self.value(item, locals)],
            [Clause::If(test), rest @ ..] if self.holds(test, locals) => {
                self.generate(item, rest, locals)
            }
            [Clause::If(_), ..] => Vec::new(),
            [Clause::For(name, list), rest @ ..] => {
                let with = |value| {
                    let mut inner = locals.clone();
                    inner.insert(&name.text, value);
                    self.generate(item, rest, &inner)
                };
                self.value(list, locals).items().into_iter().flat_map(with).collect()
            }
        }
    }

    fn of_move(&self, mv: Move, name: &str) -> Value {
        let game = self.game;
        let play = Play { me: self.me, mv };
        Value::Number(match name {
            "source" => return Value::Marble(play.source()),
            "target" => return Value::Marble(play.target(game)),
            "victim" => return Value::Marble(play.victim(game)),
            "after" => return Value::Player(play.after(game)),
            "random" => return Value::Number(self.randoms.iter().find(|it| it.0 == mv).unwrap().1),
            "gain" => play.gain(game),
            "hit" => play.hit(game),
            "captured" => play.captured(game),
            "shortcut" => mv.is_shortcut().into(),
            _ => panic!("no {name}"),
        } as f32)
    }

    fn of_player(&self, player: Player, name: &str) -> Value {
        let game = self.game;
        let list =
            |players: Vec<Player>| Value::List(players.into_iter().map(Value::Player).collect());
        match name {
            "marbles" => Value::List(player.marbles(game).into_iter().map(Value::Marble).collect()),
            "progress" => Value::Number(player.progress(game) as f32),
            "arm" => Value::Number(player.arm as f32),
            "on_turn" => truth(player.on_turn()),
            "teammates" => list(player.teammates(game)),
            _ => list(player.rivals(game)),
        }
    }

    fn of_marble(&self, marble: Marble, name: &str, argument: Option<Value>) -> Value {
        let game = self.game;
        Value::Number(match (name, argument) {
            ("owner", _) => return Value::Player(marble.owner),
            ("in_base", _) => marble.in_base().into(),
            ("in_centre", _) => marble.in_centre().into(),
            ("on_track", _) => marble.on_track(game).into(),
            ("on_star", _) => marble.on_star(game).into(),
            ("in_home", _) => marble.in_home(game).into(),
            ("progress", _) => marble.progress(game),
            ("hole", _) => marble.hole(game),
            ("depth", _) => marble.depth(game),
            ("stars_ahead", _) => marble.stars_ahead(game),
            ("to_star", _) => marble.to_star(game),
            ("threats", _) => marble.threats(game),
            ("hole_for", Some(Value::Player(player))) => marble.hole_for(game, player),
            ("distance_to", Some(Value::Marble(other))) => marble.distance_to(game, other),
            _ => panic!("no {name}"),
        } as f32)
    }
}

fn built_in(name: &str, mut arguments: Vec<Value>) -> Value {
    let items =
        if name == "abs" || arguments.len() > 1 { arguments } else { arguments.remove(0).items() };
    let mut numbers = items.iter().map(Value::number);
    Value::Number(match name {
        "len" => items.len() as f32,
        "abs" => items[0].number().abs(),
        "sum" => numbers.fold(0.0, |sum, term| sum + term),
        "any" => return truth(numbers.any(|it| it != 0.0)),
        "all" => return truth(numbers.all(|it| it != 0.0)),
        "min" => numbers.reduce(|best, it| if it < best { it } else { best }).unwrap_or(0.0),
        _ => numbers.reduce(|best, it| if it > best { it } else { best }).unwrap_or(0.0),
    })
}

fn apply(operator: Operator, a: f32, b: f32) -> f32 {
    match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide if b == 0.0 => 0.0,
        Operator::Divide => a / b,
        Operator::Less => truth(a < b).number(),
        Operator::AtMost => truth(a <= b).number(),
        Operator::Greater => truth(a > b).number(),
        Operator::AtLeast => truth(a >= b).number(),
        Operator::Equal => truth(a == b).number(),
        Operator::Unequal => truth(a != b).number(),
        Operator::And => {
            if a == 0.0 {
                a
            } else {
                b
            }
        }
        Operator::Or => {
            if a == 0.0 {
                b
            } else {
                a
            }
        }
    }
}
