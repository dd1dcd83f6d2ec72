//! The board in plain letters.

use std::collections::BTreeMap;

use super::geometry::{Plot, Point};
use crate::game::{Game, Position};

const KEY: &str = ". track  * star  + centre  s start  = home  o base\nA digit is a marble of that arm. Arm 0 is on the left; play runs clockwise.\n";

/// The position as lines of ASCII, and a key. Empty arms show their track alone.
pub fn text(game: &Game, position: &Position) -> String {
    let geometry = Plot::new(game);
    let mut letters = BTreeMap::new();
    let mut put = |point: Point, letter: char| {
        // Halves round away from the centre, whatever the last bit of a sine, to keep the symmetry.
        let cell = |distance: f64| (distance * (1.0 + 1e-9)).round() as i32;
        letters.insert((cell(point.y / geometry.row_height), cell(2.0 * point.x)), letter);
    };
    for (place, point) in geometry.ring(0) {
        put(point, if game.board().is_star(place) { '*' } else { '.' });
    }
    if geometry.has_centre() {
        put(Point::CENTRE, '+');
    }
    for &arm in game.arms() {
        put(geometry.track(arm, 0), 's');
        geometry.home(arm).for_each(|(_, point)| put(point, '='));
        geometry.base(arm).into_iter().for_each(|point| put(point, 'o'));
    }
    for (arm, point) in geometry.marbles(position) {
        put(point, char::from(b'0' + arm as u8));
    }
    lines(&letters) + "\n" + KEY
}

/// Letters by row and column, as text with no margin.
fn lines(letters: &BTreeMap<(i32, i32), char>) -> String {
    let left = letters.keys().map(|&(_, column)| column).min().unwrap_or(0);
    let top = letters.keys().next().map_or(0, |&(row, _)| row);
    let (mut text, mut cursor) = (String::new(), (top, left));
    for (&(row, column), &letter) in letters {
        if row > cursor.0 {
            text += &"\n".repeat((row - cursor.0) as usize);
            cursor.1 = left;
        }
        text += &" ".repeat((column - cursor.1) as usize);
        text.push(letter);
        cursor = (row, column + 1);
    }
    text + "\n"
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
