//! The board for a person who is to move: in colour, with the last moves and the choices marked.

use super::STYLES;
use super::text::Grid;
use crate::engine::Ply;
use crate::game::{Game, Kind, Move, Place, Position};

/// In an arm's colours, if the terminal has any.
pub(crate) fn painted(text: impl ToString, arm: usize, has_colour: bool) -> String {
    let text = text.to_string();
    if has_colour { format!("\x1b[{}m{text}\x1b[0m", STYLES[arm].ansi) } else { text }
}

fn moves_a_marble(mv: &Move) -> bool {
    !matches!(mv.kind(), Kind::Pass | Kind::Give)
}

/// A marble is its colour's letter. One that has moved `lately` is in brackets, and a small letter
/// is where an arm's last move began. Each of the first nine `choices` has its number where it ends.
pub(crate) fn for_player(
    game: &Game,
    position: &Position,
    lately: &[Ply],
    choices: &[Move],
    has_colour: bool,
) -> String {
    let mut grid = Grid::new(game);
    let moved = || {
        lately
            .iter()
            .filter_map(|ply| Some((ply.position.mover(), ply.chosen.filter(moves_a_marble)?)))
    };
    let latest_of = |&arm: &usize| moved().rfind(|&(mover, _)| mover == arm);
    for (arm, mv) in
        game.arms().iter().filter_map(latest_of).filter(|(_, mv)| mv.from() != Place::BASE)
    {
        grid.put(grid.geometry.place(arm, mv.from()), STYLES[arm].letter().to_ascii_lowercase());
    }
    for (arm, point) in grid.geometry.marbles(position) {
        grid.put(point, painted(STYLES[arm].letter(), arm, has_colour));
    }
    for (arm, mv) in moved().filter(|(arm, mv)| game.marbles(position, *arm).contains(&mv.to())) {
        let (row, column) = grid.cell(grid.geometry.place(arm, mv.to()));
        for (column, bracket) in [(column - 1, "("), (column + 1, ")")] {
            grid.cells.entry((row, column)).or_insert(bracket.to_owned());
        }
    }
    for (number, mv) in (1..=9).zip(choices).filter(|(_, mv)| moves_a_marble(mv)) {
        let shown = match mv.victim() {
            Some(victim) => painted(number, victim, has_colour),
            None if has_colour => format!("\x1b[1;4m{number}\x1b[0m"),
            None => number.to_string(),
        };
        grid.put(grid.geometry.place(position.mover(), mv.to()), shown);
    }
    grid.lines()
}
