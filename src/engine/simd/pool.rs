//! A register's worth of games behind one plain interface, whatever the back end.

use super::choosers::Choosers;
use super::dice::{Counter, Keys};
use super::geometry::Geometry;
use super::line::Played;
use super::numbered::Chosen;
use super::step::{Lanes, Seat, UNNAMED, status};
use super::turn_order::TurnOrder;
use super::vector::Bytes;
use crate::engine::{Deal, Outcome};
use crate::game::{Game, MAX_ARMS, Move, Place, Position, Roll, Stage};
use crate::strategy::Policy;
use crate::strategy::formula::Boards;
use crate::system::Kernel;
use crate::system::backend::{Backend, Doubled, Portable};

/// A lane's counters have 16 bits. The margin covers the steps between two looks at them.
const MAX_ROLLS: u32 = 60_000;

/// Lanes that need attention, one bit each.
#[derive(Clone, Copy)]
pub(super) struct Halted {
    /// Won, or too long for a lane.
    pub ended: u128,
    pub asking: u128,
}

/// The numbers of the set bits.
pub(super) fn lanes_of(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

pub(super) trait Pool {
    fn lanes(&self) -> usize;
    /// Begins a game. The position must not be over.
    fn begin(&mut self, game: &Game, lane: usize, deal: &Deal, position: &Position);
    fn vacate(&mut self, lane: usize);
    /// Rolls up to this many times in every lane.
    fn advance(&mut self, steps: u32) -> Halted;
    fn read_position(&self, game: &Game, lane: usize, position: &mut Position);
    /// The rolls so far, and the roller's next.
    fn next_roll(&self, game: &Game, lane: usize, deal: &Deal) -> (u32, Roll);
    fn answer(&mut self, lane: usize, chosen: Move);
    /// Adds the last step's move to each lane's line, if the lane made one.
    fn trace(&self, game: &Game, lines: &mut [Vec<Played>]);

    /// See [`Lanes::export`].
    fn export(&self, boards: &mut Boards, first: usize) -> u128;

    /// See [`Lanes::import`].
    fn import(&mut self, boards: &Boards, first: usize, numbers: &[u8]);
    /// Adds the game so far to a blank outcome. False if it has reached `max_rolls`, or is past
    /// what a lane can count.
    fn count(&self, game: &Game, lane: usize, outcome: &mut Outcome) -> bool;
}

/// `policies` is by player; `None` has to be asked. There is no pool for the scalar kernel.
pub(super) fn new_pool(
    kernel: Kernel,
    game: &Game,
    policies: &[Option<Policy>],
) -> Option<Box<dyn Pool>> {
    fn on<B: Backend>(cpu: B, game: &Game, policies: &[Option<Policy>]) -> Box<dyn Pool> {
        if B::IS_SPECIALISED && game.arms().len() == 2 {
            return Box::new(LanePool::<B, 2>::new(cpu, game, policies));
        }
        Box::new(LanePool::<B, MAX_ARMS>::new(cpu, game, policies))
    }
    match kernel {
        Kernel::Scalar => None,
        Kernel::Portable => Some(on(Portable, game, policies)),
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx2(cpu) => Some(on(cpu, game, policies)),
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx512(cpu) => Some(on(Doubled(cpu), game, policies)),
    }
}

struct LanePool<B: Backend, const SEATS: usize> {
    lanes: Lanes<B, SEATS>,
    geometry: Geometry<B>,
    choosers: Choosers,
    seat_of_arm: [u8; MAX_ARMS],
    max_rolls: u32,
}

impl<B: Backend, const SEATS: usize> LanePool<B, SEATS> {
    fn new(cpu: B, game: &Game, policies: &[Option<Policy>]) -> Self {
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
            rolls: Counter::new(zero),
            dice: Keys::new(zero),
            bots: Keys::new(zero),
            answer: Chosen::pass(cpu),
            last: [zero; 3],
        };
        let seat_of_arm =
            std::array::from_fn(|arm| game.arms().partition_point(|&lower| lower < arm) as u8);
        let max_rolls = game.rules().max_rolls.min(MAX_ROLLS);
        Self {
            lanes,
            geometry: Geometry::new(cpu, game),
            choosers: Choosers::new(policies),
            seat_of_arm,
            max_rolls,
        }
    }

    fn roller_seat(&self, lane: usize) -> usize {
        self.lanes.turn_order.players[0].seat[lane].into()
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
        lanes.rolls.low[lane] = 0;
        lanes.rolls.high[lane] = 0;
        lanes.status[lane] = status::PLAYING;
        lanes.dice.set(lane, deal.dice);
        lanes.bots.set(lane, deal.bots);
    }

    fn vacate(&mut self, lane: usize) {
        self.lanes.status[lane] = status::IDLE;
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
        *position = game.start();
        for player in &self.lanes.turn_order.players[..self.lanes.turn_order.count()] {
            let marbles = &mut position.marbles[game.arms()[usize::from(player.seat[lane])]];
            for (place, marble) in marbles.0.iter_mut().zip(&player.marbles) {
                place.0 = marble[lane];
            }
        }
        let roller = game.arms()[self.roller_seat(lane)];
        if self.lanes.status[lane] == status::WON {
            game.end(position, game.side_of(roller));
        } else {
            game.hand_die_to(position, roller);
        }
        if position.stage == Stage::Give && self.lanes.named[lane] != UNNAMED {
            game.play(position, Move::give(game.arms()[usize::from(self.lanes.named[lane])]));
        }
    }

    fn next_roll(&self, game: &Game, lane: usize, deal: &Deal) -> (u32, Roll) {
        let seat = self.roller_seat(lane);
        (
            self.lanes.rolls.get(lane),
            deal.dice.roll(game.arms()[seat], self.lanes.seats[seat].rolls.get(lane)),
        )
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

    fn trace(&self, game: &Game, lines: &mut [Vec<Played>]) {
        let [seat, from, to] = &self.lanes.last;
        for (lane, line) in lines.iter_mut().enumerate() {
            if self.lanes.rolls.get(lane) as usize > line.len()
                && self.lanes.status[lane] != status::IDLE
            {
                let mover = game.arms()[usize::from(seat[lane])] as u8;
                line.push(Played { mover, from: Place(from[lane]), to: Place(to[lane]) });
            }
        }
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

    fn count(&self, game: &Game, lane: usize, outcome: &mut Outcome) -> bool {
        outcome.rolls = self.lanes.rolls.get(lane);
        let has_won = self.lanes.status[lane] == status::WON;
        let mut is_counted = outcome.rolls < self.max_rolls;
        for (seat, &arm) in
            self.lanes.seats[..self.lanes.turn_order.count()].iter().zip(game.arms())
        {
            outcome.captures[game.side_of(arm)] += u32::from(seat.captures[lane]);
            outcome.shortcuts[game.side_of(arm)] += u32::from(seat.shortcuts[lane]);
            is_counted &= seat.captures[lane].max(seat.shortcuts[lane]) < u8::MAX;
        }
        outcome.winner = has_won.then(|| game.side_of(game.arms()[self.roller_seat(lane)]) as u8);
        is_counted
    }
}
