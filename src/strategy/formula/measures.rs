//! What a formula can ask of moves, players and marbles, as nodes of its graph.

use std::rc::Rc;

use tiny_sort::stable::sort;

use super::boards::{Column, Input, Part};
use super::graph::{Graph, Node, Op};
use super::jumps::JumpGroup;
use super::move_random;
use crate::game::{ENTRY_PROGRESS, Game, Kind, Place, Roll, Safe};

pub(super) const FAR: f32 = crate::strategy::measures::FAR as f32;
pub(super) const MOVE: [&str; 9] =
    ["source", "target", "after", "gain", "hit", "victim", "captured", "shortcut", "random"];
pub(super) const PLAYER: [&str; 6] =
    ["marbles", "progress", "rivals", "teammates", "arm", "on_turn"];
pub(super) const MARBLE: [&str; 14] = [
    "owner",
    "progress",
    "in_base",
    "on_track",
    "on_star",
    "in_centre",
    "in_home",
    "hole",
    "depth",
    "stars_ahead",
    "to_star",
    "hole_for",
    "distance_to",
    "threats",
];

/// A position.
#[derive(PartialEq)]
pub(super) struct World {
    /// Each slot's are in any order.
    pub marbles: Vec<Vec<Node>>,
    /// See [`Column::Roller`].
    pub roller: Node,
}

#[derive(Clone)]
pub(super) struct Player {
    pub world: Rc<World>,
    pub slot: Node,
    /// Whether it only stands in for the owner of no victim.
    pub is_nobody: Node,
}

#[derive(Clone)]
pub(super) struct Marble {
    pub owner: Player,
    pub place: Node,
}

#[derive(Clone, Copy)]
pub(super) struct MoveParts {
    pub from: Node,
    pub to: Node,
    pub is_shortcut: Node,
    pub random: Node,
}

pub(super) struct Measures<'a> {
    pub graph: Graph,
    pub game: &'a Game,
    pub me: Player,
    players: u8,
    jumps: Vec<JumpGroup>,
}

impl<'a> Measures<'a> {
    pub fn new(game: &'a Game) -> Self {
        let mut graph = Graph::default();
        let players = game.arms().len();
        let mut marble =
            |slot, number| graph.input(Input::Board(Column::Marble(slot, number)), Place::BASE.0);
        let marbles = (0..players as u8)
            .map(|slot| (0..game.rules().marbles).map(|number| marble(slot, number)).collect());
        let marbles = marbles.collect();
        let players = players as u8;
        let roller = graph.input(Input::Board(Column::Roller), players);
        let zero = graph.constant(0.0);
        let me = Player { world: Rc::new(World { marbles, roller }), slot: zero, is_nobody: zero };
        Self { graph, game, me, players, jumps: JumpGroup::all_of(game) }
    }

    /// The move with this number, or else the one that is being scored.
    pub fn move_at(&mut self, number: Option<u8>) -> MoveParts {
        let input =
            |part| number.map_or(Input::Scored(part), |it| Input::Board(Column::Move(it, part)));
        let from = self.graph.input(input(Part::From), Place::BASE.0);
        let to = self.graph.input(input(Part::To), Place::BASE.0);
        let is_shortcut = self.graph.input(input(Part::Shortcut), 1);
        MoveParts { from, to, is_shortcut, random: self.random(number) }
    }

    /// See [`move_random::of_move`].
    fn random(&mut self, number: Option<u8>) -> Node {
        let mut sum = self.graph.constant(0.0);
        for place in 0..move_random::DIGITS {
            let digit = self.graph.input(Input::Random { number, place }, move_random::BASE - 1);
            let shifted = self.graph.with(Op::Multiply, sum, move_random::BASE);
            sum = self.graph.op(Op::Add, shifted, digit);
        }
        self.graph.with(Op::Multiply, sum, move_random::UNIT)
    }

    /// As many as these rules can offer, each with whether it is there and no pass.
    pub fn moves(&mut self) -> Vec<(Node, MoveParts)> {
        let most = |roll| {
            let mut routes: Vec<usize> = self
                .game
                .board()
                .places()
                .map(|it| self.game.routes(roll).from(it).count())
                .collect();
            sort(&mut routes);
            routes.iter().rev().take(self.game.rules().marbles.into()).sum()
        };
        let most: usize = Roll::ALL.into_iter().map(most).fold(1, usize::max);
        let count = self.graph.input(Input::Board(Column::Count), most as u8 + 1);
        let listed = |number: usize| {
            let mv = self.move_at(Some(number as u8));
            let below = self.graph.constant(number as u8);
            let is_there = self.graph.op(Op::Less, below, count);
            let moves_a_marble = self.graph.with(Op::Less, mv.to, Place::BASE.0);
            (self.graph.and(is_there, moves_a_marble), mv)
        };
        (0..most).map(listed).collect()
    }

    pub fn roll(&mut self) -> Node {
        self.graph.input(Input::Board(Column::Roll), 6)
    }

    /// The teammate that a give names.
    pub fn named(&mut self) -> Player {
        Player {
            slot: self.graph.input(Input::Scored(Part::From), self.players - 1),
            ..self.me.clone()
        }
    }

    fn sum(&mut self, terms: impl IntoIterator<Item = Node>) -> Node {
        let zero = self.graph.constant(0.0);
        terms.into_iter().fold(zero, |sum, term| self.graph.op(Op::Add, sum, term))
    }

    fn wrap(&mut self, from: Node, back: Node, ring: u8) -> Node {
        let ring = self.graph.constant(ring);
        self.graph.node(Op::Wrap, [from, back, ring])
    }

    fn slot_ahead(&mut self, slot: Node, ahead: u8) -> Node {
        let back = self.graph.constant(self.players - ahead);
        self.wrap(slot, back, self.players)
    }

    /// Clockwise from the player: its rivals, or its teammates.
    pub fn others(&mut self, player: &Player, are_rivals: bool) -> Vec<Player> {
        let sides = self.game.sides() as u8;
        let is_nobody = self.me.is_nobody;
        let aheads = (1..self.players).filter(|ahead| (ahead % sides != 0) == are_rivals);
        aheads
            .map(|ahead| Player {
                slot: self.slot_ahead(player.slot, ahead),
                is_nobody,
                world: player.world.clone(),
            })
            .collect()
    }

    pub fn on_turn(&mut self, player: &Player) -> Node {
        let is_roller = self.graph.op(Op::Equal, player.slot, player.world.roller);
        let is_somebody = self.graph.not(player.is_nobody);
        self.graph.and(is_roller, is_somebody)
    }

    /// They come in any order.
    pub fn places(&mut self, player: &Player) -> Vec<Node> {
        let base = self.graph.constant(Place::BASE.0);
        let place = |number: usize| {
            let by_slot: Vec<Node> =
                player.world.marbles.iter().map(|marbles| marbles[number]).collect();
            let place = self.graph.pick(player.slot, &by_slot);
            self.graph.select(player.is_nobody, base, place)
        };
        (0..self.game.rules().marbles.into()).map(place).collect()
    }

    /// Sorts them as the notation lists them: base, track, centre, home.
    pub fn sorted(&mut self, mut places: Vec<Node>) -> Vec<Node> {
        for unsorted in (1..places.len()).rev() {
            for first in 0..unsorted {
                let [a, b] = [places[first], places[first + 1]];
                let [key_a, key_b] = [a, b].map(|place| {
                    let is_home = self.in_home(place);
                    let is_out = self.graph.with(Op::Less, place, Place::BASE.0);
                    let late = self.graph.with(Op::Add, place, Place::CENTRE.0);
                    let key = self.graph.select(is_home, late, place);
                    self.graph.select_or(is_out, key, -1.0)
                });
                let swaps = self.graph.op(Op::Less, key_b, key_a);
                places[first] = self.graph.select(swaps, b, a);
                places[first + 1] = self.graph.select(swaps, a, b);
            }
        }
        places
    }

    pub fn player_progress(&mut self, player: &Player) -> Node {
        let each: Vec<Node> =
            self.places(player).into_iter().map(|place| self.progress(place)).collect();
        self.sum(each)
    }

    pub fn is_at(&mut self, place: Node, at: Place) -> Node {
        self.graph.with(Op::Equal, place, at.0)
    }

    pub fn on_track(&mut self, place: Node) -> Node {
        self.graph.with(Op::AtMost, place, self.game.board().last_hole.0)
    }

    pub fn in_home(&mut self, place: Node) -> Node {
        let last = self.graph.constant(self.game.board().last_hole.0);
        let is_past = self.graph.op(Op::Less, last, place);
        let is_within = self.graph.with(Op::Less, place, Place::CENTRE.0);
        self.graph.and(is_past, is_within)
    }

    pub fn hole(&mut self, place: Node) -> Node {
        let on_track = self.on_track(place);
        self.graph.select_or(on_track, place, -1.0)
    }

    pub fn depth(&mut self, place: Node) -> Node {
        let board = self.game.board();
        let in_home = self.in_home(place);
        let capped = self.graph.with(Op::Min, place, board.home_end.0);
        let depth = self.graph.with(Op::Subtract, capped, board.last_hole.0);
        let depth = self.graph.with(Op::Max, depth, 0.0);
        self.graph.select_or(in_home, depth, 0.0)
    }

    pub fn progress(&mut self, place: Node) -> Node {
        let board = self.game.board();
        let capped = self.graph.with(Op::Min, place, board.home_end.0);
        let is_walking = self.graph.with(Op::Less, place, Place::CENTRE.0);
        let walked = self.graph.with(Op::Add, capped, ENTRY_PROGRESS);
        let in_centre = self.is_at(place, Place::CENTRE);
        let elsewhere = self.graph.with(Op::Multiply, in_centre, board.progress(Place::CENTRE));
        self.graph.select(is_walking, walked, elsewhere)
    }

    pub fn on_star(&mut self, place: Node) -> Node {
        self.graph.lookup(place, |place| self.game.board().is_star(place).into())
    }

    /// Every place off the track sorts after the last star.
    pub fn stars_ahead(&mut self, place: Node) -> Node {
        let ahead: Vec<Node> = self
            .game
            .board()
            .stars()
            .iter()
            .map(|star| self.graph.with(Op::Less, place, star.0))
            .collect();
        self.sum(ahead)
    }

    pub fn holes_to_star(&mut self, place: Node) -> Node {
        let stars = self.game.board().stars();
        let last = stars.last().map_or(0, |star| star.0);
        let mut next = self.graph.constant(last);
        let has_one = self.graph.with(Op::Less, place, last);
        for star in stars.iter().rev().skip(1) {
            let is_ahead = self.graph.with(Op::Less, place, star.0);
            let star = self.graph.constant(star.0);
            next = self.graph.select(is_ahead, star, next);
        }
        let holes = self.graph.op(Op::Subtract, next, place);
        self.graph.select_or(has_one, holes, FAR)
    }

    pub fn arm(&mut self, player: &Player) -> Node {
        self.by_arms(player.slot, |_, arm| arm as u8)
    }

    /// The holes from the start of `me` to that of this slot.
    fn offset(&mut self, slot: Node) -> Node {
        let board = self.game.board();
        self.by_arms(slot, |own, arm| board.arms_ahead(own, arm) as u8 * board.arm_holes)
    }

    /// A number that follows from the arm of `me` and that of this slot.
    fn by_arms(&mut self, slot: Node, number: impl Fn(usize, usize) -> u8) -> Node {
        let arms = self.game.arms();
        let seat = self.graph.input(Input::Board(Column::Seat), self.players - 1);
        let of_slot = |slot: usize| {
            let of_seat = |seat: usize| number(arms[seat], arms[(seat + slot) % arms.len()]);
            let by_seat: Vec<Node> =
                (0..arms.len()).map(|seat| self.graph.constant(of_seat(seat))).collect();
            self.graph.pick(seat, &by_seat)
        };
        let by_slot: Vec<Node> = (0..arms.len()).map(of_slot).collect();
        self.graph.pick(slot, &by_slot)
    }

    /// Whether the player in `slot` can stand on the marble's hole of the track, and its number for it.
    fn hole_in(&mut self, marble: &Marble, slot: Node) -> (Node, Node) {
        let own = self.offset(marble.owner.slot);
        let other = self.offset(slot);
        let ring = self.game.board().ring;
        let ahead = self.wrap(other, own, ring);
        let hole = self.wrap(marble.place, ahead, ring);
        let here = self.on_track(marble.place);
        let there = self.on_track(hole);
        (self.graph.and(here, there), hole)
    }

    pub fn hole_for(&mut self, marble: &Marble, player: &Player) -> Node {
        let (is_shared, hole) = self.hole_in(marble, player.slot);
        self.graph.select_or(is_shared, hole, -1.0)
    }

    /// A marble off the track sorts after every hole, so nothing is ahead of it.
    pub fn distance_to(&mut self, marble: &Marble, other: &Marble) -> Node {
        let (is_shared, hole) = self.hole_in(other, marble.owner.slot);
        let holes = self.graph.op(Op::Subtract, hole, marble.place);
        let is_ahead = self.graph.op(Op::AtMost, marble.place, hole);
        let is_reached = self.graph.and(is_shared, is_ahead);
        self.graph.select_or(is_reached, holes, FAR)
    }

    /// [`crate::game::Board::seen_by`].
    fn seen_by(&mut self, marble: &Marble, slot: Node) -> Node {
        let (is_shared, hole) = self.hole_in(marble, slot);
        let in_centre = self.is_at(marble.place, Place::CENTRE);
        let elsewhere = self.graph.select_or(in_centre, marble.place, Place::NOWHERE.0);
        self.graph.select(is_shared, hole, elsewhere)
    }

    /// The faces with which any marble of the rival lands on this one.
    fn hitting_faces(&mut self, marble: &Marble, rival: &Player) -> Node {
        let attackers = self.places(rival);
        let target = self.seen_by(marble, rival.slot);
        let (is_shared, hole) = self.hole_in(marble, rival.slot);
        // No walk ends on the start.
        let walked_to = self.graph.select_or(is_shared, hole, Place::START.0);
        let none = self.graph.constant(0.0);
        let mut faces = none;
        for (number, group) in (0..).zip(&self.jumps) {
            let mut sources = none;
            for &from in &attackers {
                let own = self.graph.lookup(from, |place| group.set_of(place));
                sources = self.graph.op(Op::Union, sources, own);
            }
            let jumping = self.graph.op(Op::Jump(number), sources, target);
            faces = self.graph.op(Op::Union, faces, jumping);
        }
        for &from in &attackers {
            faces = self.graph.node(Op::Walk, [faces, from, walked_to]);
        }
        faces
    }

    pub fn threats(&mut self, marble: &Marble) -> Node {
        let of_rival = |this: &mut Self, rival: Player| {
            let faces = this.hitting_faces(marble, &rival);
            this.graph.op(Op::CountFaces, faces, faces)
        };
        let each: Vec<Node> = self
            .others(&marble.owner, true)
            .into_iter()
            .map(|rival| of_rival(self, rival))
            .collect();
        let threats = self.sum(each);
        let none = self.graph.constant(0.0);
        let is_safe = match self.game.rules().safe {
            Safe::None => return threats,
            Safe::Start => self.is_at(marble.place, Place::START),
            Safe::Stars => self.on_star(marble.place),
        };
        self.graph.select(is_safe, none, threats)
    }

    pub fn mine(&self, place: Node) -> Marble {
        Marble { owner: self.me.clone(), place }
    }

    /// Says for each other player where the move lands in that player's numbers, and whether the player stands
    /// there.
    fn landings(&mut self, MoveParts { to, .. }: MoveParts) -> Vec<(Node, Node)> {
        let world = self.me.world.clone();
        let target = self.mine(to);
        let landing = |slot: u8| {
            let number = self.graph.constant(slot);
            let none = self.graph.constant(0.0);
            let there = self.seen_by(&target, number);
            let is_hit = world.marbles[usize::from(slot)].iter().fold(none, |any, &place| {
                let is_there = self.graph.op(Op::Equal, place, there);
                self.graph.or(any, is_there)
            });
            (there, is_hit)
        };
        (1..world.marbles.len() as u8).map(landing).collect()
    }

    pub fn hit(&mut self, mv: MoveParts) -> Node {
        let sides = self.game.sides();
        let none = self.graph.constant(0.0);
        (1..).zip(self.landings(mv)).fold(none, |hit, (slot, (_, is_hit)): (usize, _)| {
            let sign = self.graph.constant(if slot % sides == 0 { -1.0 } else { 1.0 });
            self.graph.select(is_hit, sign, hit)
        })
    }

    pub fn victim(&mut self, mv: MoveParts) -> Marble {
        let mut slot = self.me.slot;
        let mut place = self.graph.constant(Place::BASE.0);
        for (number, (there, is_hit)) in (1_u8..).zip(self.landings(mv)) {
            let number = self.graph.constant(number);
            let there = self.graph.with(Op::Min, there, Place::BASE.0);
            slot = self.graph.select(is_hit, number, slot);
            place = self.graph.select(is_hit, there, place);
        }
        Marble { owner: Player { slot, is_nobody: self.graph.not(slot), ..self.me.clone() }, place }
    }

    pub fn after(&mut self, mv: MoveParts) -> Player {
        let MoveParts { from, to, .. } = mv;
        let before = self.me.world.clone();
        let base = self.graph.constant(Place::BASE.0);
        let mut is_waiting = self.graph.constant(1.0);
        // Of several marbles in base, only the first enters.
        let own = before.marbles[0].iter().map(|&place| {
            let is_there = self.graph.op(Op::Equal, place, from);
            let is_elsewhere = self.graph.op(Op::Unequal, place, from);
            let moves = self.graph.and(is_waiting, is_there);
            is_waiting = self.graph.and(is_waiting, is_elsewhere);
            self.graph.select(moves, to, place)
        });
        let mut marbles = vec![own.collect::<Vec<Node>>()];
        for (places, (there, _)) in before.marbles[1..].iter().zip(self.landings(mv)) {
            let remains = |&place: &Node| {
                let is_hit = self.graph.op(Op::Equal, place, there);
                self.graph.select(is_hit, base, place)
            };
            marbles.push(places.iter().map(remains).collect());
        }

        let roll = self.roll();
        let enters = self.is_at(from, Place::BASE);
        let [on_entry, on_walk] = [Kind::Enter, Kind::Walk].map(|kind| {
            let again = |pips| {
                Roll::new(pips).is_some_and(|roll| self.game.rules().rolls_again(roll, kind))
            };
            let by_roll: Vec<Node> =
                (0..=6).map(again).map(|again| self.graph.constant(u8::from(again))).collect();
            self.graph.pick(roll, &by_roll)
        });
        let mut again = self.graph.select(enters, on_entry, on_walk);
        let next = self.slot_ahead(before.roller, 1);
        if self.game.rules().again_on_capture {
            let hit = self.hit(mv);
            let hits_opponent = self.graph.with(Op::Equal, hit, 1.0);
            again = self.graph.or(again, hits_opponent);
        }
        let roller = self.graph.select(again, before.roller, next);
        let mut is_won = self.graph.constant(1.0);
        for &place in marbles.iter().step_by(self.game.sides()).flatten() {
            let in_home = self.in_home(place);
            is_won = self.graph.and(is_won, in_home);
        }
        let nobody = self.graph.constant(self.players);
        let roller = self.graph.select(is_won, nobody, roller);
        Player { world: Rc::new(World { marbles, roller }), ..self.me.clone() }
    }
}
