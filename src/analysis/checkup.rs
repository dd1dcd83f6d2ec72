//! Tries a bot on hard cases: its answers must be legal, and must repeat.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::hard_cases::{Case, hard_cases};
use crate::cpu::Kernel;
use crate::error::{Error, Result, bad_input};
use crate::game::{Game, MAX_ARMS, Move, Rules};
use crate::play::{Bench, Contest, Entrant};
use crate::strategy::Spec;

/// Every number of players and every team size, two players who do not begin at arm 0, and two who
/// may pass by choice.
pub(crate) fn every_table(rules: &Rules) -> Vec<Game> {
    let sizes = (1..=3).flat_map(|team_size| (2..=MAX_ARMS).map(move |all| (all, team_size)));
    let mut tables: Vec<_> =
        sizes.map(|(all, team_size)| Game::new(rules, all, team_size)).collect();
    tables.push(Game::on_arms(rules, &[1, 2], 1));
    if !rules.may_decline {
        tables.push(Game::new(&Rules { may_decline: true, ..rules.clone() }, 2, 1));
    }
    // The rest are no tables on this board.
    tables.into_iter().flatten().collect()
}

/// Returns how many decisions were tried, or the first thing that is wrong as the error.
pub(crate) fn check(
    spec: &Spec,
    game: Game,
    seed: u64,
    kernel: Kernel,
    cancelled: &AtomicBool,
) -> Result<usize> {
    let (cases, game) = (hard_cases(&game, seed, cancelled)?, Arc::new(game));
    // No game is played, so one player is enough.
    let entrant = Entrant { label: spec.label.clone(), members: vec![spec.player(&game, kernel)?] };
    let contest = Contest { start: game.start(), game, seed, entrants: vec![entrant] };

    let first = answers(&contest, cases.iter(), cancelled)?;
    // Backwards and then forwards, as one order alone can match a bot's habit by accident.
    let order = || (0..cases.len()).rev().chain(0..cases.len());
    let again = answers(&contest, order().map(|index| &cases[index]), cancelled)?;
    for (index, second) in order().zip(again) {
        let (case, first) = (&cases[index], first[index]);
        if first != second {
            return Err(bad_input!(
                "its answers do not repeat: in {}, it chose `{}`, and `{}` when it was started again \
                 and asked once more. Keep no memory of earlier decisions, and draw random \
                 numbers only from each decision's seed",
                case.decision(&contest.game, cancelled).text(),
                contest.game.move_text(first),
                contest.game.move_text(second)
            ));
        }
    }
    Ok(cases.len())
}

/// From a strategy that is built for the purpose.
fn answers<'a>(
    contest: &Contest,
    cases: impl Iterator<Item = &'a Case>,
    cancelled: &AtomicBool,
) -> Result<Vec<Move>> {
    let mut bench = Bench::new(contest, cancelled)?;
    let answer = |case: &Case| {
        let decision = case.decision(&contest.game, cancelled);
        let reason = match bench.ask(0, &decision) {
            Ok(Some(chosen)) => return Ok(chosen),
            Ok(None) => bench.forfeits.pop().map(|forfeit| forfeit.reason).unwrap_or_default(),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => format!("in {}, {error}", decision.text()),
        };
        Err(bad_input!("it fails at {}: {reason}", case.kind))
    };
    cases.map(answer).collect()
}
