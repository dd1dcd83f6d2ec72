//! The state of a register's worth of games, and one roll in all of them.

use super::choosers::{Choosers, FIRST_SCORER, OUTSIDE, UNIFORM};
use super::count::Count;
use super::dice::{Counter, Fractions, Keys};
use super::geometry::Geometry;
use super::legal::Legal;
use super::numbered::{Chosen, Numbered};
use super::scorer::Scorer;
use super::turn_order::TurnOrder;
use super::vector::{Bytes, Mask};
use super::view::View;
use super::weighted;
use crate::game::{Place, Six};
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
    pub count: Count<B>,
    pub rolls: Counter<B>,
    pub dice: Keys<B>,
    pub bots: Keys<B>,
    /// What picks a random player's move. It is drawn beside the roll, as each draw mostly waits for itself.
    pub choices: Fractions<B>,
    /// Where the status is `ANSWERED`. Dice are a pure function, so such a lane rolls the same again.
    pub answer: Chosen<B>,
    /// The last step's roll and moves, if they are kept. Where a lane asks, they are still to be played.
    pub legal: Legal<B>,
    pub keeps_legal: bool,
    /// The last step's mover, if the moves are kept.
    pub last_seat: Bytes<B>,
    pub last_move: Chosen<B>,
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

        if choosers.has_uniform {
            let channel = self.turn_order.players[0].seat.lookup(&geometry.arm);
            self.choices = self.bots.fractions(channel, self.rolls);
        }
        let view = View::new(geometry, &self.turn_order);
        let mut legal = Legal::new(&view, roll, choosers.has_scorer);
        // One test spares the usual game those of all the rarer rules.
        if geometry.has_rare_rules {
            legal.apply_duties(&view);
            if geometry.has_count {
                self.count.begin(geometry, view.mover(), playing & !gives, &mut legal);
            }
        }
        if self.keeps_legal {
            self.legal.keep(&legal);
        }
        let (choice, asks) = self.choose(&view, choosers, &legal, playing);
        playing &= !asks;
        let mut chosen = Chosen::pass(roll.cpu);
        chosen.set(playing, choice);
        let target = view.target(chosen.to);
        let mut targets = [chosen.to; SEATS];
        for slot in 1..SEATS {
            targets[slot] = view.target_for(slot, target);
        }
        let mut again = rolls_again(&view, roll, chosen);
        let captures = self.move_marbles(chosen, &targets);
        if geometry.has_count {
            let mover = &mut self.turn_order.players[0];
            again = self.count.end(geometry, mover, playing, &mut chosen, again);
        }
        if self.keeps_legal {
            self.last_seat = self.turn_order.players[0].seat;
            self.last_move = chosen;
        }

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
        legal: &Legal<B>,
        playing: Mask<B>,
    ) -> (Chosen<B>, Mask<B>) {
        let roll = legal.roll;
        let mut chosen = Chosen::pass(roll.cpu);
        let mut asks = Mask::none(roll.cpu);
        let chooser = self.chooser();
        if choosers.has_uniform || choosers.has_outside {
            let moves = Numbered::new(legal);
            let mut number = Bytes::splat(roll.cpu, 0);
            if choosers.has_uniform {
                number = self.choices.below(moves.count()).only(chooser.is(UNIFORM));
            }
            chosen = moves.get(view.geometry, number);
            if choosers.has_outside {
                let is_answered = self.status.is(status::ANSWERED);
                asks = playing & chooser.is(OUTSIDE) & moves.count().above(1) & !is_answered;
                chosen.set(is_answered, self.answer);
            }
        }
        if choosers.has_scorer {
            let wanted = playing & !chooser.below(FIRST_SCORER);
            let scorer = Scorer { all: &choosers.scorers, chooser };
            chosen.set(wanted, weighted::best(scorer, view, legal, wanted));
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
pub(super) fn rolls_again<B: Backend, const SEATS: usize>(
    view: &View<B, SEATS>,
    roll: Bytes<B>,
    chosen: Chosen<B>,
) -> Mask<B> {
    let geometry = view.geometry;
    let mut again = match geometry.rules.six {
        Six::EnterOrAgain => geometry.is_again(roll) & !chosen.to.is(Place::START),
        Six::Again => geometry.is_again(roll),
        Six::AgainIfUsed => geometry.is_again(roll) & !chosen.to.is(Place::BASE),
    };
    if geometry.rules.again_on_capture {
        again |= view.victim(chosen.to).is_opponent();
    }
    again
}
