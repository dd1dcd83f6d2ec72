//! Tries a bot on hard cases: its answers must be legal, and must repeat.

mod hard_cases;

use std::sync::Arc;

use crate::engine::{Contest, Referee};
use crate::error::{Error, Result, bad_input};
use crate::game::{Game, MAX_ARMS, Move, Rules};
use crate::lab::{Conditions, Options};
use crate::strategy::{Spec, syntax};
use crate::system::{Phase, Work};
use hard_cases::{Case, hard_cases};

/// A broken bot fails everywhere alike, and one that hangs takes long to.
const MAX_FAILED_TABLES: usize = 3;

/// Every number of players and every team size, two players who do not begin at arm 0, and two who
/// may pass by choice.
fn every_table(rules: &Rules) -> Vec<Game> {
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

/// Tries a bot on hard positions. Its answers must be legal, and must repeat.
///
/// ```
/// use aggravation::analysis::CheckBot;
/// use aggravation::lab::Options;
///
/// let mut check = CheckBot::new("greedy");
/// check.conditions.players = Some(2);
/// assert!(check.check(&Options::default(), |_| Ok(()))?);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckBot {
    /// The bot to try.
    pub strategy: String,
    /// The rules and the seed. Unless they name a table, every kind of table is tried.
    pub conditions: Conditions,
}

/// What a [`CheckBot`] found at one table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// The rules and the table.
    pub game: &'a Game,
    /// This is how many decisions were tried, or the first thing that is wrong.
    pub outcome: Result<usize>,
}

impl CheckBot {
    /// Checks any strategy.
    pub fn new(strategy: &str) -> Self {
        Self { strategy: strategy.to_owned(), conditions: Conditions::default() }
    }

    /// Checks the program that this command line starts.
    pub fn of_program(command: &str) -> Self {
        Self::new(&format!("exec:cmd={}", syntax::quoted(command)))
    }

    /// Tells `report` of each table as soon as it has been tried. Returns whether all was well.
    pub fn check(
        &self,
        options: &Options,
        mut report: impl FnMut(Finding) -> Result<()>,
    ) -> Result<bool> {
        let work = options.work()?;
        let spec = options.catalogue().spec(&self.strategy)?;
        let Conditions { rules, players, team_size, arms, seed, .. } = &self.conditions;
        let names_table = players.is_some() || team_size.is_some() || arms.is_some();
        rules.check()?;
        let tables = if names_table { vec![self.conditions.game()?] } else { every_table(rules) };

        let preparing = work.busy(Phase::Preparing);
        // What cannot even be started is bad input, not a finding.
        spec.player(&tables[0].clone().into(), &work)?;
        drop(preparing);

        let mut failed = 0;
        for game in &tables {
            let outcome = check(&spec, game.clone(), *seed, &work);
            work.check_cancel()?;
            failed += usize::from(outcome.is_err());
            report(Finding { game, outcome })?;
            if failed == MAX_FAILED_TABLES {
                break;
            }
        }
        Ok(failed == 0)
    }
}

fn check(spec: &Spec, game: Game, seed: u64, work: &Work) -> Result<usize> {
    let cancelled = work.cancel.flag();
    let _checking = work.busy(Phase::Checking);
    let cases = hard_cases(&game, seed, cancelled)?;
    let game = Arc::new(game);
    let contest = Contest::alone(spec, game, work)?;

    let first = answers(&contest, cases.iter(), work)?;
    // Backwards and then forwards, as one order alone can match a bot's habit by accident.
    let order = || (0..cases.len()).rev().chain(0..cases.len());
    let again = answers(&contest, order().map(|index| &cases[index]), work)?;
    for (index, second) in order().zip(again) {
        let case = &cases[index];
        let first = first[index];
        if first != second {
            return Err(bad_input!(
                "its answers do not repeat: in {}, it chose `{}`, and `{}` when it was started again \
                 and asked once more. Keep no memory of earlier decisions, and draw random \
                 numbers only from each decision's seed",
                case.1.decision(&contest.game, cancelled).text(),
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
    work: &Work,
) -> Result<Vec<Move>> {
    let mut referee = Referee::new(contest, work)?;
    let answer = |(kind, saved): &Case| {
        let decision = saved.decision(&contest.game, work.cancel.flag());
        let reason = match referee.require(&decision) {
            Ok(chosen) => return Ok(chosen),
            Err(Error::Input(reason)) => reason,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => format!("in {}, {error}", decision.text()),
        };
        Err(bad_input!("it fails at {kind}: {reason}"))
    };
    cases.map(answer).collect()
}
