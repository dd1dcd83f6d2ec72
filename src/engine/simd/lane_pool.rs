//! A [`Pool`] on one back end: it moves single games into and out of the lanes.

use super::choosers::Choosers;
use super::count::Count;
use super::dice::{Counter, Fractions, Keys};
use super::geometry::Geometry;
use super::handover::MoveLists;
use super::legal::Legal;
use super::line::Played;
use super::meter::LaneMeter;
use super::numbered::Chosen;
use super::pool::{Halted, Pool, lanes_of};
use super::questions::Question;
use super::step::{Lanes, Seat, UNNAMED, status};
use super::turn_order::{SeatMarbles, TurnOrder};
use super::vector::Bytes;
use crate::engine::{Deal, GameCounts, Outcome};
use crate::game::{Game, MAX_ARMS, Marbles, Move, Place, Position, Roll, Stage};
use crate::strategy::Policy;
use crate::strategy::formula::Boards;
use crate::system::backend::Backend;

/// A lane's counters have 16 bits. The margin covers the steps between two looks at them.
const MAX_ROLLS: u32 = 60_000;

pub(super) struct LanePool<B: Backend, const SEATS: usize> {
    lanes: Lanes<B, SEATS>,
    geometry: Geometry<B>,
    choosers: Choosers,
    lists: MoveLists<B>,
    /// It is made when it is first needed.
    meter: Option<Box<LaneMeter<B>>>,
    seat_of_arm: [u8; MAX_ARMS],
    max_rolls: u32,
}

impl<B: Backend, const SEATS: usize> LanePool<B, SEATS> {
    pub fn new(cpu: B, game: &Game, policies: &[Option<Policy>]) -> Self {
        let zero = Bytes::splat(cpu, 0);
        let lanes = Lanes {
            turn_order: TurnOrder::new(cpu, game.arms().len(), game.sides()),
            seats: [Seat {
                chooser: zero,
                rolls: Counter::new(zero),
                captures: zero,
                shortcuts: zero,
            }; SEATS],
            status: Bytes::splat(cpu, status::IDLE),
            named: Bytes::splat(cpu, UNNAMED),
            count: Count::new(zero),
            rolls: Counter::new(zero),
            dice: Keys::new(zero),
            bots: Keys::new(zero),
            choices: Fractions::new(zero),
            answer: Chosen::pass(cpu),
            legal: Legal::none(zero),
            keeps_legal: policies.contains(&None),
            last_seat: zero,
            last_move: Chosen::pass(cpu),
        };
        let seat_of_arm =
            std::array::from_fn(|arm| game.arms().partition_point(|&lower| lower < arm) as u8);
        let max_rolls = game.rules().max_rolls.min(MAX_ROLLS);
        Self {
            lanes,
            geometry: Geometry::new(cpu, game),
            choosers: Choosers::new(policies, game.board()),
            lists: MoveLists::new(zero),
            meter: None,
            seat_of_arm,
            max_rolls,
        }
    }

    #[inline(always)]
    fn side_of(&self, seat: usize) -> usize {
        let sides = &self.geometry.side;
        // Neither the remainder nor the minimum changes a seat's side, and they spare bounds checks.
        usize::from(sides[seat % sides.len()]).min(MAX_ARMS - 1)
    }

    /// Gives the position its marbles, and makes it the roller's own move.
    #[inline(always)]
    fn read_marbles(&self, game: &Game, lane: usize, position: &mut Position) {
        let turn_order = &self.lanes.turn_order;
        let arms = &self.geometry.arm;
        // The remainder changes no seat, and spares a bounds check.
        let arm_of = |player: &SeatMarbles<B>| arms[usize::from(player.seat[lane]) % arms.len()];
        *position = game.start();
        for player in &turn_order.players[..turn_order.count()] {
            let places = player.marbles.each_ref().map(|marble| Place(marble[lane]));
            position.marbles[usize::from(arm_of(player))] = Marbles(places);
        }
        position.roller = arm_of(&turn_order.players[0]);
        position.mover = position.roller;
    }

    /// The lanes list a question's moves without its count. This pass adds it, so that rules without one
    /// pay nothing.
    fn add_counts(&self, game: &Game, asking: u128, questions: &mut [Question]) {
        for (question, lane) in questions.iter_mut().zip(lanes_of(asking)) {
            if let (true, Some(roll)) = (self.lists.has(lane), question.roll) {
                question.position.count = self.lanes.count.value[lane];
                game.apply_count(&question.position, roll, &mut question.moves);
            }
        }
    }
}

impl<B: Backend, const SEATS: usize> Pool for LanePool<B, SEATS> {
    fn lanes(&self) -> usize {
        Bytes::<B>::LANES
    }

    fn begin(&mut self, game: &Game, lane: usize, deal: &Deal, position: &Position) {
        let lanes = &mut self.lanes;
        let count = lanes.turn_order.count();
        let mut seat = usize::from(self.seat_of_arm[position.roller()]);
        for player in &mut lanes.turn_order.players[..count] {
            let arm = game.arms()[seat];
            for (marble, place) in player.marbles.iter_mut().zip(position.marbles[arm].0) {
                marble[lane] = place.0;
            }
            player.seat[lane] = seat as u8;
            let Seat { chooser, rolls, captures, shortcuts } = &mut lanes.seats[seat];
            chooser[lane] = self.choosers.of_player[usize::from(deal.players[arm])];
            rolls.low[lane] = 0;
            rolls.high[lane] = 0;
            captures[lane] = 0;
            shortcuts[lane] = 0;
            seat = if seat + 1 < count { seat + 1 } else { 0 };
        }
        let is_given = position.mover != position.roller;
        lanes.named[lane] = if is_given { self.seat_of_arm[position.mover()] } else { UNNAMED };
        lanes.count.value[lane] = position.count;
        lanes.rolls.low[lane] = 0;
        lanes.rolls.high[lane] = 0;
        lanes.status[lane] = status::PLAYING;
        lanes.dice.set(lane, deal.dice);
        lanes.bots.set(lane, deal.bots);
    }

    fn vacate(&mut self, lane: usize) {
        self.lanes.status[lane] = status::IDLE;
        // A meter would take any other number for a roll that it has not seen.
        self.lanes.rolls.low[lane] = 0;
    }

    fn halt_at(&mut self, rolls: u32) {
        self.max_rolls = rolls.min(MAX_ROLLS);
    }

    fn rolls(&self, lane: usize) -> u32 {
        self.lanes.rolls.get(lane)
    }

    #[inline]
    fn winner(&self, lane: usize) -> Option<usize> {
        let roller = self.lanes.turn_order.players[0].seat[lane];
        let has_won = self.lanes.status[lane] == status::WON;
        has_won.then_some(self.side_of(roller.into()))
    }

    fn advance(&mut self, steps: u32) -> Halted {
        self.lanes.status.cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || {
                let lanes = &mut self.lanes;
                for _ in 0..steps {
                    lanes.step(&self.geometry, &self.choosers);
                }
                let [low, high, ..] = (self.max_rolls - 1).to_le_bytes();
                let is_short = lanes.rolls.high.at_most(high)
                    & (lanes.rolls.low.at_most(low) | !lanes.rolls.high.is(high));
                let ended =
                    lanes.status.is(status::WON) | !(is_short | lanes.status.is(status::IDLE));
                Halted {
                    ended: ended.bits(),
                    asking: (lanes.status.is(status::ASKING) & is_short).bits(),
                }
            },
        )
    }

    fn read_position(&self, game: &Game, lane: usize, position: &mut Position) {
        self.read_marbles(game, lane, position);
        position.count = self.lanes.count.value[lane];
        let roller = position.roller();
        if self.lanes.status[lane] == status::WON {
            game.end(position, game.side_of(roller));
        } else {
            game.hand_die_to(position, roller);
        }
        if position.stage == Stage::Give && self.lanes.named[lane] != UNNAMED {
            game.play(position, Move::give(game.arms()[usize::from(self.lanes.named[lane])]));
        }
    }

    fn read_questions(&mut self, game: &Game, asking: u128, questions: &mut [Question]) {
        self.lanes.status.cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || self.lanes.list_moves(&self.geometry, &mut self.lists),
        );
        for (question, lane) in questions.iter_mut().zip(lanes_of(asking)) {
            let Question { position, roll, moves, stream, .. } = question;
            stream.rolls = self.lanes.rolls.get(lane);
            *roll = Some(Roll(self.lanes.legal.roll[lane]));
            if self.lists.has(lane) {
                self.read_marbles(game, lane, position);
                self.lists.read(lane, moves);
            } else {
                self.read_position(game, lane, position);
                *roll = roll.filter(|_| position.stage == Stage::Roll);
                *moves = game.choices_for(position, *roll);
            }
        }
        if self.geometry.has_count {
            self.add_counts(game, asking, questions);
        }
    }

    fn answer(&mut self, lane: usize, chosen: Move) {
        let Lanes { answer, named, status, .. } = &mut self.lanes;
        if let Some(teammate) = chosen.named() {
            named[lane] = self.seat_of_arm[teammate];
            status[lane] = status::PLAYING;
        } else {
            answer.from[lane] = chosen.from.0;
            answer.to[lane] = chosen.to.0;
            answer.shortcuts[lane] = chosen.is_shortcut().into();
            status[lane] = status::ANSWERED;
        }
    }

    fn trace(&mut self, steps: u32, lines: &mut [Vec<Played>]) -> Halted {
        self.lanes.keeps_legal = true;
        let mut halted = self.advance(0);
        for _ in 0..steps {
            halted = self.advance(1);
            let last = self.lanes.status.cpu.enable(
                #[cfg_attr(optimised, inline(always))]
                || self.lanes.last_step(&self.geometry),
            );
            for (lane, line) in lines.iter_mut().enumerate() {
                let has_rolled = self.lanes.rolls.get(lane) as usize > line.len();
                if has_rolled && self.lanes.status[lane] != status::IDLE {
                    line.push(last.read(lane));
                }
            }
        }
        halted
    }

    fn measure(&mut self, steps: u32) -> Halted {
        let cpu = self.lanes.status.cpu;
        let mut meter = self.meter.take().unwrap_or_else(|| Box::new(LaneMeter::new(cpu)));
        self.lanes.keeps_legal = true;
        let mut halted = self.advance(0);
        for _ in 0..steps {
            halted = self.advance(1);
            cpu.enable(
                #[cfg_attr(optimised, inline(always))]
                || meter.look(&self.lanes, &self.geometry),
            );
        }
        self.meter = Some(meter);
        halted
    }

    fn take_counts(&mut self, lane: usize) -> Option<GameCounts> {
        self.meter.as_mut()?.take(lane, self.lanes.rolls.get(lane))
    }

    fn export(&self, boards: &mut Boards, first: usize) -> u128 {
        self.lanes.status.cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || self.lanes.export(&self.geometry, boards, first).bits(),
        )
    }

    fn import(&mut self, boards: &Boards, first: usize, numbers: &[u8]) {
        self.lanes.status.cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || self.lanes.import(boards, first, numbers),
        );
    }

    fn count(&self, lane: usize, outcome: &mut Outcome) -> bool {
        outcome.rolls = self.lanes.rolls.get(lane);
        let mut is_counted = outcome.rolls < self.max_rolls;
        for (number, seat) in self.lanes.seats[..self.lanes.turn_order.count()].iter().enumerate() {
            let side = self.side_of(number);
            outcome.captures[side] += u32::from(seat.captures[lane]);
            outcome.shortcuts[side] += u32::from(seat.shortcuts[lane]);
            is_counted &= seat.captures[lane].max(seat.shortcuts[lane]) < u8::MAX;
        }
        outcome.winner = self.winner(lane).map(|side| side as u8);
        is_counted
    }
}
