//! Hands moves over from lanes to plain code, and takes a formula's answers back.

use super::geometry::Geometry;
use super::line::Played;
use super::numbered::{Chosen, Numbered};
use super::step::{Lanes, rolls_again, status};
use super::vector::{Bytes, Mask};
use super::view::View;
use super::wide::Wide;
use crate::game::{Kind, MAX_MARBLES, MAX_MOVES, Move, Moves, Place, Roll};
use crate::strategy::formula::{Boards, Column, Part};
use crate::system::backend::Backend;

/// In place of the number of a move, this means that no answer has come.
pub(super) const UNANSWERED: u8 = u8::MAX;

/// The legal moves of all lanes.
pub(super) struct MoveLists<B: Backend> {
    /// The lanes for which they are right.
    listed: u128,
    counts: Bytes<B>,
    /// Each lane's first move, each lane's second, and so on, as [`Move::from_bytes`] takes them.
    moves: [Wide<B>; MAX_MOVES],
}

impl<B: Backend> MoveLists<B> {
    pub fn new(zero: Bytes<B>) -> Self {
        Self { listed: 0, counts: zero, moves: [Wide::join([zero; 4]); _] }
    }

    #[inline]
    pub fn has(&self, lane: usize) -> bool {
        self.listed >> lane & 1 == 1
    }

    #[inline]
    pub fn read(&self, lane: usize, moves: &mut Moves) {
        moves.fill(self.counts[lane].into(), |number| {
            Move::from_bytes(self.moves[number].get(lane).to_le_bytes())
        });
    }
}

/// What all lanes did in one step.
pub(super) struct LastStep<B: Backend> {
    moves: Wide<B>,
    movers: Bytes<B>,
    rolls: Bytes<B>,
    choices: Bytes<B>,
}

impl<B: Backend> LastStep<B> {
    #[inline]
    pub fn read(&self, lane: usize) -> Played {
        let mv = Move::from_bytes(self.moves.get(lane).to_le_bytes());
        Played {
            mv,
            mover: self.movers[lane],
            roll: Roll(self.rolls[lane]),
            choices: self.choices[lane],
        }
    }
}

impl<B: Backend, const SEATS: usize> Lanes<B, SEATS> {
    #[cfg_attr(optimised, inline(always))]
    pub fn last_step(&self, geometry: &Geometry<B>) -> LastStep<B> {
        let chosen = self.last_move;
        let nobody = Bytes::splat(chosen.to.cpu, Move::NOBODY);
        LastStep {
            moves: Wide::join([chosen.from, chosen.to, kind(chosen), nobody]),
            movers: self.last_seat.lookup(&geometry.arm),
            rolls: self.legal.roll,
            choices: Numbered::new(&self.legal).count().max(1),
        }
    }

    /// The lanes that wait for a move of the roller's own.
    #[cfg_attr(optimised, inline(always))]
    fn waiting(&self, geometry: &Geometry<B>) -> Mask<B> {
        self.status.is(status::ASKING) & !self.turn_order.players[0].is_finished(geometry)
    }

    /// Lists the moves of those that are [waiting](Lanes::waiting).
    #[cfg_attr(optimised, inline(always))]
    pub fn list_moves(&self, geometry: &Geometry<B>, lists: &mut MoveLists<B>) {
        let waiting = self.waiting(geometry);
        let view = View::new(geometry, &self.turn_order);
        let roll = self.legal.roll;
        let numbered = Numbered::new(&self.legal);
        lists.listed = waiting.bits();
        lists.counts = numbered.count().only(waiting);
        for (number, moves) in (0..).zip(&mut lists.moves) {
            let is_there = lists.counts.above(number);
            if !is_there.any() {
                break;
            }
            let chosen = numbered.get(geometry, is_there.then(number));
            let again = rolls_again(&view, roll, chosen).then(Move::AGAIN);
            *moves = Wide::join([
                chosen.from,
                chosen.to,
                kind(chosen) | again,
                view.victim_arm(chosen.to),
            ]);
        }
    }

    /// Copies every lane to the boards from `first` on. Returns those that are
    /// [waiting](Lanes::waiting), which are the only ones whose boards hold a decision.
    #[cfg_attr(optimised, inline(always))]
    pub fn export(&self, geometry: &Geometry<B>, boards: &mut Boards, first: usize) -> Mask<B> {
        let players = &self.turn_order.players[..self.turn_order.count()];
        let roll = self.legal.roll;
        let waiting = self.waiting(geometry);
        for slot in 0..players.len() {
            for number in 0..MAX_MARBLES {
                boards.set(
                    Column::Marble(slot as u8, number as u8),
                    first,
                    players[slot].marbles[number].as_slice(),
                );
            }
        }
        let moves = Numbered::new(&self.legal);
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
}

#[cfg_attr(optimised, inline(always))]
fn kind<B: Backend>(Chosen { from, to, shortcuts }: Chosen<B>) -> Bytes<B> {
    let mut kind = shortcuts.is(0).select(Kind::Walk as u8, Kind::Hop as u8);
    kind.set(from.is(Place::BASE), Kind::Enter as u8);
    kind.set(from.is(Place::CENTRE), Kind::OutOfCentre as u8);
    kind.set(to.is(Place::CENTRE), Kind::IntoCentre as u8);
    kind.set(to.is(Place::BASE), from.is(Place::BASE).select(Kind::Pass as u8, Kind::Back as u8));
    kind
}
