//! Short games from given positions, one in each lane, for searches and rollouts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::pool::{Pool, lanes_of, new_pool};
use crate::engine::{Deal, GameState};
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, Position, Stage};
use crate::strategy::{Decision, Policy};
use crate::system::Kernel;

/// After this many steps it looks whether all games have ended.
const STEPS: u32 = 32;

/// Plays positions on, with one policy for all players.
pub(crate) struct Playouts {
    game: Arc<Game>,
    policy: Policy,
    pool: Option<Box<dyn Pool>>,
}

impl Playouts {
    pub fn new(game: Arc<Game>, policy: Policy, kernel: Kernel) -> Self {
        Self { pool: new_pool(kernel, &game, &[Some(policy)]), game, policy }
    }

    /// Plays `rolls` rolls from each position, in place. Those with the same key get the same dice.
    /// Returns how many rolls were played, as a game may end sooner.
    pub fn play(&mut self, positions: &mut [Position], keys: &[Key], rolls: u16) -> u64 {
        let game = &*self.game;
        let mut played = 0;
        let Some(pool) = &mut self.pool else {
            for (position, &key) in positions.iter_mut().zip(keys) {
                played += u64::from(play_plainly(game, &self.policy, position, key, rolls.into()));
            }
            return played;
        };
        let lanes = pool.lanes();
        for (positions, keys) in positions.chunks_mut(lanes).zip(keys.chunks(lanes)) {
            let mut busy = 0;
            for lane in 0..lanes {
                match positions.get(lane).filter(|position| position.stage() != Stage::Over) {
                    Some(position) => {
                        pool.begin(game, lane, &deal_of(keys[lane]), position);
                        busy |= 1 << lane;
                    }
                    None => pool.vacate(lane),
                }
            }
            advance(&mut **pool, game, positions, rolls.into());
            played += lanes_of(busy).map(|lane| u64::from(pool.rolls(lane))).sum::<u64>();
        }
        played
    }
}

/// The policy's own random numbers follow from a playout's dice.
pub(super) fn deal_of(dice: Key) -> Deal {
    Deal { dice, bots: dice.child(Purpose::Playouts as u64), ..Deal::default() }
}

/// Plays one playout on the plain engine, in place, and returns its number of rolls.
pub(super) fn play_plainly(
    game: &Game,
    policy: &Policy,
    position: &mut Position,
    dice: Key,
    max_rolls: u32,
) -> u32 {
    let mut state = GameState::new(deal_of(dice), *position);
    let never = AtomicBool::new(false);
    let choose = |decision: &Decision| Ok(Ok(policy.pick(decision)));
    let outcome = state.play(game, max_rolls, &never, choose, |_| {});
    *position = state.position;
    outcome.expect("nothing cancels it, and a policy always has a move").rolls
}

/// Plays the lanes on until `rolls` are rolled or all their games have ended, and reads their positions.
/// It returns how many rolls were not needed.
fn advance(pool: &mut dyn Pool, game: &Game, positions: &mut [Position], rolls: u32) -> u32 {
    let mut left = rolls;
    let mut goes_on = true;
    while left > 0 && goes_on {
        let steps = left.min(STEPS);
        left -= steps;
        // A lane also halts at `max_rolls`, which does not end a playout.
        let halted = pool.advance(steps).ended;
        goes_on = false;
        for (lane, position) in positions.iter_mut().enumerate() {
            let is_wanted = left == 0 || halted >> lane & 1 == 1;
            if is_wanted && position.stage() != Stage::Over {
                pool.read_position(game, lane, position);
            }
            goes_on |= position.stage() != Stage::Over;
        }
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn a_playout_ends_with_its_game_and_not_at_max_rolls() {
        let rules: Rules = "czech:max_rolls=40".parse().unwrap();
        let game = Game::new(&rules, 2, 1).unwrap();
        let mut pool = new_pool(Kernel::Portable, &game, &[Some(Policy::Uniform)]).unwrap();
        let mut positions = [game.start()];
        pool.begin(&game, 0, &Deal::default(), &positions[0]);
        let left = advance(&mut *pool, &game, &mut positions, 10_000);
        assert!(positions[0].stage() == Stage::Over && left > 9000, "{left}");
    }
}
