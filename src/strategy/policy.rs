//! The ways to play that are simple enough for the vector kernel.

use std::cmp::Reverse;

use tiny_sort::stable::sort_by_key;

use super::{Choice, Decision, Strategy, Weights};
use crate::game::{Board, Game, Kind, Move, Place, Position};

/// A strategy that runs wholly in lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Every legal move is equally likely.
    Uniform,
    /// The move with the highest score. Ties go to the marble with more progress, then to the target
    /// with more; the centre counts as further than the hole before the last star. It passes only
    /// when it must, and gives its rolls to the teammate with less progress, then to the lower arm.
    Weighted(Weights),
}

impl Policy {
    /// The policy of `random`, `greedy` or `heuristic`, by that name.
    pub fn of_bot(name: &str) -> Option<Self> {
        match name {
            "random" => Some(Self::Uniform),
            "greedy" => Some(Self::Weighted(Weights::GREEDY)),
            "heuristic" => Some(Self::Weighted(Weights::TUNED)),
            _ => None,
        }
    }

    /// How ties go: to the higher.
    #[inline]
    pub(crate) fn rank(board: &Board, place: Place) -> u8 {
        2 * board.progress(place) + u8::from(place == Place::CENTRE)
    }

    /// Sorts moves so that the one which wins a tie comes first.
    pub(crate) fn sort_for_ties(game: &Game, position: &Position, moves: &mut [Move]) {
        let rank = |place| Self::rank(game.board(), place);
        sort_by_key(moves, |&mv| match mv.named() {
            Some(arm) => (game.progress(position, arm), Reverse((0, 0))),
            None => (u32::from(mv.kind() == Kind::Pass), Reverse((rank(mv.from()), rank(mv.to())))),
        });
    }

    #[inline]
    pub(crate) fn pick(&self, decision: &Decision) -> Move {
        let game = decision.game();
        let position = decision.position();
        let rank = |place| Self::rank(game.board(), place);
        match (self, decision.roll()) {
            (Self::Uniform, _) => decision.any_move(),
            (Self::Weighted(_), None) => decision
                .best_by(|give| Reverse(give.named().map(|arm| game.progress(position, arm)))),
            (Self::Weighted(weights), Some(_)) => decision.best_by(|mv| {
                (
                    mv.kind() != Kind::Pass,
                    weights.score(game, position, mv),
                    rank(mv.from()),
                    rank(mv.to()),
                )
            }),
        }
    }
}

impl Strategy for Policy {
    fn choose(&mut self, decision: &Decision) -> Choice {
        Ok(self.pick(decision))
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        let (Self::Weighted(weights), game, position) =
            (self, decision.game(), decision.position())
        else {
            return None;
        };
        let score = |&mv: &Move| match mv.named() {
            Some(arm) => 0.0 - f64::from(game.progress(position, arm)),
            None => weights.score(game, position, mv).into(),
        };
        Some(decision.moves().iter().map(score).collect())
    }

    fn policy(&self) -> Option<Policy> {
        Some(*self)
    }
}
