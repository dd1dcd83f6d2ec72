//! The board and the table as constants and 16-entry tables, which a lane can look up.

use super::backend::Backend;
use super::vector::{Bytes, Mask};
use crate::game::{ENTRY_PROGRESS, Game, Place, Roll, Rules};

pub(super) type Table = [u8; 16];

/// Stands for a star that does not exist: beyond every place.
const NO_STAR: u8 = Place::NOWHERE.0;

pub(super) struct Geometry<B: Backend> {
    pub rules: Rules,
    pub team_size: usize,
    pub stars: u8,
    pub ring: Bytes<B>,
    pub last_hole: Bytes<B>,
    pub home_end: Bytes<B>,
    pub last_star: Bytes<B>,
    centre_progress: Bytes<B>,
    /// By pips: 1 if the roll enters.
    pub enters: Table,
    /// By seat.
    pub arm: Table,
    /// By seat: the hole of the board where its start is.
    pub origin: Table,
    /// By a star's number.
    pub star: Table,
    /// By a place's high nibble: the stars before that run of 16 places, and the two that may lie in it.
    stars_near: [Table; 3],
}

/// The first star that a marble has not passed.
#[derive(Clone, Copy)]
pub(super) struct NextStar<B: Backend> {
    pub number: Bytes<B>,
    pub place: Bytes<B>,
}

pub(super) fn table(entry: impl Fn(usize) -> u8) -> Table {
    std::array::from_fn(entry)
}

impl<B: Backend> Geometry<B> {
    pub fn new(cpu: B, game: &Game) -> Self {
        let (board, rules) = (game.board(), game.rules());
        let star = |number: usize| board.stars().get(number).map_or(NO_STAR, |star| star.0);
        let stars_before =
            |nibble: usize| board.stars().iter().filter(|star| star.index() < nibble * 16).count();
        let arm = table(|seat| game.arms().get(seat).map_or(0, |&arm| arm as u8));
        Self {
            rules: rules.clone(),
            team_size: game.team_size(),
            stars: board.stars().len() as u8,
            ring: Bytes::splat(cpu, board.ring),
            last_hole: Bytes::splat(cpu, board.last_hole),
            home_end: Bytes::splat(cpu, board.home_end),
            last_star: Bytes::splat(cpu, board.stars().last().map_or(NO_STAR, |star| star.0)),
            centre_progress: Bytes::splat(cpu, board.progress(Place::CENTRE)),
            enters: table(|pips| {
                Roll::new(pips as u8).is_some_and(|roll| rules.enters_on(roll)).into()
            }),
            arm,
            origin: arm.map(|arm| arm * board.arm_holes),
            star: table(star),
            stars_near: [
                table(|nibble| stars_before(nibble) as u8),
                table(|nibble| star(stars_before(nibble))),
                table(|nibble| star(stars_before(nibble) + 1)),
            ],
        }
    }

    #[inline(always)]
    pub fn next_star(&self, place: Bytes<B>) -> NextStar<B> {
        let (nibble, [before, first, second]) = (place.high_nibble(), &self.stars_near);
        let passed =
            place.above(nibble.lookup(first)).then(1) + place.above(nibble.lookup(second)).then(1);
        let number = nibble.lookup(before) + passed;
        NextStar { number, place: number.lookup(&self.star) }
    }

    /// See [`Board::progress`](crate::game::Board::progress).
    #[inline(always)]
    pub fn progress(&self, place: Bytes<B>) -> Bytes<B> {
        place
            .is(Place::CENTRE)
            .select(self.centre_progress, (place + ENTRY_PROGRESS).only(place.below(Place::BASE)))
    }

    /// Orders places as the ties of a weighted policy do.
    #[inline(always)]
    pub fn rank(&self, place: Bytes<B>) -> Bytes<B> {
        self.progress(place) + (!place.below(self.last_star)).then(1)
    }

    #[inline(always)]
    pub fn is_track(&self, place: Bytes<B>) -> Mask<B> {
        !place.above(self.last_hole)
    }

    /// A number from minus one ring up to one ring, as a hole of the ring.
    #[inline(always)]
    pub fn wrapped(&self, hole: Bytes<B>) -> Bytes<B> {
        hole.min(hole + self.ring)
    }
}
