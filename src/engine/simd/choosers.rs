//! How each player's moves are chosen. Players who choose alike are served together.

use super::features::Scorer;
use crate::game::MAX_ARMS;
use crate::strategy::Policy;

pub(super) const UNIFORM: u8 = 0;
/// The lane waits, and the strategy is asked.
pub(super) const OUTSIDE: u8 = 1;
/// Higher numbers stand for the scorers, in order.
pub(super) const FIRST_SCORER: u8 = 2;

pub(super) struct Choosers {
    /// For each player, this has one of the numbers above.
    pub of_player: [u8; MAX_ARMS],
    pub has_uniform: bool,
    pub has_outside: bool,
    pub scorers: Vec<Scorer>,
}

impl Choosers {
    /// `policies` is by player; `None` has to be asked.
    pub fn new(policies: &[Option<Policy>]) -> Self {
        let mut of_player = [UNIFORM; MAX_ARMS];
        let mut distinct = Vec::new();
        for (chooser, policy) in of_player.iter_mut().zip(policies) {
            *chooser = match policy {
                Some(Policy::Uniform) => UNIFORM,
                None => OUTSIDE,
                Some(Policy::Weighted(weights)) => {
                    let index = distinct.iter().position(|earlier| earlier == weights);
                    distinct.extend(index.is_none().then_some(*weights));
                    FIRST_SCORER + index.unwrap_or(distinct.len() - 1) as u8
                }
            };
        }
        Self {
            of_player,
            has_uniform: policies.contains(&Some(Policy::Uniform)),
            has_outside: policies.contains(&None),
            scorers: distinct.into_iter().map(Scorer::new).collect(),
        }
    }
}
