//! The language, one value at a time and on the plain engine. It is slow, and says what is right.

use std::collections::BTreeMap;

use super::ast::{Clause, Expr, ExprKind, Module, Operator, Statement};
use super::measures::FAR;
use crate::game::{Game, Kind, Move, Place, Position, Roll, Stage};

#[derive(Clone, Copy)]
pub(super) struct Player {
    position: Position,
    arm: usize,
    /// The owner of no victim.
    is_nobody: bool,
}

#[derive(Clone)]
pub(super) enum Value {
    Number(f32),
    Move(Move),
    Player(Player),
    Marble(Player, Place),
    List(Vec<Value>),
}

impl Value {
    pub fn player(position: Position, arm: usize) -> Self {
        Self::Player(Player { position, arm, is_nobody: false })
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
    globals: Names<'a>,
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module, game: &'a Game, position: Position, roll: Option<Roll>) -> Self {
        let me = Player { position, arm: position.mover(), is_nobody: false };
        let numbers = module.parameters.iter().map(|it| (&*it.name.text, it.default as f32));
        let numbers = numbers.chain([("FAR", FAR), ("LAST_HOLE", game.board().last_hole.0.into())]);
        let mut globals: Names = numbers.map(|(name, it)| (name, Value::Number(it))).collect();
        globals.insert("me", Value::Player(me));
        if let Some(roll) = roll {
            let moves = game.moves(&position, roll);
            let moves =
                moves.iter().filter(|mv| mv.kind() != Kind::Pass).map(|&mv| Value::Move(mv));
            globals.extend([
                ("roll", Value::Number(roll.pips().into())),
                ("moves", Value::List(moves.collect())),
            ]);
        }
        let mut this = Self { module, game, me, globals };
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
                Value::Marble(owner, place) => self.of_marble(
                    owner,
                    place,
                    &name.text,
                    arguments.as_ref().map(|it| value(&it[0])),
                ),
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
        let (game, me, before) = (self.game, self.me, &self.me.position);
        let after = Player { position: game.after(before, mv), ..me };
        let progress = |place| f32::from(game.board().progress(place));
        let taken = game.captured_place(before, mv);
        let hit =
            taken.map_or(0.0, |_| if game.captures_teammate(before, mv) { -1.0 } else { 1.0 });
        match name {
            "source" => Value::Marble(me, mv.from()),
            "target" => Value::Marble(after, mv.to()),
            "after" => Value::Player(after),
            "gain" => Value::Number(progress(mv.to()) - progress(mv.from())),
            "hit" => Value::Number(hit),
            "captured" => Value::Number(hit * taken.map_or(0.0, progress)),
            "shortcut" => truth(mv.is_shortcut()),
            "victim" => match mv.victim().zip(taken) {
                Some((arm, place)) => Value::Marble(Player { arm, ..me }, place),
                None => Value::Marble(Player { is_nobody: true, ..me }, Place::BASE),
            },
            _ => panic!("no {name}"),
        }
    }

    fn places(&self, player: Player) -> Vec<Place> {
        let places = self.game.marbles(&player.position, player.arm).iter();
        let mut places: Vec<Place> =
            places.map(|&it| if player.is_nobody { Place::BASE } else { it }).collect();
        places.sort_by_key(|&place| (place != Place::BASE, self.game.board().is_home(place)));
        places
    }

    fn others(&self, player: Player, are_teammates: bool) -> impl Iterator<Item = Player> {
        let arms = self.game.others(player.arm).iter();
        arms.filter(move |&&arm| self.game.are_teammates(player.arm, arm) == are_teammates)
            .map(move |&arm| Player { position: player.position, arm, is_nobody: false })
    }

    fn of_player(&self, player @ Player { position, arm, is_nobody }: Player, name: &str) -> Value {
        let places = self.places(player).into_iter();
        match name {
            "marbles" => Value::List(places.map(|place| Value::Marble(player, place)).collect()),
            "progress" => {
                Value::Number(places.map(|it| f32::from(self.game.board().progress(it))).sum())
            }
            "on_turn" => {
                truth(!is_nobody && position.stage() != Stage::Over && position.roller() == arm)
            }
            _ => Value::List(self.others(player, name == "teammates").map(Value::Player).collect()),
        }
    }

    fn of_marble(&self, owner: Player, place: Place, name: &str, argument: Option<Value>) -> Value {
        let board = self.game.board();
        let hole_for = |place, owner: Player, other: Player| {
            board.is_track(place).then(|| board.translate(place, owner.arm, other.arm)).flatten()
        };
        let hole = Some(place).filter(|&it| board.is_track(it));
        let mut stars_ahead =
            board.stars().iter().filter(|&&star| hole.is_some_and(|it| it < star));
        Value::Number(match (name, argument) {
            ("owner", _) => return Value::Player(owner),
            ("in_base", _) => return truth(place == Place::BASE),
            ("in_centre", _) => return truth(place == Place::CENTRE),
            ("on_track", _) => return truth(board.is_track(place)),
            ("on_star", _) => return truth(board.is_star(place)),
            ("in_home", _) => return truth(board.is_home(place)),
            ("progress", _) => board.progress(place).into(),
            ("hole", _) => hole.map_or(-1.0, |it| it.0.into()),
            ("depth", _) if board.is_home(place) => (place.0 - board.last_hole.0).into(),
            ("depth", _) => 0.0,
            ("stars_ahead", _) => stars_ahead.count() as f32,
            ("to_star", _) => stars_ahead.next().map_or(FAR, |star| (star.0 - place.0).into()),
            ("hole_for", Some(Value::Player(other))) => {
                hole_for(place, owner, other).map_or(-1.0, |it| it.0.into())
            }
            ("distance_to", Some(Value::Marble(other, there))) => {
                let both = hole.zip(hole_for(there, other, owner));
                both.and_then(|(here, there)| there.0.checked_sub(here.0)).map_or(FAR, f32::from)
            }
            ("threats", _) => {
                let lands = |&(rival, roll): &(Player, Roll)| {
                    let target = if place == Place::CENTRE {
                        Some(place)
                    } else {
                        hole_for(place, owner, rival)
                    };
                    let mut routes = self
                        .places(rival)
                        .into_iter()
                        .flat_map(|from| self.game.routes(roll).from(from));
                    routes.any(|mv| Some(mv.to()) == target)
                };
                self.others(owner, false)
                    .flat_map(|rival| Roll::ALL.map(|roll| (rival, roll)))
                    .filter(lands)
                    .count() as f32
            }
            _ => panic!("no {name}"),
        })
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
