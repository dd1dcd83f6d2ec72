//! The seats and the dice of each game.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Contest;
use crate::error::{Error, Result};
use crate::game::MAX_ARMS;
use crate::game::dice::{Key, Purpose};

/// Whether the games of a block have the same dice. It is written and parsed as `auto`, `shared` or `fresh`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dice {
    /// They are fresh where every entrant has a copy at the table, and else shared. On shared dice,
    /// copies would play one game several times.
    #[default]
    Auto,
    /// A seat gets the same rolls in each, which cancels much of the luck.
    Shared,
    /// Each game has its own, so that none repeats another.
    Fresh,
}

impl Dice {
    /// Settles `Auto`, for entrants that are all copies or not.
    pub(crate) fn among(self, are_copies: bool) -> Self {
        match self {
            Self::Auto if are_copies => Self::Fresh,
            Self::Auto => Self::Shared,
            chosen => chosen,
        }
    }

    /// What stored work has if it does not say.
    pub(crate) fn shared() -> Self {
        Self::Shared
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Auto => "auto",
            Self::Shared => "shared",
            Self::Fresh => "fresh",
        })
    }
}

impl FromStr for Dice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_meant = |dice: &Self| dice.to_string().eq_ignore_ascii_case(text.trim());
        let found = [Self::Auto, Self::Shared, Self::Fresh].into_iter().find(is_meant);
        found.ok_or_else(|| Error::unknown("value", text, ["auto", "shared", "fresh"]))
    }
}

/// How one game is set up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Deal {
    pub dice: Key,
    /// The strategies draw their own random numbers from this.
    pub bots: Key,
    /// For each arm, this has the number of the player who sits there.
    pub players: [u8; MAX_ARMS],
    /// For each side, this has the entrant who plays it.
    pub entrants: [u8; MAX_ARMS],
}

/// Deals the games of a contest, in order.
///
/// Each block draws its own order round the table and within each team, since a fixed order would
/// give some entrant the better neighbours. Its games then rotate that order through the sides.
pub(crate) struct Dealer<'a> {
    contest: &'a Contest,
    keys: [Key; 3],
    games: Range<u64>,
    block: u64,
    rotation: usize,
    /// The first game of the block.
    first: Deal,
    /// For each entrant, this has its players' numbers, in the order of their arms.
    teams: [[u8; MAX_ARMS / 2]; MAX_ARMS],
}

impl<'a> Dealer<'a> {
    /// Games are numbered from 0 through all blocks.
    pub fn new(contest: &'a Contest, games: Range<u64>) -> Self {
        Self::with_seed(contest, contest.seed, games)
    }

    /// Deals from this seed in place of the contest's.
    pub fn with_seed(contest: &'a Contest, seed: u64, games: Range<u64>) -> Self {
        let keys =
            [Purpose::Dice, Purpose::Bots, Purpose::Seating].map(|purpose| Key::new(seed, purpose));
        let block = games.start / contest.games_per_block();
        let rotation = games.start % contest.games_per_block();
        let mut dealer = Self {
            contest,
            keys,
            games,
            block,
            rotation: rotation as usize,
            first: Default::default(),
            teams: Default::default(),
        };
        dealer.draw_block();
        dealer
    }

    fn draw_block(&mut self) {
        let [dice, bots, seating] = self.keys.map(|key| key.child(self.block));
        let sides = self.contest.entrants.len();
        let team_size = self.contest.game.team_size();
        let mut bits = seating.bits();
        self.first = Deal { dice, bots, entrants: [0, 1, 2, 3, 4, 5], ..Deal::default() };
        shuffle(&mut self.first.entrants[..sides], &mut bits);
        for (entrant, team) in self.teams[..sides].iter_mut().enumerate() {
            *team = [0, 1, 2].map(|member| (entrant * team_size + member) as u8);
            shuffle(&mut team[..team_size], &mut bits);
        }
    }
}

impl Iterator for Dealer<'_> {
    type Item = Deal;

    #[inline(always)]
    fn next(&mut self) -> Option<Deal> {
        self.games.next()?;
        let game = &self.contest.game;
        let sides = self.contest.entrants.len();
        if self.rotation == sides {
            self.block += 1;
            self.rotation = 0;
            self.draw_block();
        }
        // Gathered in registers: a deal that is written byte by byte stalls the first copy of it.
        let mut entrants = 0_u64;
        let mut players = 0_u64;
        for side in 0..sides {
            let turned = side + self.rotation;
            let entrant = self.first.entrants[if turned < sides { turned } else { turned - sides }];
            entrants |= u64::from(entrant) << (8 * side);
            for member in 0..game.team_size() {
                let player = self.teams[usize::from(entrant)][member];
                players |= u64::from(player) << (8 * game.arms()[side + member * sides]);
            }
        }
        let [entrants, players] =
            [entrants, players].map(|packed| std::array::from_fn(|at| packed.to_le_bytes()[at]));
        let bots = self.first.bots.child(self.rotation as u64);
        let dice = match self.contest.dice {
            Dice::Auto | Dice::Shared => self.first.dice,
            Dice::Fresh => self.first.dice.child(self.rotation as u64),
        };
        self.rotation += 1;
        Some(Deal { dice, bots, players, entrants })
    }
}

/// Fisher-Yates. Each pick takes the leading digit of `bits`, which hold far more than a table needs.
#[inline]
fn shuffle(items: &mut [u8], bits: &mut u64) {
    for last in 1..items.len() {
        let scaled = u128::from(*bits) * (last as u128 + 1);
        *bits = scaled as u64;
        items.swap(last, (scaled >> 64) as usize);
    }
}
