//! The state of a register's worth of games, and one roll in all of them.

use super::backend::Backend;
use super::circle::{Circle, Player, View};
use super::dice::{Counter, Keys};
use super::features::Scorer;
use super::geometry::Geometry;
use super::legal::Legal;
use super::numbered::{Chosen, Numbered};
use super::vector::{Bytes, Mask, Words};
use super::weighted;
use crate::game::{Place, Six};
use crate::strategy::Stream;

/// What a lane is doing. Those up to `ANSWERED` take part in a step.
pub(super) mod status {
    pub const PLAYING: u8 = 0;
    pub const ANSWERED: u8 = 1;
    pub const ASKING: u8 = 2;
    pub const WON: u8 = 3;
    pub const IDLE: u8 = 4;
}

/// In place of a seat: no teammate has been named.
pub(super) const UNNAMED: u8 = u8::MAX;

/// How a player's moves are chosen.
#[derive(Clone, Copy)]
pub(super) enum Chooser {
    Uniform,
    Weighted(Scorer),
    /// The lane waits, and the strategy is asked.
    Outside,
}

/// What stays with a seat while the circle turns.
#[derive(Clone, Copy)]
pub(super) struct Seat<B: Backend> {
    /// An index into the choosers.
    pub chooser: Bytes<B>,
    pub rolls: Counter<B>,
    /// Stops at 255.
    pub captures: Bytes<B>,
    /// Stops at 255.
    pub shortcuts: Bytes<B>,
}

pub(super) struct Lanes<B: Backend, const SEATS: usize> {
    pub circle: Circle<B, SEATS>,
    pub seats: [Seat<B>; SEATS],
    pub status: Bytes<B>,
    /// The seat that is given the coming roll.
    pub named: Bytes<B>,
    pub rolls: Counter<B>,
    pub dice: Keys<B>,
    pub bots: Keys<B>,
    /// Where the status is `ANSWERED`. Dice are a pure function, so such a lane rolls the same again.
    pub answer: Chosen<B>,
}

impl<B: Backend, const SEATS: usize> Lanes<B, SEATS> {
    #[inline(always)]
    pub fn step(&mut self, geometry: &Geometry<B>, choosers: &[Chooser]) {
        let mut playing = !self.status.above(status::ANSWERED);
        let roller = self.circle.players[0].seat;
        let mut rolled = self.seats[0].rolls;
        for seat in 1..self.circle.count() {
            rolled.set(roller.is(seat as u8), self.seats[seat].rolls);
        }
        let roll =
            self.dice.draw(roller.lookup(&geometry.arm), rolled, Bytes::splat(roller.cpu, 6)) + 1;

        let mut gives = Mask::none(roll.cpu);
        if self.circle.has_teams() {
            gives = playing & self.circle.players[0].is_finished(geometry);
            if gives.any() {
                playing &= !self.name_teammate(geometry, choosers, gives);
                gives &= playing;
                self.bring_to_front(geometry, gives, self.named);
            }
        }

        let view = View::new(geometry, &self.circle);
        let (choice, asks) = self.choose(&view, choosers, roll, playing);
        playing &= !asks;
        let mut chosen = Chosen::pass(roll.cpu);
        chosen.set(playing, choice);
        let mut targets = [chosen.to; SEATS];
        for slot in 1..self.circle.count() {
            targets[slot] = view.seen_by(slot, chosen.to);
        }
        let captures = self.move_marbles(chosen, &targets);

        let mut won = playing & self.circle.players[0].is_finished(geometry);
        if self.circle.has_teams() {
            for teammate in 1..geometry.team_size {
                won &= self.circle.players[teammate * self.circle.sides()].is_finished(geometry);
            }
            if gives.any() {
                self.bring_to_front(geometry, gives, roller);
                self.named.set(playing, UNNAMED);
            }
        }
        self.record(roller, playing, captures, chosen.shortcuts);
        self.status.set(asks, status::ASKING);
        self.status.set(playing, won.then(status::WON));
        self.circle.turn(playing & !(won | rolls_again(geometry, roll, chosen)));
    }

    /// Which chooser the first player of the circle has.
    #[inline(always)]
    fn chooser(&self) -> Bytes<B> {
        let mut chooser = self.seats[0].chooser;
        for seat in 1..self.circle.count() {
            chooser.set(self.circle.players[0].seat.is(seat as u8), self.seats[seat].chooser);
        }
        chooser
    }

    /// The moves, and the lanes that must ask for theirs.
    #[inline(always)]
    fn choose(
        &self,
        view: &View<B, SEATS>,
        choosers: &[Chooser],
        roll: Bytes<B>,
        playing: Mask<B>,
    ) -> (Chosen<B>, Mask<B>) {
        let legal = Legal::new(view, roll);
        let (mut chosen, mut asks) = (Chosen::pass(roll.cpu), Mask::none(roll.cpu));
        let movers_chooser = self.chooser();
        for (index, chooser) in choosers.iter().enumerate() {
            let wanted = playing & movers_chooser.is(index as u8);
            if let Chooser::Weighted(scorer) = chooser {
                chosen.set(wanted, weighted::best(scorer, view, &legal, wanted));
                continue;
            }
            let (moves, mut number) = (Numbered::new(&legal), Bytes::splat(roll.cpu, 0));
            if let Chooser::Uniform = chooser {
                number = self.bots.draw(
                    view.mover().seat.lookup(&view.geometry.arm),
                    self.rolls,
                    moves.count(),
                );
            }
            chosen.set(wanted, moves.get(view.geometry, number));
            if let Chooser::Outside = chooser {
                let is_answered = self.status.is(status::ANSWERED);
                asks = wanted & moves.count().above(1) & !is_answered;
                chosen.set(is_answered, self.answer);
            }
        }
        (chosen, asks)
    }

    /// `targets` is where the marble lands, as each slot sees it. Returns where it captures.
    #[inline(always)]
    fn move_marbles(&mut self, chosen: Chosen<B>, targets: &[Bytes<B>; SEATS]) -> Mask<B> {
        let mut captures = Mask::none(chosen.to.cpu);
        for slot in 1..self.circle.count() {
            let hit = self.circle.players[slot].stands_on(targets[slot]);
            self.circle.players[slot].lift(hit.select(targets[slot], Place::NOWHERE));
            captures |= hit;
        }
        self.circle.players[0].lift(chosen.from);
        self.circle.players[0].put(chosen.to);
        captures
    }

    #[inline(always)]
    fn record(
        &mut self,
        roller: Bytes<B>,
        playing: Mask<B>,
        captures: Mask<B>,
        shortcuts: Bytes<B>,
    ) {
        self.rolls.count(playing);
        for index in 0..self.circle.count() {
            let (seat, rolled) = (&mut self.seats[index], playing & roller.is(index as u8));
            seat.rolls.count(rolled);
            seat.captures = seat.captures.saturating_add((rolled & captures).then(1));
            seat.shortcuts = seat.shortcuts.saturating_add(shortcuts.only(rolled));
        }
    }

    /// Fills in `named` where the roller `gives`. Returns the lanes that must ask whom to name.
    #[inline(always)]
    fn name_teammate(
        &mut self,
        geometry: &Geometry<B>,
        choosers: &[Chooser],
        gives: Mask<B>,
    ) -> Mask<B> {
        let (unnamed, mut asks) = (gives & self.named.is(UNNAMED), Mask::none(self.named.cpu));
        let mut lower = self.circle.players[self.circle.sides()];
        if geometry.team_size == 3 {
            let (near, mut upper) = (lower, self.circle.players[2 * self.circle.sides()]);
            let is_reversed = near.seat.above(upper.seat);
            lower.set(is_reversed, &upper);
            upper.set(is_reversed, &near);
            let is_open = unnamed & !(lower.is_finished(geometry) | upper.is_finished(geometry));
            let (mut takes_upper, rollers_chooser) = (lower.is_finished(geometry), self.chooser());
            for (index, chooser) in choosers.iter().enumerate() {
                let wanted = is_open & rollers_chooser.is(index as u8);
                match chooser {
                    Chooser::Uniform => {
                        let channel = self.circle.players[0].seat.lookup(&geometry.arm)
                            + Stream::GIVE_CHANNEL;
                        takes_upper |= wanted
                            & self
                                .bots
                                .draw(channel, self.rolls, Bytes::splat(channel.cpu, 2))
                                .is(1);
                    }
                    Chooser::Weighted(_) => {
                        takes_upper |= wanted
                            & progress(geometry, &lower).compare(progress(geometry, &upper)).0;
                    }
                    Chooser::Outside => asks = wanted,
                }
            }
            lower.seat.set(takes_upper, upper.seat);
        }
        self.named.set(unnamed & !asks, lower.seat);
        self.status.set(asks, status::ASKING);
        asks
    }

    /// Swaps the first player with the teammate who has this seat.
    #[inline(always)]
    fn bring_to_front(&mut self, geometry: &Geometry<B>, mask: Mask<B>, seat: Bytes<B>) {
        for teammate in 1..geometry.team_size {
            let slot = teammate * self.circle.sides();
            self.circle.swap_first(mask & self.circle.players[slot].seat.is(seat), slot);
        }
    }
}

#[inline(always)]
fn progress<B: Backend>(geometry: &Geometry<B>, player: &Player<B>) -> Words<B> {
    let ([a, b, c, d], zero) = (player.marbles, Bytes::splat(player.seat.cpu, 0));
    let pairs =
        [geometry.progress(a) + geometry.progress(b), geometry.progress(c) + geometry.progress(d)];
    Words::from_bytes(pairs[0], zero).plus(Words::from_bytes(pairs[1], zero))
}

#[inline(always)]
fn rolls_again<B: Backend>(geometry: &Geometry<B>, roll: Bytes<B>, chosen: Chosen<B>) -> Mask<B> {
    match geometry.rules.six {
        Six::EnterOrAgain => roll.is(6) & !chosen.to.is(Place::START),
        Six::Again => roll.is(6),
        Six::AgainIfUsed => roll.is(6) & !chosen.to.is(Place::BASE),
    }
}
