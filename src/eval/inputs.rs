//! What a network sees: a position as a short list of row numbers.

use super::active::{ActiveRows, MarbleRows};
use super::scope::Scope;
use super::threats::{ByByte, Dangers, Finder, Threats, absent_place};
use crate::game::{Game, MAX_ARMS, MAX_MARBLES, Place, Position, Stage};

/// Turns the positions of one game into the rows of one [`Scope`].
pub(crate) struct Inputs {
    pub game: Game,
    pub(super) threats: Threats,
    /// It is indexed by a player's slot, and then by place. Eight slots need no bounds check.
    marble_rows: Box<[ByByte<MarbleRows>; 8]>,
    /// It is indexed by the roller's arm.
    views: [View; MAX_ARMS],
    /// See [`Scope::count_rows`]. Four entries need no bounds check.
    count_rows: [u16; 4],
}

/// The table as one roller sees it.
#[derive(Clone, Copy, Default)]
struct View {
    /// For each seat, this has the number of its distance from the roller.
    slots: [u8; MAX_ARMS],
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
            let View { slots, outputs } = &mut views[roller];
            for (own, &arm) in slots.iter_mut().zip(game.arms()) {
                *own = slot(arm) as u8;
            }
            for (output, &arm) in outputs.iter_mut().zip(&game.others(roller)[..game.sides() - 1]) {
                *output = (game.side_of(arm) as u8, slot(arm) as u8 - 1);
            }
        }

        let mut place_row: ByByte<usize> = [0; _];
        let mut threat_row: ByByte<usize> = [0; _];
        for place in board.places() {
            place_row[place.index()] = scope.place_row(place);
            threat_row[place.index()] = scope.threat_row(place);
        }
        // A game with fewer marbles is the same as one whose other marbles fill the end of home.
        for marble in game.rules().marbles.into()..MAX_MARBLES {
            let is_in_scope = marble < scope.rules.marbles.into();
            let parked = Place(board.last_hole.0 + 1 + marble as u8);
            place_row[absent_place(marble).index()] =
                scope.place_row(if is_in_scope { parked } else { Place::BASE });
        }

        let mut marble_rows = Box::new([[MarbleRows::default(); _]; _]);
        for (slot, by_place) in marble_rows.iter_mut().enumerate() {
            let first = scope.first_row(slot);
            for (place, rows) in by_place.iter_mut().enumerate() {
                rows.place = (first + place_row[place]) as u16;
                rows.first_threat = (first + threat_row[place]) as u16;
            }
        }
        let [none, one, two] = scope.count_rows().map(|row| row as u16);
        let count_rows = [none, one, two, none];
        Self { game: game.clone(), threats: Threats::new(game), marble_rows, views, count_rows }
    }

    #[cfg_attr(optimised, inline(always))]
    fn turn_row(&self, position: &Position) -> usize {
        match position.stage {
            Stage::Give => MAX_ARMS,
            _ => self.game.board().arms_ahead(position.roller(), position.mover()),
        }
    }

    /// Finds the rows of a position whose dangers are [filled](Finder::fill).
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn find_rows<const SIDES: usize, const ALLOWS_TEAMS: bool>(
        &self,
        finder: &Finder<SIDES, ALLOWS_TEAMS>,
        position: &Position,
        dangers: &Dangers<SIDES>,
        active: &mut ActiveRows,
    ) {
        let slots = self.views[position.roller()].slots;
        let marble_rows = &*self.marble_rows;
        if Finder::<SIDES, ALLOWS_TEAMS>::READS_TURN {
            let count = usize::from(position.count()) % self.count_rows.len();
            // Only a roller who moves their own marbles has a count, so one of the two is 0.
            active.turn = self.count_rows[count] + self.turn_row(position) as u16;
        }
        finder.each_seat(
            #[cfg_attr(optimised, inline(always))]
            |seat, side| {
                let places = *finder.places(position, seat);
                let by_place = &marble_rows[usize::from(slots[seat]) % marble_rows.len()];
                let mut marbles = [MarbleRows::default(); MAX_MARBLES];
                for (rows, place) in marbles.iter_mut().zip(places) {
                    *rows = by_place[usize::from(place.0)];
                }
                let threats = u32::from_le_bytes(finder.read(places, (seat, side), dangers));
                active.threats[seat] = threats;
                active.marbles[seat] = marbles;
            },
        );
    }

    /// Each side but the roller's, with the output that gives its logit.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn outputs(&self, position: &Position, sides: usize) -> &[(u8, u8)] {
        &self.views[position.roller()].outputs[..sides - 1]
    }
}
