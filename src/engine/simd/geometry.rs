//! The board and the table as constants and 16-entry tables, which a lane can look up.

use super::vector::{Bytes, Mask};
use crate::game::{
    CentreIn, CentreOut, Duty, ENTRY_PROGRESS, Game, Hop, MAX_ARMS, Place, Roll, Rules,
};
use crate::system::backend::Backend;

pub(super) type Lookup = [u8; 16];

/// Stands for a star that does not exist: beyond every place.
const NO_STAR: u8 = Place::NOWHERE.0;

pub(super) struct Geometry<B: Backend> {
    pub rules: Rules,
    pub must_hit_teammate: bool,
    /// Whether any rule may bar, force or excuse a move that is open, or keeps a count.
    pub has_rare_rules: bool,
    /// See [`Rules::heeds_victims`]. Here a teammate who must be captured counts too.
    pub heeds_victims: bool,
    /// See [`Rules::has_count`].
    pub has_count: bool,
    pub team_size: usize,
    pub stars: u8,
    pub last_marble: usize,
    pub ring: Bytes<B>,
    pub gap: Bytes<B>,
    /// It is indexed by slot of the turn order.
    pub side_bits: [Bytes<B>; MAX_ARMS],
    pub last_hole: Bytes<B>,
    pub home_end: Bytes<B>,
    pub last_star: Bytes<B>,
    centre_progress: Bytes<B>,
    /// It is indexed by pips, and is 1 if the roll enters.
    pub enters: Lookup,
    /// It is indexed by pips, and is 1 if the roll may earn another.
    pub again: Lookup,
    /// It is indexed by pips, and has the bits of the stars that the roll leads to from the centre.
    pub exits: Lookup,
    /// There is one for each seat.
    pub arm: Lookup,
    /// There is one for each seat.
    pub side: Lookup,
    /// For each seat, this has the hole of the board where its start is.
    pub origin: Lookup,
    /// It is indexed by a star's number.
    pub star: Lookup,
    /// It turns a hop's reach into the bits of the stars at which the rules let it leave.
    pub leaving_stars: Lookup,
    pub last_star_bit: Bytes<B>,
    /// The reach with which a hop would go past the end of home.
    pub overshoot: Bytes<B>,
    /// A run has 2 to the power of this many places, so few that it holds one star at most.
    run_bits: B::Register,
    /// For each run, this has the number of the first star from there on.
    first_star_of_run: Lookup,
    /// The same star's place.
    star_of_run: Lookup,
}

/// What a lane knows about the stars around a place.
#[derive(Clone, Copy)]
pub(super) struct Stars<B: Backend> {
    pub is_on: Mask<B>,
    /// The number of the star that it is on. Arbitrary if there is none.
    pub number: Bytes<B>,
    /// The number of the first star that it has not passed.
    pub next: Bytes<B>,
}

/// Where a place lies for a hop that ends there.
#[derive(Clone, Copy)]
pub(super) struct Stretch<B: Backend> {
    /// That of the star at which the hop leaves, or none before the first star.
    pub bit: Bytes<B>,
    /// That star's number plus the holes walked from it.
    pub reach: Bytes<B>,
    pub is_on_star: Mask<B>,
}

/// It turns a star's number into its bit among a marble's moves.
pub(super) const STAR_BIT: Lookup = [2, 4, 8, 16, 32, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

pub(super) fn table(entry: impl Fn(usize) -> u8) -> Lookup {
    std::array::from_fn(entry)
}

impl<B: Backend> Geometry<B> {
    pub fn new(cpu: B, game: &Game) -> Self {
        let board = game.board();
        let rules = game.rules();
        let star = |number: usize| board.stars().get(number).map_or(NO_STAR, |star| star.0);
        // The sixteen runs of four cover the track of such short arms, and base falls beyond its stars.
        let run_bits = if board.arm_holes < 8 { 2 } else { 3 };
        let by_pips = |faces: [bool; 6]| {
            table(|pips| Roll::new(pips as u8).is_some_and(|roll| faces[roll.index()]).into())
        };
        let stars_before =
            |run: usize| board.stars().iter().filter(|star| star.index() < run << run_bits).count();
        let arm = table(|seat| game.arms().get(seat).map_or(0, |&arm| arm as u8));
        let last = board.stars().len().saturating_sub(1);
        let leaving_stars = table(|reach| match rules.hop {
            Hop::LastStar => STAR_BIT[reach.min(last)],
            Hop::AnyStar => STAR_BIT[..=reach.min(last)].iter().sum(),
            Hop::Off => 0,
        });
        let overshoot = last as u8 + (board.home_end.0 + 1).saturating_sub(star(last));
        let exits: u8 = match rules.centre_out {
            CentreOut::AnyStar => STAR_BIT[..=last].iter().sum(),
            CentreOut::LastStar => STAR_BIT[last],
        };
        let must_hit_teammate = game.team_size() > 1 && rules.teammate_capture == Duty::Compulsory;
        let heeds_victims = rules.heeds_victims() || must_hit_teammate;
        Self {
            leaving_stars,
            last_star_bit: Bytes::splat(cpu, STAR_BIT[last]),
            overshoot: Bytes::splat(cpu, overshoot),
            rules: rules.clone(),
            must_hit_teammate,
            has_rare_rules: heeds_victims || rules.entry_first || rules.has_count(),
            heeds_victims,
            has_count: rules.has_count(),
            run_bits: cpu.splat32(run_bits),
            team_size: game.team_size(),
            last_marble: usize::from(rules.marbles) - 1,
            stars: board.stars().len() as u8,
            ring: Bytes::splat(cpu, board.ring),
            gap: Bytes::splat(cpu, rules.gap),
            side_bits: std::array::from_fn(|slot| Bytes::splat(cpu, side_bit(slot, game.sides()))),
            last_hole: Bytes::splat(cpu, board.last_hole),
            home_end: Bytes::splat(cpu, board.home_end),
            last_star: Bytes::splat(cpu, board.stars().last().map_or(NO_STAR, |star| star.0)),
            centre_progress: Bytes::splat(cpu, board.progress(Place::CENTRE)),
            enters: by_pips(rules.enter_on),
            again: by_pips(rules.again_on),
            exits: by_pips(rules.centre_out_on).map(|leads_out| leads_out * exits),
            arm,
            side: arm.map(|arm| game.side_of(arm.into()) as u8),
            origin: arm.map(|arm| arm * board.arm_holes),
            star: table(star),
            first_star_of_run: table(|run| stars_before(run) as u8),
            star_of_run: table(|run| star(stars_before(run))),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn stars_at(&self, place: Bytes<B>) -> Stars<B> {
        let run = place.nibble_from(self.run_bits);
        let number = run.lookup(&self.first_star_of_run);
        let star = run.lookup(&self.star_of_run);
        Stars { is_on: place.is(star), number, next: number + place.above(star).then(1) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn leads_into_centre(&self, place: Bytes<B>) -> Mask<B> {
        match self.rules.centre_in {
            CentreIn::AnyStar => self.stars_at(place).is_on,
            CentreIn::FirstStar => place.is(self.star[0]),
        }
    }

    /// Whether the roll is one that may earn another.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_again(&self, roll: Bytes<B>) -> Mask<B> {
        roll.lookup(&self.again).is(1)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn stretch(&self, place: Bytes<B>) -> Stretch<B> {
        let run = place.nibble_from(self.run_bits);
        let is_before = place.below(run.lookup(&self.star_of_run));
        let number = (run.lookup(&self.first_star_of_run) - is_before.then(1)).low_nibble();
        let walked = place - number.lookup(&self.star);
        Stretch { bit: number.lookup(&STAR_BIT), reach: number + walked, is_on_star: walked.is(0) }
    }

    /// See [`Board::progress`](crate::game::Board::progress).
    #[cfg_attr(optimised, inline(always))]
    pub fn progress(&self, place: Bytes<B>) -> Bytes<B> {
        place
            .is(Place::CENTRE)
            .select(self.centre_progress, (place + ENTRY_PROGRESS).only(place.below(Place::BASE)))
    }

    /// Orders places as the ties of a weighted policy do.
    #[cfg_attr(optimised, inline(always))]
    pub fn rank(&self, place: Bytes<B>) -> Bytes<B> {
        self.progress(place) + (!place.below(self.last_star)).then(1)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn is_track(&self, place: Bytes<B>) -> Mask<B> {
        !place.above(self.last_hole)
    }

    /// A number from minus one ring up to one ring, as a hole of the ring.
    #[cfg_attr(optimised, inline(always))]
    pub fn wrapped(&self, hole: Bytes<B>) -> Bytes<B> {
        hole.min(hole + self.ring)
    }
}

/// A victim of the mover's own side is marked by the sign bit, so that one comparison tells a teammate
/// and one an opponent.
pub(super) const TEAMMATE: u8 = 1 << 7;

/// Returns the mark of the player in this slot.
fn side_bit(slot: usize, sides: usize) -> u8 {
    if slot.is_multiple_of(sides) { TEAMMATE } else { 0 }
}
