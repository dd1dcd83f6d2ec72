//! Whether weights can judge a game, and how near to it they were learned.

use super::scope::Scope;
use crate::error::{Result, bad_input};
use crate::game::{Centre, Game, Hop, Rules};

pub(crate) fn have_same_track(one: &Rules, other: &Rules) -> bool {
    let track = |rules: &Rules| (rules.arms, rules.arm_holes, rules.first_star, rules.gap);
    track(one) == track(other)
}

pub(crate) fn check_fit(scope: &Scope, game: &Game) -> Result<()> {
    let rules = game.rules();
    let misfit = if !have_same_track(&scope.rules, rules) || scope.rules.marbles < rules.marbles {
        format!("on the board of `{}`, not of `{rules}`", scope.rules)
    } else if scope.team_size != game.team_size() {
        format!("with a team size of {}, not {}", scope.team_size, game.team_size())
    } else if !Scope::of(game).distances().iter().all(|it| scope.distances().contains(it)) {
        let tables: Vec<_> = scope.tables.iter().map(|arms| format!("{arms:?}")).collect();
        format!("on arms {}, not {:?}", tables.join(" and "), game.arms())
    } else {
        return Ok(());
    };
    Err(bad_input!("the weights were learned {misfit}: use `auto`"))
}

/// Whether the weights were learned under rules that play alike, and at this table.
pub(crate) fn is_learned_for(scope: &Scope, game: &Game) -> bool {
    scope.team_size == game.team_size() && difference(scope, game).is_none()
}

/// Weights that steer for the stars are worse than none where there are no hops.
pub(crate) fn differs_in_hops(scope: &Scope, game: &Game) -> bool {
    (scope.rules.hop == Hop::Off) != (game.rules().hop == Hop::Off)
}

/// No other switch of a preset changes as much what a position is worth.
pub(crate) fn differs_in_centre(scope: &Scope, game: &Game) -> bool {
    (scope.rules.centre == Centre::Exact) != (game.rules().centre == Centre::Exact)
}

/// How unlike the game the weights' training was: by its teams, its switches, and then its table.
pub(crate) fn distance(scope: &Scope, game: &Game) -> impl Ord + Copy + use<> {
    let has_as_many = scope.tables.iter().any(|arms| arms.len() == game.arms().len());
    let has_table = has_table(scope, game);
    let tables = scope.tables.len() as isize;
    // Weights for few tables know theirs best, and those for many do best at others.
    let breadth = if has_table { tables } else { -tables };
    (
        scope.team_size != game.team_size(),
        !has_as_many,
        scope.rules.switches_unlike(game.rules()),
        !has_table,
        breadth,
    )
}

/// How the weights' training differs from the game, if it does.
pub(crate) fn difference(scope: &Scope, game: &Game) -> Option<String> {
    let team_size = game.team_size();
    if scope.rules.in_effect(team_size) != game.rules().in_effect(team_size) {
        Some(format!("under `{}`, not `{}`", scope.rules, game.rules()))
    } else if !has_table(scope, game) {
        Some(format!("on other arms than {:?}", game.arms()))
    } else {
        None
    }
}

/// Whether it has the game's table or, on a board with other arms, the usual table for as many players.
pub(crate) fn has_like_table(scope: &Scope, game: &Game) -> bool {
    if scope.rules.arms == game.rules().arms {
        return has_table(scope, game);
    }
    let usual = Game::new(&scope.rules, game.arms().len(), game.team_size());
    usual.is_ok_and(|usual| has_table(scope, &usual))
}

/// Whether it has the game's table, up to turning the board.
fn has_table(scope: &Scope, game: &Game) -> bool {
    let on_board = game.board().arms;
    let is_turned = |arms: &Vec<usize>, turn: usize| {
        arms.len() == game.arms().len()
            && arms.iter().all(|arm| game.arms().contains(&((arm + turn) % on_board)))
    };
    scope.tables.iter().any(|arms| (0..on_board).any(|turn| is_turned(arms, turn)))
}
