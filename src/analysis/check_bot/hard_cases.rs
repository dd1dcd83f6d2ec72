//! Decisions of the kinds that bots get wrong, found in random games under any rules.

use std::sync::atomic::AtomicBool;

use crate::engine::{Deal, GameState};
use crate::error::Result;
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, Kind};
use crate::strategy::{Decision, SavedDecision};

/// Enough to meet a choice between two forced captures, which is the rarest kind.
const ROLLS_TO_SEARCH: u32 = 200_000;
const LONGEST_GAME: u32 = 5000;
const CASES_OF_A_KIND: usize = 4;

type Test = fn(&Decision) -> bool;

/// A decision is of the first kind that it fits, so the rare ones come first.
const KINDS: [(&str, Test); 12] = [
    ("a give", |it| it.roll().is_none()),
    ("a forced capture", |it| it.moves().iter().all(|mv| mv.victim().is_some())),
    ("a roll for a teammate", |it| it.position().mover() != it.position().roller()),
    ("a count of sixes or tries", |it| it.position().count() > 0),
    ("a pass", |it| offers(it, Kind::Pass)),
    ("a way out of the centre", |it| offers(it, Kind::OutOfCentre)),
    ("a way into the centre", |it| offers(it, Kind::IntoCentre)),
    ("a capture", |it| it.moves().iter().any(|mv| mv.victim().is_some())),
    ("a hop", |it| offers(it, Kind::Hop)),
    ("a move in home", |it| it.moves().iter().any(|mv| it.game().board().is_home(mv.to()))),
    ("an entry", |it| offers(it, Kind::Enter)),
    ("a plain walk", |_| true),
];

fn offers(decision: &Decision, kind: Kind) -> bool {
    decision.moves().iter().any(|mv| mv.kind() == kind)
}

/// What is hard about it, and the decision.
pub(super) type Case = (&'static str, SavedDecision);

/// A few cases of each kind that the game has.
pub(super) fn hard_cases(game: &Game, seed: u64, cancelled: &AtomicBool) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let mut found = [0; KINDS.len()];
    let mut number = 0;
    let mut rolls = 0;
    while rolls < ROLLS_TO_SEARCH {
        // One of a kind from each game, as those of one game are much alike.
        let mut is_met = [false; KINDS.len()];
        let choose = |decision: &Decision| {
            if let Some(index) = KINDS.iter().position(|(_, fits)| fits(decision))
                && found[index] < CASES_OF_A_KIND
                && !std::mem::replace(&mut is_met[index], true)
            {
                cases.push((KINDS[index].0, decision.saved()));
                found[index] += 1;
            }
            Ok(Ok(decision.any_move()))
        };
        let [dice, bots] =
            [Purpose::Dice, Purpose::Bots].map(|it| Key::new(seed, it).child(number));
        let mut round = GameState::new(Deal { dice, bots, ..Deal::default() }, game.start());
        rolls += round.play(game, LONGEST_GAME, cancelled, choose, |_| {})?.rolls;
        number += 1;
    }
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::check_bot::every_table;
    use crate::game::Rules;

    #[test]
    fn the_tables_hold_every_kind() {
        let never = AtomicBool::new(false);
        let mut tables = every_table(&Rules::czech());
        tables.push(Game::new(&"czech:third_six=void".parse().unwrap(), 2, 1).unwrap());
        let cases: Vec<_> =
            tables.iter().flat_map(|game| hard_cases(game, 1, &never).unwrap()).collect();
        for (kind, _) in KINDS {
            assert!(cases.iter().filter(|case| case.0 == kind).count() >= 4, "{kind}");
        }
    }
}
