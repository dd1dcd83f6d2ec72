//! How each player's moves are chosen.

use super::scorer::Scorers;
use crate::game::{Board, MAX_ARMS};
use crate::strategy::Policy;

pub(super) const UNIFORM: u8 = 0;
/// The lane waits, and the strategy is asked.
pub(super) const OUTSIDE: u8 = 1;
/// From this number on, each player with weights has its own.
pub(super) const FIRST_SCORER: u8 = 2;

pub(super) struct Choosers {
    /// For each player, this has one of the numbers above.
    pub of_player: [u8; MAX_ARMS],
    pub has_uniform: bool,
    pub has_outside: bool,
    pub has_scorer: bool,
    pub scorers: Scorers,
}

impl Choosers {
    /// `policies` is by player; `None` has to be asked.
    pub fn new(policies: &[Option<Policy>], board: &Board) -> Self {
        let mut of_player = [UNIFORM; MAX_ARMS];
        let mut scorers = Scorers::new();
        for ((own, chooser), policy) in (FIRST_SCORER..).zip(&mut of_player).zip(policies) {
            *chooser = match policy {
                Some(Policy::Uniform) => UNIFORM,
                None => OUTSIDE,
                Some(Policy::Weighted(weights)) => {
                    scorers.add(own, weights, board);
                    own
                }
            };
        }
        Self {
            of_player,
            has_uniform: policies.contains(&Some(Policy::Uniform)),
            has_outside: policies.contains(&None),
            has_scorer: of_player.iter().any(|&chooser| chooser >= FIRST_SCORER),
            scorers,
        }
    }
}
