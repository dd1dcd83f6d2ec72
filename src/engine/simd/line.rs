//! The moves that a lane has made, from which its game's plies can be shown.

use super::questions::Question;
use crate::engine::{Contest, Ply, Watcher};
use crate::game::{Game, Move, Position, Roll, Stage};

/// What was done with one roll.
#[derive(Clone, Copy)]
pub(super) struct Played {
    /// It lacks its victim, and whether the roller rolls again.
    pub mv: Move,
    pub mover: u8,
    pub roll: Roll,
    /// How many moves were legal.
    pub choices: u8,
}

/// Shows a game whose `line` has an entry for each roll. It ends with a win, or with the question that
/// was `forfeited`. No strategy is asked again.
pub(super) fn show(
    contest: &Contest,
    line: &[Played],
    forfeited: Option<&Question>,
    watcher: &mut dyn Watcher,
) {
    let game = &*contest.game;
    let mut position = contest.start;
    for &Played { mv, mover, roll, choices } in line {
        if position.stage() == Stage::Give {
            show_give(game, &mut position, mover.into(), watcher);
        }
        let mv = game.completed(&position, roll, mv, choices == 1);
        watcher.see(Ply { position, roll: Some(roll), choices: choices.into(), chosen: Some(mv) });
        game.play(&mut position, mv);
    }
    if let Some(question) = forfeited {
        if position != question.position {
            show_give(game, &mut position, question.position.mover(), watcher);
        }
        watcher.see(Ply {
            position,
            roll: question.roll,
            choices: question.moves.len(),
            chosen: None,
        });
    }
}

fn show_give(game: &Game, position: &mut Position, teammate: usize, watcher: &mut dyn Watcher) {
    let give = Move::give(teammate);
    let choices = game.gives(position).len();
    watcher.see(Ply { position: *position, roll: None, choices, chosen: Some(give) });
    game.play(position, give);
}
