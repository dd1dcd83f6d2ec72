//! The [`Meter`](crate::engine::Meter) in lanes. It looks at them between steps, so that games which are
//! not measured pay nothing for it.

use super::dice::Counter;
use super::geometry::Geometry;
use super::numbered::Numbered;
use super::pool::lanes_of;
use super::step::Lanes;
use super::vector::{Bytes, Mask, Words};
use crate::engine::{GameCounts, Leads};
use crate::game::Place;
use crate::system::backend::Backend;

const NO_LEADER: u8 = u8::MAX;

pub(super) struct LaneMeter<B: Backend> {
    /// The low byte of each game's rolls at the last look. It tells which lanes have rolled since.
    seen_rolls: Bytes<B>,
    passes: Counter<B>,
    decisions: Counter<B>,
    /// Its high byte stops at 255.
    choices: Counter<B>,
    leader: Bytes<B>,
    /// The lead changes too seldom to be worth vector work, so each lane has a plain list.
    leads: Vec<Leads>,
}

impl<B: Backend> LaneMeter<B> {
    pub fn new(cpu: B) -> Self {
        let zero = Bytes::splat(cpu, 0);
        Self {
            seen_rolls: zero,
            passes: Counter::new(zero),
            decisions: Counter::new(zero),
            choices: Counter::new(zero),
            leader: Bytes::splat(cpu, NO_LEADER),
            leads: vec![Leads::default(); Bytes::<B>::LANES],
        }
    }

    /// Counts the last step, whose legal moves the lanes must have kept.
    #[cfg_attr(optimised, inline(always))]
    pub fn look<const SEATS: usize>(&mut self, lanes: &Lanes<B, SEATS>, geometry: &Geometry<B>) {
        let rolled = !lanes.rolls.low.is(self.seen_rolls);
        self.seen_rolls = lanes.rolls.low;

        let moves = Numbered::new(&lanes.legal).count();
        let chose = rolled & moves.above(1);
        let passed = lanes.last_move.from.is(Place::BASE) & lanes.last_move.to.is(Place::BASE);
        self.passes.count(rolled & passed & !chose);
        self.decisions.count(chose);
        self.choices.add(moves.only(chose));

        let (leader, is_sole) = highest_side(lanes, geometry);
        let changes = rolled & is_sole & !leader.is(self.leader);
        self.leader.set(changes, leader);
        for lane in lanes_of(changes.bits()) {
            self.leads[lane].add(lanes.rolls.get(lane), leader[lane]);
        }
    }

    /// The counts of a lane's game, unless it is past what a lane can count. The lane starts over.
    #[inline]
    pub fn take(&mut self, lane: usize, rolls: u32) -> Option<GameCounts> {
        let is_counted = self.choices.high[lane] < u8::MAX;
        let mut counts = GameCounts {
            passes: self.passes.take(lane),
            decisions: self.decisions.take(lane),
            choices: self.choices.take(lane).into(),
            ..GameCounts::default()
        };
        self.leads[lane].finish(rolls, &mut counts);
        self.seen_rolls[lane] = 0;
        self.leader[lane] = NO_LEADER;
        is_counted.then_some(counts)
    }
}

/// A side with the most progress, and where no other has as much.
#[cfg_attr(optimised, inline(always))]
fn highest_side<B: Backend, const SEATS: usize>(
    lanes: &Lanes<B, SEATS>,
    geometry: &Geometry<B>,
) -> (Bytes<B>, Mask<B>) {
    let order = &lanes.turn_order;
    let mut seat = order.players[0].seat;
    let mut most = Words::splat(seat.cpu, -1);
    let mut is_sole = Mask::none(seat.cpu);
    for slot in 0..order.sides() {
        let mut progress = order.players[slot].progress(geometry);
        if order.has_teams() {
            for member in 1..geometry.team_size {
                progress =
                    progress.plus(order.players[slot + member * order.sides()].progress(geometry));
            }
        }
        let (is_higher, is_tied) = progress.compare(most);
        is_sole = is_higher | (is_sole & !is_tied);
        seat.set(is_higher, order.players[slot].seat);
        most = most.max(progress);
    }
    (seat.lookup(&geometry.side), is_sole)
}
