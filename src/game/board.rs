//! The places of the board, in each player's own numbers.

use super::{Centre, Hop, MAX_ARMS, Rules};

/// Room for every [`Place`] in a table. A power of two, so that indexing needs no bounds check.
pub(crate) const PLACES: usize = 128;

/// A marble's progress on the start: more than any walk gains.
pub(crate) const ENTRY_PROGRESS: u8 = 7;

/// Where a marble stands, in its owner's numbers.
///
/// Places sort as track, home, centre, base. Home continues the numbers of the track, so a walk is
/// an addition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub(crate) u8);

impl Place {
    /// Hole 0, where marbles enter.
    pub const START: Self = Self(0);
    /// The hole in the middle of the board.
    pub const CENTRE: Self = Self(110);
    /// Off the board.
    pub const BASE: Self = Self(111);
    /// Matches no marble.
    pub(crate) const NOWHERE: Self = Self(127);

    /// A number below 128, for tables. On the track it is the hole's number.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % PLACES
    }

    #[inline]
    pub(crate) fn bit(self) -> u128 {
        /// A load is quicker than a shift across two registers.
        static BITS: [u128; PLACES] = {
            let mut bits = [1; PLACES];
            let mut index = 1;
            while index < PLACES {
                bits[index] = 1 << index;
                index = index + 1;
            }
            bits
        };
        BITS[self.index()]
    }
}

/// The shape of the board under one set of rules.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) arms: usize,
    pub(crate) arm_holes: u8,
    pub(crate) ring: u8,
    pub(crate) last_hole: Place,
    pub(crate) home_end: Place,
    has_centre: bool,
    stars: Vec<Place>,
    progress: [u8; PLACES],
    /// It is indexed by how many arms further clockwise the other player sits.
    seen_from: [[Place; PLACES]; MAX_ARMS],
}

impl Board {
    pub(super) fn new(rules: &Rules) -> Self {
        let ring = rules.arms * rules.arm_holes;
        let last_hole = ring - 1 - rules.gap;
        let has_centre = rules.centre != Centre::Off;
        let star_count = if has_centre || rules.hop != Hop::Off { rules.arms } else { 0 };
        let stars: Vec<_> =
            (0..star_count).map(|arm| Place(rules.first_star + arm * rules.arm_holes)).collect();

        let mut progress = [0; PLACES];
        for hole in 0..=last_hole + rules.marbles {
            progress[usize::from(hole)] = hole + ENTRY_PROGRESS;
        }
        progress[Place::CENTRE.index()] = stars.last().map_or(0, |star| progress[star.index()] - 1);

        let mut seen_from = [[Place::NOWHERE; PLACES]; MAX_ARMS];
        for (ahead, seen) in (0..rules.arms).zip(&mut seen_from) {
            for hole in 0..=last_hole {
                let theirs = (hole + ring - ahead * rules.arm_holes) % ring;
                if theirs <= last_hole {
                    seen[usize::from(hole)] = Place(theirs);
                }
            }
            seen[Place::CENTRE.index()] = Place::CENTRE;
        }

        Self {
            arms: rules.arms.into(),
            arm_holes: rules.arm_holes,
            ring,
            last_hole: Place(last_hole),
            home_end: Place(last_hole + rules.marbles),
            has_centre,
            stars,
            progress,
            seen_from,
        }
    }

    /// Every place that a marble can stand on, in sorted order.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let centre = self.has_centre.then_some(Place::CENTRE);
        (0..=self.home_end.0).map(Place).chain(centre).chain([Place::BASE])
    }

    /// The stars, first to last. A board with neither hops nor a centre has none.
    pub fn stars(&self) -> &[Place] {
        &self.stars
    }

    /// Whether the place is a star.
    pub fn is_star(&self, place: Place) -> bool {
        self.stars.contains(&place)
    }

    /// Whether the place is a hole of the shared ring.
    #[inline]
    pub fn is_track(&self, place: Place) -> bool {
        place <= self.last_hole
    }

    /// Whether the place is in the owner's home.
    #[inline]
    pub fn is_home(&self, place: Place) -> bool {
        self.last_hole < place && place <= self.home_end
    }

    /// How far a marble has come: 0 in base, the hole's number plus 7 on the track and in home, and
    /// in the centre one less than on the last star.
    #[inline]
    pub fn progress(&self, place: Place) -> u8 {
        self.progress[place.index()]
    }

    /// How many arms clockwise `other` sits from `arm`.
    #[inline]
    pub(crate) fn arms_ahead(&self, arm: usize, other: usize) -> usize {
        // Who moves is too random for a branch. Of the two, the wrong one is the larger.
        let ahead = other.wrapping_sub(arm);
        ahead.min(ahead.wrapping_add(self.arms))
    }

    /// The hole that `arm` calls `place`, in the numbers of `other`, if `other` can ever stand on it.
    #[inline]
    pub fn translate(&self, place: Place, arm: usize, other: usize) -> Option<Place> {
        Some(self.seen_by(place, arm, other)).filter(|&seen| seen != Place::NOWHERE)
    }

    /// [`Board::translate`] with no branch: [`Place::NOWHERE`] stands for `None`.
    #[inline]
    pub(crate) fn seen_by(&self, place: Place, arm: usize, other: usize) -> Place {
        self.seen_from[self.arms_ahead(arm, other)][place.index()]
    }
}
