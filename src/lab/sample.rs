//! Decisions that are the same for every bot at a table, to count its effort or to tell it from another.
//!
//! Checkpoints store what bots made of them, so they must be the same in every release.

use tiny_sort::stable::sort_by_key;

use crate::engine::{Contest, Deal, Dealer, GameState};
use crate::error::Result;
use crate::game::dice::Key;
use crate::game::{Game, Position};
use crate::strategy::{Decision, Policy, SavedDecision, Weights};
use crate::system::Work;

const DECISIONS: usize = 256;
/// Some rules leave few choices, or none.
const MAX_GAMES: u64 = 100;

/// About 256 decisions from all through the first games of a table, on its own dice.
pub(super) fn of_contest(contest: &Contest, work: &Work) -> Result<Vec<SavedDecision>> {
    let deals = Dealer::new(contest, 0..MAX_GAMES * contest.games_per_block());
    let mut deals = deals.step_by(contest.entrants.len());
    let drawn = draw(&contest.game, contest.start, &mut deals, DECISIONS, work)?;
    let stride = (drawn.len() / DECISIONS).max(1);
    Ok(drawn.into_iter().step_by(stride).collect())
}

/// How many decisions all players together make in a game of `greedy` at this table.
pub(super) fn decisions_per_game(contest: &Contest, work: &Work) -> Result<f64> {
    let mut deals = Dealer::new(contest, 0..MAX_GAMES);
    let drawn = draw(&contest.game, contest.start, &mut deals, usize::MAX, work)?;
    Ok(drawn.len() as f64 / MAX_GAMES as f64)
}

/// Up to 256 decisions on fixed dice, in an order that mixes all parts of a game.
pub(super) fn mixed(game: &Game, start: Position, work: &Work) -> Result<Vec<SavedDecision>> {
    shuffled(game, start, DECISIONS, work)
}

/// Does as [`mixed`], with so many that their mean cost is steady, and the CPU cannot learn them by heart.
pub(super) fn for_costs(game: &Game, start: Position, work: &Work) -> Result<Vec<SavedDecision>> {
    shuffled(game, start, 16 * DECISIONS, work)
}

fn shuffled(game: &Game, start: Position, count: usize, work: &Work) -> Result<Vec<SavedDecision>> {
    let deal = |number| {
        let key = Key::default().child(number);
        Deal { dice: key.child(0), bots: key.child(1), ..Deal::default() }
    };
    let mut drawn = draw(game, start, &mut (0..MAX_GAMES).map(deal), count, work)?;
    sort_by_key(&mut drawn, |it| it.decision(game, work.cancel.flag()).seed());
    drawn.truncate(count);
    Ok(drawn)
}

/// The decisions of whole games of `greedy`, until there are enough.
fn draw(
    game: &Game,
    start: Position,
    deals: &mut dyn Iterator<Item = Deal>,
    enough: usize,
    work: &Work,
) -> Result<Vec<SavedDecision>> {
    let mut drawn = Vec::new();
    while drawn.len() < enough
        && let Some(deal) = deals.next()
    {
        let choose = |decision: &Decision| {
            drawn.push(decision.saved());
            Ok(Ok(Policy::Weighted(Weights::GREEDY).pick(decision)))
        };
        GameState::new(deal, start).play(
            game,
            game.rules().max_rolls,
            work.cancel.flag(),
            choose,
            |_| {},
        )?;
    }
    Ok(drawn)
}
