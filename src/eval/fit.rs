//! Whether weights can judge a game, and whether they were learned for it.

use super::inputs::Scope;
use crate::error::{Result, bad_input};
use crate::game::{Game, Rules};

pub(crate) fn check_fit(scope: &Scope, game: &Game) -> Result<()> {
    let rules = game.rules();
    let track = |rules: &Rules| (rules.arms, rules.arm_holes, rules.first_star, rules.gap);
    let table = Scope { tables: vec![game.arms().to_vec()], ..scope.clone() };
    let misfit = if track(&scope.rules) != track(rules) || scope.rules.marbles < rules.marbles {
        format!("on the board of `{}`, not of `{rules}`", scope.rules)
    } else if scope.team_size != game.team_size() {
        format!("with a team size of {}, not {}", scope.team_size, game.team_size())
    } else if !table.distances().iter().all(|distance| scope.distances().contains(distance)) {
        format!("on arms {:?}, not {:?}", scope.tables, game.arms())
    } else {
        return Ok(());
    };
    Err(bad_input!("the weights were learned {misfit}: use `auto`, or `sim train`"))
}

/// How the weights' training differs from the game, if it does.
pub(crate) fn difference(scope: &Scope, game: &Game) -> Option<String> {
    let rules = game.rules();
    let is_turned = |arms: &Vec<usize>, turn: usize| {
        arms.len() == game.arms().len()
            && arms.iter().all(|arm| game.arms().contains(&((arm + turn) % game.board().arms)))
    };
    if *rules != (Rules { preset: rules.preset, max_rolls: rules.max_rolls, ..scope.rules.clone() })
    {
        Some(format!("under `{}`, not `{rules}`", scope.rules))
    } else if !scope
        .tables
        .iter()
        .any(|arms| (0..game.board().arms).any(|turn| is_turned(arms, turn)))
    {
        Some(format!("on other arms than {:?}", game.arms()))
    } else {
        None
    }
}
