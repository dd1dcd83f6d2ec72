//! The kinds of value in a formula, what each offers, and the choice between two.

use std::rc::Rc;

use super::ast::{Checked, Name, mistake};
use super::check::unknown;
use super::graph::{Node, Op};
use super::measures::{MARBLE, MOVE, Marble, Measures, MoveParts, PLAYER, Player, World};
use crate::game::Place;

#[derive(Clone)]
pub(super) enum Value {
    Number(Node),
    Move(MoveParts),
    Player(Player),
    Marble(Marble),
    /// A player's. They are sorted only where their order can change a result.
    Marbles(Player),
    /// Each item with whether it is there.
    List(Rc<[(Node, Value)]>),
}

impl Value {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Move(_) => "a move",
            Self::Player(_) => "a player",
            Self::Marble(_) => "a marble",
            Self::Marbles(_) | Self::List(_) => "a list",
        }
    }

    pub fn number(&self, at: usize) -> Checked<Node> {
        let remedy = match self {
            Self::Number(node) => return Ok(*node),
            Self::Move(_) => "take one of its numbers, such as `.gain`",
            Self::Player(_) | Self::Marble(_) => "take one of its numbers, such as `.progress`",
            Self::Marbles(_) | Self::List(_) => "use `len`, or `sum` over a generator",
        };
        Err(mistake!(at, "this is {}, where a number belongs: {remedy}", self.kind()))
    }
}

impl Measures<'_> {
    /// An attribute, or with `arguments` a method.
    pub fn member(
        &mut self,
        of: &Value,
        name: &Name,
        arguments: Option<&[Value]>,
    ) -> Checked<Value> {
        let text = &*name.text;
        let found = match (of, text, arguments) {
            (Value::Marble(marble), "hole_for", Some([Value::Player(player)])) => {
                Some(Value::Number(self.hole_for(marble, player)))
            }
            (Value::Marble(marble), "distance_to", Some([Value::Marble(other)])) => {
                Some(Value::Number(self.distance_to(marble, other)))
            }
            (Value::Marble(_), "hole_for", _) => {
                return Err(mistake!(
                    name.at,
                    "`hole_for` takes one player, as in `marble.hole_for(me)`"
                ));
            }
            (Value::Marble(_), "distance_to", _) => {
                return Err(mistake!(
                    name.at,
                    "`distance_to` takes one marble, as in `marble.distance_to(move.target)`"
                ));
            }
            (Value::Move(mv), ..) => self.of_move(*mv, text),
            (Value::Player(player), ..) => self.of_player(player, text),
            (Value::Marble(marble), ..) => self.of_marble(marble, text),
            _ => {
                return Err(mistake!(
                    name.at,
                    "{} has no `{text}`: only a move, a player or a marble has attributes",
                    of.kind()
                ));
            }
        };
        let known: &[&str] = match of {
            Value::Move(_) => &MOVE,
            Value::Player(_) => &PLAYER,
            _ => &MARBLE,
        };
        if arguments.is_some() && !["hole_for", "distance_to"].contains(&text) && found.is_some() {
            return Err(mistake!(name.at, "`{text}` is no function: leave out the brackets"));
        }
        found.ok_or_else(|| {
            unknown(&format!("attribute of {}", of.kind()), name, known.iter().copied())
        })
    }

    fn of_move(&mut self, mv: MoveParts, name: &str) -> Option<Value> {
        let MoveParts { from, to, is_shortcut, random } = mv;
        Some(match name {
            "source" => Value::Marble(self.mine(from)),
            "target" => Value::Marble(Marble { owner: self.after(mv), place: to }),
            "after" => Value::Player(self.after(mv)),
            "victim" => Value::Marble(self.victim(mv)),
            "hit" => Value::Number(self.hit(mv)),
            "shortcut" => Value::Number(is_shortcut),
            "random" => Value::Number(random),
            "gain" => {
                let after = self.progress(to);
                let before = self.progress(from);
                Value::Number(self.graph.op(Op::Subtract, after, before))
            }
            "captured" => {
                let hit = self.hit(mv);
                let victim = self.victim(mv);
                let progress = self.progress(victim.place);
                Value::Number(self.graph.op(Op::Multiply, hit, progress))
            }
            _ => return None,
        })
    }

    fn of_player(&mut self, player: &Player, name: &str) -> Option<Value> {
        Some(match name {
            "marbles" => Value::Marbles(player.clone()),
            "progress" => Value::Number(self.player_progress(player)),
            "arm" => Value::Number(self.arm(player)),
            "on_turn" => Value::Number(self.on_turn(player)),
            "rivals" | "teammates" => {
                let always = self.graph.constant(1.0);
                Value::List(
                    self.others(player, name == "rivals")
                        .into_iter()
                        .map(|it| (always, Value::Player(it)))
                        .collect(),
                )
            }
            _ => return None,
        })
    }

    fn of_marble(&mut self, marble @ &Marble { place, .. }: &Marble, name: &str) -> Option<Value> {
        Some(Value::Number(match name {
            "owner" => return Some(Value::Player(marble.owner.clone())),
            "progress" => self.progress(place),
            "in_base" => self.is_at(place, Place::BASE),
            "in_centre" => self.is_at(place, Place::CENTRE),
            "on_track" => self.on_track(place),
            "on_star" => self.on_star(place),
            "in_home" => self.in_home(place),
            "hole" => self.hole(place),
            "depth" => self.depth(place),
            "stars_ahead" => self.stars_ahead(place),
            "to_star" => self.holes_to_star(place),
            "threats" => self.threats(marble),
            _ => return None,
        }))
    }

    /// The items of a list, each with whether it is there.
    pub fn items(&mut self, list: &Value, in_order: bool) -> Option<Vec<(Node, Value)>> {
        match list {
            Value::List(items) => Some(items.to_vec()),
            Value::Marbles(owner) => {
                let always = self.graph.constant(1.0);
                let places = self.places(owner);
                let places = if in_order { self.sorted(places) } else { places };
                Some(
                    places
                        .into_iter()
                        .map(|place| {
                            (always, Value::Marble(Marble { owner: owner.clone(), place }))
                        })
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// `None` if the two are of different kinds.
    pub fn choose(&mut self, test: Node, yes: &Value, no: &Value) -> Option<Value> {
        Some(match (yes, no) {
            (Value::Number(yes), Value::Number(no)) => {
                Value::Number(self.graph.select(test, *yes, *no))
            }
            (Value::Move(yes), Value::Move(no)) => Value::Move(MoveParts {
                from: self.graph.select(test, yes.from, no.from),
                to: self.graph.select(test, yes.to, no.to),
                is_shortcut: self.graph.select(test, yes.is_shortcut, no.is_shortcut),
                random: self.graph.select(test, yes.random, no.random),
            }),
            (Value::Player(yes), Value::Player(no)) => {
                Value::Player(self.choose_player(test, yes, no))
            }
            (Value::Marbles(yes), Value::Marbles(no)) => {
                Value::Marbles(self.choose_player(test, yes, no))
            }
            (Value::Marble(yes), Value::Marble(no)) => Value::Marble(Marble {
                owner: self.choose_player(test, &yes.owner, &no.owner),
                place: self.graph.select(test, yes.place, no.place),
            }),
            (Value::List(yes), Value::List(no)) if Rc::ptr_eq(yes, no) => Value::List(yes.clone()),
            // Both lists in a row, of which only one is there.
            _ => {
                let otherwise = self.graph.not(test);
                let mut all = Vec::new();
                for (test, list) in [(test, yes), (otherwise, no)] {
                    all.extend(
                        self.items(list, true)?
                            .into_iter()
                            .map(|(is_there, item)| (self.graph.and(test, is_there), item)),
                    );
                }
                let is_sound = all.len() <= MAX_LIST
                    && all.iter().all(|(_, item)| item.kind() == all[0].1.kind());
                Value::List(is_sound.then(|| all.into())?)
            }
        })
    }

    fn choose_player(&mut self, test: Node, yes: &Player, no: &Player) -> Player {
        let mut select = |yes: Node, no: Node| self.graph.select(test, yes, no);
        let slots = yes.world.marbles.iter().zip(&no.world.marbles);
        let marbles = slots
            .map(|(yes, no)| yes.iter().zip(no).map(|(&yes, &no)| select(yes, no)).collect())
            .collect();
        let world = Rc::new(World { marbles, roller: select(yes.world.roller, no.world.roller) });
        Player {
            world,
            slot: select(yes.slot, no.slot),
            is_nobody: select(yes.is_nobody, no.is_nobody),
        }
    }
}

/// Each choice between lists adds up their lengths.
pub(super) const MAX_LIST: usize = 1000;
