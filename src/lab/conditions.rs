//! Where a match is played.

use super::Dice;
use crate::error::{Result, ensure};
use crate::game::{Game, MAX_ARMS, Position, Rules};

/// The rules, the table and the dice. By default: `czech`, a seat for each entrant, and seed 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The rules.
    pub rules: Rules,
    /// How many players sit at the table. The last entrant fills the seats that are left.
    pub players: Option<usize>,
    /// Makes each entrant a team of this many.
    pub team_size: Option<usize>,
    /// The arms in use. By default those of `start`, or else the usual ones.
    pub arms: Option<Vec<usize>>,
    /// The position that every game begins from.
    pub start: Option<String>,
    /// Fixes all that is random.
    pub seed: u64,
    /// Whether the games of a block share their dice. By default they do, unless all entrants are copies.
    pub dice: Dice,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            players: None,
            team_size: None,
            arms: None,
            start: None,
            seed: 1,
            dice: Dice::Auto,
        }
    }
}

impl Conditions {
    /// The game at this table, which seats two sides unless it says otherwise.
    pub fn game(&self) -> Result<Game> {
        let team_size = self.team_size.unwrap_or(1);
        let Some(arms) = self.named_arms()? else {
            let players = self.players.unwrap_or(2 * team_size.clamp(1, 3));
            return Game::new(&self.rules, players, team_size);
        };
        let players = self.players.unwrap_or(arms.len());
        ensure!(
            players == arms.len(),
            "{players} players cannot sit at arms {arms:?}: give one arm for each"
        );
        Game::on_arms(&self.rules, &arms, team_size)
    }

    pub(crate) fn named_arms(&self) -> Result<Option<Vec<usize>>> {
        match &self.arms {
            None => self.start.as_deref().map(Game::arms_in).transpose(),
            arms => Ok(arms.clone()),
        }
    }

    pub(crate) fn start_in(&self, game: &Game) -> Result<Position> {
        self.start.as_deref().map_or(Ok(game.start()), |text| game.parse_start(text))
    }

    /// How many sides of this size the table seats, if `players` says so.
    pub(crate) fn sides(&self, team_size: usize) -> Result<Option<usize>> {
        let Some(players) = self.players else { return Ok(None) };
        ensure!(
            (2..=MAX_ARMS).contains(&players),
            "a table seats 2 to {MAX_ARMS} players, not `{players}`"
        );
        ensure!(
            players.is_multiple_of(team_size) && players > team_size,
            "`{players}` players do not make two or more sides of {team_size}"
        );
        Ok(Some(players / team_size))
    }
}
