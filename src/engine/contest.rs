//! All that decides the games of a run.

use std::ops::Range;
use std::sync::Arc;

use super::Dice;
use crate::error::Result;
use crate::game::{Game, Position};
use crate::strategy::{Player, Spec};
use crate::system::Work;

/// One side of a contest: a lone player or a team.
#[derive(Clone)]
pub(crate) struct Entrant {
    pub label: String,
    pub members: Vec<Player>,
}

impl Entrant {
    pub fn spec(&self) -> String {
        self.members.iter().map(|member| member.spec().to_string()).collect::<Vec<_>>().join("+")
    }
}

/// A match with its bots built: an endless series of blocks.
///
/// A block has one game for each entrant, as a rule on the same dice, and
/// each entrant plays each side once in it.
#[derive(Clone)]
pub(crate) struct Contest {
    pub game: Arc<Game>,
    pub start: Position,
    pub seed: u64,
    pub dice: Dice,
    /// As many as the game has sides.
    pub entrants: Vec<Entrant>,
}

impl Contest {
    /// One player, to be asked about positions. No game can be played with it.
    pub fn alone(spec: &Spec, game: Arc<Game>, work: &Work) -> Result<Self> {
        let entrant =
            Entrant { label: spec.label.clone(), members: vec![spec.player(&game, work)?] };
        Ok(Self { start: game.start(), game, seed: 0, dice: Dice::Shared, entrants: vec![entrant] })
    }

    pub fn games_per_block(&self) -> u64 {
        self.entrants.len() as u64
    }

    /// The numbers of these blocks' games.
    pub fn games_of(&self, blocks: &Range<u64>) -> Range<u64> {
        blocks.start * self.games_per_block()..blocks.end * self.games_per_block()
    }

    /// Every entrant's members, in order. A player's number is its place in this list.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.entrants.iter().flat_map(|entrant| &entrant.members)
    }
}
