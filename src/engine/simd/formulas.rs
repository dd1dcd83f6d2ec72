//! Formula bots in lanes: the pools' waiting games go to them as columns, and come back answered.

use super::handover::UNANSWERED;
use super::pool::{Pool, lanes_of};
use crate::engine::{Deal, Referee};
use crate::game::MAX_ARMS;
use crate::strategy::Stream;
use crate::strategy::formula::{Boards, Column};

/// For each seat, this has the number of the player, or of the first with the same formula.
type Seating = [u8; MAX_ARMS];

pub(super) struct Formulas {
    boards: Boards,
    /// There is one for each board.
    seatings: Vec<Seating>,
    /// For each player, this has the boards that wait for it, if it is a formula.
    waiting: [Vec<u16>; MAX_ARMS],
    /// One bit for each player that is.
    players: u8,
    /// For each player, this has the first that scores alike. Together they make larger batches.
    first_alike: [u8; MAX_ARMS],
    reads_random: bool,
}

impl Formulas {
    /// `None` if no player is one.
    pub fn new(referee: &mut Referee) -> Option<Self> {
        let mut all = 0..referee.policies.len();
        let programs: Vec<_> =
            all.clone().map(|player| referee.formula(player).and_then(|it| it.program())).collect();
        let players = (0..)
            .zip(&programs)
            .fold(0, |bits, (player, it)| bits | u8::from(it.is_some()) << player);
        let first_alike = std::array::from_fn(|player| {
            programs.iter().position(|it| Some(it) == programs.get(player)).unwrap_or(player) as u8
        });
        let reads_random =
            all.any(|player| referee.formula(player).is_some_and(|it| it.reads_random()));
        let seatings = || vec![Seating::default(); Boards::SIZE];
        (players != 0).then(|| Self {
            boards: Boards::new(),
            seatings: seatings(),
            waiting: Default::default(),
            players,
            first_alike,
            reads_random,
        })
    }

    /// A game begins in the lane that has this board.
    #[inline]
    pub fn seat(&mut self, board: usize, deal: &Deal, arms: &[usize]) {
        if let Some(seating) = self.seatings.get_mut(board) {
            seating.iter_mut().zip(arms).for_each(|(player, &arm)| {
                *player = self.first_alike[usize::from(deal.players[arm])]
            });
        }
    }

    /// Takes those of a pool's `asking` lanes that wait for a formula, and returns the rest.
    pub fn collect(&mut self, pool: &dyn Pool, first: usize, mut asking: u128) -> u128 {
        if asking == 0 || first + pool.lanes() > Boards::SIZE {
            return asking;
        }
        for lane in lanes_of(asking & pool.export(&mut self.boards, first)) {
            let board = first + lane;
            let player = self.seatings[board][usize::from(self.boards.column(Column::Seat)[board])];
            if self.players >> player & 1 == 1 {
                self.waiting[usize::from(player)].push(board as u16);
                asking ^= 1 << lane;
            }
        }
        asking
    }

    /// Gives the boards of a pool's `taken` lanes their random numbers, if any formula reads them.
    pub fn set_random_keys<'a>(
        &mut self,
        arms: &[usize],
        (pool, first): (&dyn Pool, usize),
        taken: u128,
        deal_of: impl Fn(usize) -> &'a Deal,
    ) {
        if !self.reads_random {
            return;
        }
        for lane in lanes_of(taken) {
            let mover = arms[usize::from(self.boards.column(Column::Seat)[first + lane])];
            let stream = Stream { key: deal_of(lane).bots, rolls: pool.rolls(lane) };
            self.boards.keys[first + lane] = stream.key_on(mover as u8);
        }
    }

    /// Answers all that were collected. The pools are in the order of their boards.
    pub fn answer<'a>(
        &mut self,
        referee: &mut Referee,
        pools: impl Iterator<Item = &'a mut Box<dyn Pool>>,
    ) {
        let mut chosen = [UNANSWERED; Boards::SIZE];
        for (player, waiting) in
            self.waiting.iter_mut().enumerate().filter(|(_, it)| !it.is_empty())
        {
            if let Some(formula) = referee.formula(player) {
                formula.choose_on(&self.boards, waiting, &mut chosen);
            }
            waiting.clear();
        }
        for (index, pool) in pools.enumerate() {
            let first = index * pool.lanes();
            if first < Boards::SIZE {
                pool.import(&self.boards, first, &chosen[first..]);
            }
        }
    }
}
