//! The state of a register's worth of games, and one roll in all of them.

use super::choosers::{Choosers, FIRST_SCORER, OUTSIDE, UNIFORM};
use super::dice::{Counter, Keys};
use super::geometry::Geometry;
use super::legal::Legal;
use super::numbered::{Chosen, Numbered};
use super::turn_order::TurnOrder;
use super::vector::{Bytes, Mask};
use super::view::View;
use super::weighted;
use crate::game::{MAX_MARBLES, Place, Six};
use crate::strategy::formula::{Boards, Column, Part};
use crate::system::backend::Backend;

/// What a lane is doing. Those up to `ANSWERED` take part in a step.
pub(super) mod status {
    pub const PLAYING: u8 = 0;
    pub const ANSWERED: u8 = 1;
    pub const ASKING: u8 = 2;
    pub const WON: u8 = 3;
    pub const IDLE: u8 = 4;
}

/// In place of a seat, this means that no teammate has been named.
pub(super) const UNNAMED: u8 = u8::MAX;

/// In place of the number of a move, this means that no answer has come.
pub(super) const UNANSWERED: u8 = u8::MAX;

/// What stays with a seat while the turn order rotates.
#[derive(Clone, Copy)]
pub(super) struct Seat<B: Backend> {
    /// See [`Choosers::of_player`].
    pub chooser: Bytes<B>,
    pub rolls: Counter<B>,
    /// Stops at 255.
    pub captures: Bytes<B>,
    /// Stops at 255.
    pub shortcuts: Bytes<B>,
}

pub(super) struct Lanes<B: Backend, const SEATS: usize> {
    pub turn_order: TurnOrder<B, SEATS>,
    pub seats: [Seat<B>; SEATS],
    pub status: Bytes<B>,
    /// The seat that is given the coming roll.
    pub named: Bytes<B>,
    pub rolls: Counter<B>,
    pub dice: Keys<B>,
    pub bots: Keys<B>,
    /// Where the status is `ANSWERED`. Dice are a pure function, so such a lane rolls the same again.
    pub answer: Chosen<B>,
    /// The last step's mover, and where its move went from and to.
    pub last: [Bytes<B>; 3],
}

impl<B: Backend, const SEATS: usize> Lanes<B, SEATS> {
    #[cfg_attr(optimised, inline(always))]
    pub fn step(&mut self, geometry: &Geometry<B>, choosers: &Choosers) {
        let mut playing = !self.status.above(status::ANSWERED);
        let roller = self.turn_order.players[0].seat;
        let (rolled, roll) = self.next_roll(geometry);

        let mut gives = Mask::none(roll.cpu);
        if self.turn_order.has_teams() {
            gives = playing & self.turn_order.players[0].is_finished(geometry);
            if gives.any() {
                playing &= !self.name_teammate(geometry, choosers, gives);
                gives &= playing;
                self.bring_to_front(geometry, gives, self.named);
            }
        }

        let view = View::new(geometry, &self.turn_order);
        let (choice, asks) = self.choose(&view, choosers, roll, playing);
        playing &= !asks;
        let mut chosen = Chosen::pass(roll.cpu);
        chosen.set(playing, choice);
        let target = view.target(chosen.to);
        let mut targets = [chosen.to; SEATS];
        for slot in 1..SEATS {
            targets[slot] = view.target_for(slot, target);
        }
        let mut again = rolls_again(geometry, roll, chosen);
        if geometry.rules.again_on_capture {
            again |= view.victim(chosen.to).is_opponent();
        }
        self.last = [self.turn_order.players[0].seat, chosen.from, chosen.to];
        let captures = self.move_marbles(chosen, &targets);

        let mut won = playing & self.turn_order.players[0].is_finished(geometry);
        if self.turn_order.has_teams() {
            for teammate in 1..geometry.team_size {
                won &= self.turn_order.players[teammate * self.turn_order.sides()]
                    .is_finished(geometry);
            }
            if gives.any() {
                self.bring_to_front(geometry, gives, roller);
                self.named.set(playing, UNNAMED);
            }
        }
        self.record((roller, rolled), playing, captures, chosen.shortcuts);
        self.status.set(asks, status::ASKING);
        self.status.set(playing, won.then(status::WON));
        self.turn_order.turn(playing & !(won | again));
    }

    /// How often the roller has rolled, and what it rolls now.
    #[cfg_attr(optimised, inline(always))]
    fn next_roll(&self, geometry: &Geometry<B>) -> (Counter<B>, Bytes<B>) {
        let roller = self.turn_order.players[0].seat;
        let mut rolled = self.seats[0].rolls;
        for seat in 1..SEATS {
            rolled.set(roller.is(seat as u8), self.seats[seat].rolls);
        }
        (
            rolled,
            self.dice.draw(roller.lookup(&geometry.arm), rolled, Bytes::splat(roller.cpu, 6)) + 1,
        )
    }

    /// Copies every lane to the boards from `first` on. Returns those that wait for a move of the
    /// roller's own, which are the only ones whose boards hold a decision.
    #[cfg_attr(optimised, inline(always))]
    pub fn export(&self, geometry: &Geometry<B>, boards: &mut Boards, first: usize) -> Mask<B> {
        let players = &self.turn_order.players[..self.turn_order.count()];
        let roll = self.next_roll(geometry).1;
        let waiting = self.status.is(status::ASKING) & !players[0].is_finished(geometry);
        for slot in 0..players.len() {
            for number in 0..MAX_MARBLES {
                boards.set(
                    Column::Marble(slot as u8, number as u8),
                    first,
                    players[slot].marbles[number].as_slice(),
                );
            }
        }
        let legal = Legal::new(&View::new(geometry, &self.turn_order), roll, false);
        let moves = Numbered::new(&legal);
        boards.set(Column::Seat, first, players[0].seat.as_slice());
        boards.set(Column::Roll, first, roll.as_slice());
        boards.set(Column::Count, first, moves.count().as_slice());
        let mut number = 0;
        while (waiting & moves.count().above(number)).any() {
            let Chosen { from, to, shortcuts } = moves
                .get(geometry, Bytes::splat(roll.cpu, number).only(moves.count().above(number)));
            boards.set(Column::Move(number, Part::From), first, from.as_slice());
            boards.set(Column::Move(number, Part::To), first, to.as_slice());
            boards.set(Column::Move(number, Part::Shortcut), first, shortcuts.as_slice());
            number += 1;
        }
        waiting
    }

    /// Answers each lane for which `numbers` has a move of its board.
    #[cfg_attr(optimised, inline(always))]
    pub fn import(&mut self, boards: &Boards, first: usize, numbers: &[u8]) {
        let mut chosen = self.status;
        chosen.as_mut_slice().copy_from_slice(&numbers[..Bytes::<B>::LANES]);
        let mut left = !chosen.is(UNANSWERED);
        let mut number = 0;
        self.status.set(left, status::ANSWERED);
        while left.any() {
            let mut mv = self.answer;
            mv.from.as_mut_slice().copy_from_slice(boards.lanes(
                Column::Move(number, Part::From),
                first,
                Bytes::<B>::LANES,
            ));
            mv.to.as_mut_slice().copy_from_slice(boards.lanes(
                Column::Move(number, Part::To),
                first,
                Bytes::<B>::LANES,
            ));
            mv.shortcuts.as_mut_slice().copy_from_slice(boards.lanes(
                Column::Move(number, Part::Shortcut),
                first,
                Bytes::<B>::LANES,
            ));
            self.answer.set(chosen.is(number), mv);
            left &= !chosen.is(number);
            number += 1;
        }
    }

    /// Which chooser the first player of the turn order has.
    #[cfg_attr(optimised, inline(always))]
    pub fn chooser(&self) -> Bytes<B> {
        let mut chooser = self.seats[0].chooser;
        for seat in 1..SEATS {
            chooser.set(self.turn_order.players[0].seat.is(seat as u8), self.seats[seat].chooser);
        }
        chooser
    }

    /// The moves, and the lanes that must ask for theirs.
    #[cfg_attr(optimised, inline(always))]
    fn choose(
        &self,
        view: &View<B, SEATS>,
        choosers: &Choosers,
        roll: Bytes<B>,
        playing: Mask<B>,
    ) -> (Chosen<B>, Mask<B>) {
        let legal = Legal::new(view, roll, !choosers.scorers.is_empty());
        let mut chosen = Chosen::pass(roll.cpu);
        let mut asks = Mask::none(roll.cpu);
        let chooser = self.chooser();
        if choosers.has_uniform || choosers.has_outside {
            let moves = Numbered::new(&legal);
            let mut number = Bytes::splat(roll.cpu, 0);
            if choosers.has_uniform {
                let channel = view.mover().seat.lookup(&view.geometry.arm);
                number =
                    self.bots.draw(channel, self.rolls, moves.count()).only(chooser.is(UNIFORM));
            }
            chosen = moves.get(view.geometry, number);
            if choosers.has_outside {
                let is_answered = self.status.is(status::ANSWERED);
                asks = playing & chooser.is(OUTSIDE) & moves.count().above(1) & !is_answered;
                chosen.set(is_answered, self.answer);
            }
        }
        for (number, scorer) in (FIRST_SCORER..).zip(&choosers.scorers) {
            let wanted = playing & chooser.is(number);
            chosen.set(wanted, weighted::best(scorer, view, &legal, wanted));
        }
        (chosen, asks)
    }

    /// `targets` is where the marble lands, as each slot sees it. Returns where it captures.
    #[cfg_attr(optimised, inline(always))]
    fn move_marbles(&mut self, chosen: Chosen<B>, targets: &[Bytes<B>; SEATS]) -> Mask<B> {
        let mut captures = Mask::none(chosen.to.cpu);
        for slot in 1..self.turn_order.count() {
            let hit = self.turn_order.players[slot].stands_on(targets[slot]);
            self.turn_order.players[slot].lift(hit.select(targets[slot], Place::NOWHERE));
            captures |= hit;
        }
        self.turn_order.players[0].lift(chosen.from);
        self.turn_order.players[0].put(chosen.to);
        captures
    }

    #[cfg_attr(optimised, inline(always))]
    fn record(
        &mut self,
        (roller, mut rolled): (Bytes<B>, Counter<B>),
        playing: Mask<B>,
        captures: Mask<B>,
        shortcuts: Bytes<B>,
    ) {
        self.rolls.count(playing);
        rolled.count(playing);
        let captures = captures.then(1);
        for index in 0..SEATS {
            let seat = &mut self.seats[index];
            let is_roller = roller.is(index as u8);
            seat.rolls.set(is_roller, rolled);
            seat.captures = seat.captures.saturating_add(captures.only(is_roller));
            seat.shortcuts = seat.shortcuts.saturating_add(shortcuts.only(is_roller));
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn rolls_again<B: Backend>(geometry: &Geometry<B>, roll: Bytes<B>, chosen: Chosen<B>) -> Mask<B> {
    match geometry.rules.six {
        Six::EnterOrAgain => geometry.is_again(roll) & !chosen.to.is(Place::START),
        Six::Again => geometry.is_again(roll),
        Six::AgainIfUsed => geometry.is_again(roll) & !chosen.to.is(Place::BASE),
    }
}
