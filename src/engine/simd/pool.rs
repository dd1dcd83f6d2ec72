//! A register's worth of games behind one plain interface, whatever the back end.

use super::lane_pool::LanePool;
use super::line::Played;
use super::questions::Question;
use crate::engine::{Deal, GameCounts, Outcome};
use crate::game::{Game, MAX_ARMS, Move, Position};
use crate::strategy::Policy;
use crate::strategy::formula::Boards;
use crate::system::Kernel;
use crate::system::backend::{Backend, Doubled, Portable};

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
    /// Lets a lane end after this many rolls, in place of the rules' `max_rolls`.
    fn halt_at(&mut self, rolls: u32);
    /// How many rolls a lane's game has had.
    fn rolls(&self, lane: usize) -> u32;
    /// The side that has won a lane's game.
    fn winner(&self, lane: usize) -> Option<usize>;
    /// Rolls up to this many times in every lane.
    fn advance(&mut self, steps: u32) -> Halted;
    fn read_position(&self, game: &Game, lane: usize, position: &mut Position);
    /// Fills in what each of the `asking` lanes is asked, in their order.
    fn read_questions(&mut self, game: &Game, asking: u128, questions: &mut [Question]);
    fn answer(&mut self, lane: usize, chosen: Move);
    /// Does as [`Pool::advance`], and adds each move to its lane's line.
    fn trace(&mut self, steps: u32, lines: &mut [Vec<Played>]) -> Halted;
    /// Does as [`Pool::advance`], and measures each roll.
    fn measure(&mut self, steps: u32) -> Halted;
    /// What has been measured of a lane's game, unless that is past what a lane can count. It must be
    /// taken before the lane's next game.
    fn take_counts(&mut self, lane: usize) -> Option<GameCounts>;

    /// See [`Lanes::export`](super::step::Lanes::export).
    fn export(&self, boards: &mut Boards, first: usize) -> u128;

    /// See [`Lanes::import`](super::step::Lanes::import).
    fn import(&mut self, boards: &Boards, first: usize, numbers: &[u8]);
    /// Adds the game so far to a blank outcome. False if it has reached `max_rolls`, or is past
    /// what a lane can count.
    fn count(&self, lane: usize, outcome: &mut Outcome) -> bool;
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
