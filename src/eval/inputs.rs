//! What a network sees: a position as a short list of row numbers.

use super::scope::Scope;
use super::threats::{ByByte, Finder, Found, THREAT_BITS, Threats, absent_place};
use crate::game::{Game, MAX_ARMS, MAX_MARBLES, Place, Position, Stage};

/// The most rows that a position switches on.
pub(super) const MAX_ACTIVE: usize = 1 + MAX_ARMS * MAX_MARBLES * (1 + THREAT_BITS);

/// Turns the positions of one game into the rows of one [`Scope`].
pub(crate) struct Inputs {
    pub game: Game,
    pub(super) threats: Threats,
    place_row: ByByte<u32>,
    threat_row: ByByte<u32>,
    /// It is indexed by the roller's arm.
    views: [View; MAX_ARMS],
}

/// The table as one roller sees it.
#[derive(Clone, Copy, Default)]
struct View {
    /// For each seat, this has the player's first row.
    first_rows: [u32; MAX_ARMS],
    /// Each other side and its output.
    outputs: [(u8, u8); MAX_ARMS - 1],
}

impl Inputs {
    /// The game must have the scope's track, no more marbles, and only its distances.
    pub fn new(scope: &Scope, game: &Game) -> Self {
        let board = game.board();
        let distances = scope.distances();
        let mut views = [View::default(); MAX_ARMS];
        for &roller in game.arms() {
            let slot = |arm| distances.partition_point(|&it| it < board.arms_ahead(roller, arm));
            let View { first_rows, outputs } = &mut views[roller];
            for (first, &arm) in first_rows.iter_mut().zip(game.arms()) {
                *first = scope.first_row(slot(arm)) as u32;
            }
            for (output, &arm) in outputs.iter_mut().zip(&game.others(roller)[..game.sides() - 1]) {
                *output = (game.side_of(arm) as u8, slot(arm) as u8 - 1);
            }
        }

        let mut place_row = [0; _];
        let mut threat_row = [0; _];
        for place in board.places() {
            place_row[place.index()] = scope.place_row(place) as u32;
            threat_row[place.index()] = scope.threat_row(place) as u32;
        }
        // A game with fewer marbles is the same as one whose other marbles fill the end of home.
        for marble in game.rules().marbles.into()..MAX_MARBLES {
            let is_in_scope = marble < scope.rules.marbles.into();
            let parked = Place(board.last_hole.0 + 1 + marble as u8);
            place_row[absent_place(marble).index()] =
                scope.place_row(if is_in_scope { parked } else { Place::BASE }) as u32;
        }

        Self { game: game.clone(), threats: Threats::new(game), place_row, threat_row, views }
    }

    #[cfg_attr(optimised, inline(always))]
    fn turn_row(&self, position: &Position) -> usize {
        match position.stage {
            Stage::Give => MAX_ARMS,
            _ => self.game.board().arms_ahead(position.roller(), position.mover()),
        }
    }

    /// Shows `visit` the rows that a position switches on. Sums that saturate depend on their order, so it must stay.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn each_row<const SIDES: usize, const HAS_TEAMS: bool>(
        &self,
        finder: &Finder<SIDES, HAS_TEAMS>,
        position: &Position,
        found: &Found,
        mut visit: impl FnMut(usize),
    ) {
        visit(if HAS_TEAMS { self.turn_row(position) } else { 0 });
        let view = &self.views[position.roller()];
        finder.each_seat(
            #[cfg_attr(optimised, inline(always))]
            |seat, _| {
                let first = view.first_rows[seat];
                let places = finder.places(position, seat);
                let mut threats = found[seat];
                for place in places {
                    visit((first + self.place_row[usize::from(place.0)]) as usize);
                }
                while threats != 0 {
                    let bit = threats.trailing_zeros() as usize;
                    visit(
                        (first + self.threat_row[usize::from(places[bit / THREAT_BITS].0)])
                            as usize
                            + bit % THREAT_BITS,
                    );
                    threats &= threats - 1;
                }
            },
        );
    }

    /// Each side but the roller's, with the output that gives its logit.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn outputs(&self, position: &Position, sides: usize) -> &[(u8, u8)] {
        &self.views[position.roller()].outputs[..sides - 1]
    }
}
