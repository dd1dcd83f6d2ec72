//! The rows that one position switches on.

use super::threats::{Finder, THREAT_BITS};
use crate::game::{MAX_ARMS, MAX_MARBLES};

/// The most that there can be.
pub(super) const MAX_ACTIVE: usize = 1 + MAX_ARMS * MAX_MARBLES * (1 + THREAT_BITS);

#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub(super) struct MarbleRows {
    pub place: u16,
    /// The rows for the other threats to the marble follow this one.
    pub first_threat: u16,
}

/// Its lists are by seat.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct ActiveRows {
    /// Each has a byte for each marble with the threat to it, the first lowest.
    pub threats: [u32; MAX_ARMS],
    pub turn: u16,
    pub marbles: [[MarbleRows; MAX_MARBLES]; MAX_ARMS],
}

impl ActiveRows {
    /// Shows `visit` each row. Sums that saturate depend on their order, so it must stay.
    #[cfg_attr(optimised, inline(always))]
    pub fn each<const SIDES: usize, const ALLOWS_TEAMS: bool>(
        &self,
        finder: &Finder<SIDES, ALLOWS_TEAMS>,
        mut visit: impl FnMut(usize),
    ) {
        visit(if Finder::<SIDES, ALLOWS_TEAMS>::READS_TURN { self.turn.into() } else { 0 });
        finder.each_seat(
            #[cfg_attr(optimised, inline(always))]
            |seat, _| {
                let marbles = &self.marbles[seat];
                let mut threats = self.threats[seat];
                for marble in marbles {
                    visit(marble.place.into());
                }
                while threats != 0 {
                    let bit = threats.trailing_zeros() as usize;
                    let first = usize::from(marbles[bit / THREAT_BITS].first_threat);
                    visit(first + bit % THREAT_BITS);
                    threats &= threats - 1;
                }
            },
        );
    }
}
