//! The rules and tables that a network is made for, and the rows that they give it.
//!
//! Players are told apart by how many arms clockwise from the roller they sit. Each has a row for
//! each place, and a row for each kind of threat in each zone of the board.

use tiny_sort::stable::sort;

use super::threats::THREAT_BITS;
use crate::error::Result;
use crate::game::{Game, MAX_ARMS, MAX_COUNT, Place, Rules};

/// One for each arm that may move, and one for a position that waits for a give. They come first.
pub(super) const TURN_ROWS: usize = MAX_ARMS + 1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scope {
    pub rules: Rules,
    pub team_size: usize,
    /// The arms in use at each table.
    pub tables: Vec<Vec<usize>>,
}

impl Scope {
    pub fn of(game: &Game) -> Self {
        Self {
            rules: game.rules().clone(),
            team_size: game.team_size(),
            tables: vec![game.arms().to_vec()],
        }
    }

    /// With the table turned so that its arms come first in order. Self-play lacks a limit of rolls, so
    /// the rules have the default one.
    pub fn turned(game: &Game) -> Self {
        let rules = Rules { max_rolls: Rules::default().max_rolls, ..game.rules().clone() };
        let on_board = game.board().arms;
        let turned = (0..on_board).map(|turn| {
            let mut arms: Vec<_> = game.arms().iter().map(|arm| (arm + turn) % on_board).collect();
            sort(&mut arms);
            arms
        });
        Self { rules, team_size: game.team_size(), tables: Vec::from_iter(turned.min()) }
    }

    pub fn games(&self) -> Result<Vec<Game>> {
        self.tables.iter().map(|arms| Game::on_arms(&self.rules, arms, self.team_size)).collect()
    }

    /// The distances between players, in arms, that have rows. Ascending, from 0.
    pub fn distances(&self) -> Vec<usize> {
        let on_board = usize::from(self.rules.arms);
        let occurs = |distance: &usize| {
            self.tables
                .iter()
                .any(|arms| arms.iter().any(|arm| arms.contains(&((arm + distance) % on_board))))
        };
        (0..on_board).filter(occurs).collect()
    }

    /// The holes of one player's track.
    pub(super) fn holes(&self) -> usize {
        usize::from(self.rules.arms * self.rules.arm_holes - self.rules.gap)
    }

    /// The places of the track and home, the centre and base.
    pub(super) fn place_rows(&self) -> usize {
        self.holes() + usize::from(self.rules.marbles) + 2
    }

    /// The stars, the stretches around them, and the centre.
    fn zones(&self) -> usize {
        2 * usize::from(self.rules.arms) + 2
    }

    pub(super) fn rows_per_player(&self) -> usize {
        self.place_rows() + self.zones() * THREAT_BITS
    }

    /// The first row of the players at the distance with this number.
    pub(super) fn first_row(&self, slot: usize) -> usize {
        TURN_ROWS + slot * self.rows_per_player()
    }

    /// The row is counted from the player's first.
    pub(super) fn place_row(&self, place: Place) -> usize {
        match place {
            Place::BASE => self.place_rows() - 1,
            Place::CENTRE => self.place_rows() - 2,
            _ => place.index(),
        }
    }

    /// Returns the first row for the threats to a marble on this place, counted from the player's first row.
    pub(super) fn threat_row(&self, place: Place) -> usize {
        let rules = &self.rules;
        let stars = (0..rules.arms).map(|arm| rules.first_star + arm * rules.arm_holes);
        let on_track =
            stars.map(|star| usize::from(place.0 >= star) + usize::from(place.0 > star)).sum();
        let zone = if place == Place::CENTRE { self.zones() - 1 } else { on_track };
        self.place_rows() + zone * THREAT_BITS
    }

    /// They come in the order of their rows.
    pub(super) fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.place_rows() as u8 - 2).map(Place).chain([Place::CENTRE, Place::BASE])
    }

    /// The row that stands for the roller's own turn, at each count. Only rules that have a count get rows
    /// for it, which come last.
    pub(super) fn count_rows(&self) -> [usize; MAX_COUNT as usize + 1] {
        let first = self.first_row(self.distances().len());
        if self.rules.has_count() { [0, first, first + 1] } else { [0; _] }
    }

    pub fn rows(&self) -> usize {
        let for_counts = if self.rules.has_count() { MAX_COUNT.into() } else { 0 };
        self.first_row(self.distances().len()) + for_counts
    }

    /// The roller's side is the zero of the logits, so it needs no output.
    pub fn outputs(&self) -> usize {
        self.distances().len() - 1
    }
}
