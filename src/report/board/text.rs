//! The board in plain letters.

use std::collections::BTreeMap;

use super::geometry::{Plot, Point};
use crate::game::{Game, Position};

const KEY: &str = ". track  * star  + centre  s start  = home  o base\nA digit is a marble of that arm. Arm 0 is on the left; play runs clockwise.\n";

/// Cells of a terminal by row and column, each one letter wide.
pub(super) struct Grid<'a> {
    pub geometry: Plot<'a>,
    pub cells: BTreeMap<(i32, i32), String>,
}

impl<'a> Grid<'a> {
    /// The empty board. Empty arms show their track alone.
    pub fn new(game: &'a Game) -> Self {
        let mut grid = Self { geometry: Plot::new(game), cells: BTreeMap::new() };
        let geometry = Plot::new(game);
        for (place, point) in geometry.ring(0) {
            grid.put(point, if game.board().is_star(place) { '*' } else { '.' });
        }
        if geometry.has_centre() {
            grid.put(Point::CENTRE, '+');
        }
        for &arm in game.arms() {
            grid.put(geometry.track(arm, 0), 's');
            geometry.home(arm).for_each(|(_, point)| grid.put(point, '='));
            geometry.base(arm).into_iter().for_each(|point| grid.put(point, 'o'));
        }
        grid
    }

    pub fn cell(&self, point: Point) -> (i32, i32) {
        // Halves round away from the centre, whatever the last bit of a sine, to keep the symmetry.
        let rounded = |distance: f64| (distance * (1.0 + 1e-9)).round() as i32;
        (rounded(point.y / self.geometry.row_height), rounded(2.0 * point.x))
    }

    pub fn put(&mut self, point: Point, letter: impl ToString) {
        self.cells.insert(self.cell(point), letter.to_string());
    }

    /// They have no margin.
    pub fn lines(&self) -> String {
        let left = self.cells.keys().map(|&(_, column)| column).min().unwrap_or(0);
        let top = self.cells.keys().next().map_or(0, |&(row, _)| row);
        let mut text = String::new();
        let mut cursor = (top, left);
        for (&(row, column), letter) in &self.cells {
            if row > cursor.0 {
                text += &"\n".repeat((row - cursor.0) as usize);
                cursor.1 = left;
            }
            text += &(" ".repeat((column - cursor.1) as usize) + letter);
            cursor = (row, column + 1);
        }
        text + "\n"
    }
}

/// The position as lines of ASCII, and a key.
pub fn text(game: &Game, position: &Position) -> String {
    let mut grid = Grid::new(game);
    for (arm, point) in grid.geometry.marbles(position) {
        grid.put(point, arm);
    }
    grid.lines() + "\n" + KEY
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::report::board::geometry::tests::full_boards;

    #[test]
    fn every_hole_of_every_board_has_its_own_letter() {
        for game in full_boards() {
            let picture = text(&game, &game.start()).replace(KEY, "");
            let holes = usize::from(game.board().ring) + 1 + 8 * game.arms().len();
            assert_eq!(
                picture.matches(|letter: char| !letter.is_whitespace()).count(),
                holes,
                "{picture}"
            );
            assert!(picture.lines().all(|line| line.len() < 80));
        }
    }

    #[test]
    fn the_manual_shows_what_is_drawn() {
        let (game, position) =
            Game::at_position(&Rules::czech(), 1, "0:b.b.5.h4/3:b.b.40.c@3").unwrap();
        let picture = text(&game, &position);
        assert!(include_str!("../../../docs/rules.md").contains(&picture), "\n{picture}");
    }
}
