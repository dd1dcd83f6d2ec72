//! What kind of game the rules make: dead rolls, forced moves, choices, changes of lead and comebacks.

use serde::{Deserialize, Serialize};

use super::Study;
use crate::engine::{GameCounts, Outcome};
use crate::game::MAX_MOVES;
use crate::stats::{Estimate, Ratio};
use crate::store::sheet::{Row, column};

/// How the games at one table went, whoever won them. Each measure is `None` if it had no case.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The rolls of a game, by all players together.
    pub game_length: Option<Estimate>,
    /// The share of all rolls on which the only move was a pass.
    pub pass_rate: Option<Estimate>,
    /// The share of all rolls on which there was one move, and it was no pass.
    pub forced_rate: Option<Estimate>,
    /// The legal moves of a roll that had two or more.
    pub mean_choices: Option<Estimate>,
    /// How often in a game another side came to have the most progress alone.
    pub lead_changes: Option<Estimate>,
    /// The share of games that were played to a win, whose winner did not lead after half of the rolls.
    pub comeback_rate: Option<Estimate>,
}

impl Measures {
    /// They are in the order of [`column::MEASURES`].
    pub(crate) fn all(&self) -> [Option<Estimate>; 6] {
        [
            self.game_length,
            self.pass_rate,
            self.forced_rate,
            self.mean_choices,
            self.lead_changes,
            self.comeback_rate,
        ]
    }

    pub(super) fn cells(&self) -> Row {
        let mut row = Row::default();
        for ([value, low, high], estimate) in column::MEASURES.into_iter().zip(self.all()) {
            row = row.with(value, estimate.map(|it| it.value));
            row = row.with(low, estimate.map(|it| it.low)).with(high, estimate.map(|it| it.high));
        }
        row
    }
}

/// The sums behind the [`Measures`] of one table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MeasureSums {
    rolls: Ratio,
    passes: Ratio,
    forced: Ratio,
    choices: Ratio,
    lead_changes: Ratio,
    comebacks: Ratio,
}

impl MeasureSums {
    /// Adds the games of one block.
    pub(super) fn add_block(&mut self, outcomes: &[Outcome], counts: &[GameCounts]) {
        let games = || outcomes.iter().zip(counts);
        let total = |count: fn(&GameCounts) -> u64| counts.iter().map(count).sum::<u64>();
        let rolls = outcomes.iter().map(|outcome| u64::from(outcome.rolls)).sum();
        let passes = total(|game| game.passes.into());
        let decisions = total(|game| game.decisions.into());
        let won = || games().filter(|(it, _)| it.winner.is_some() && it.fault.is_none());
        let comebacks = won().filter(|(outcome, game)| outcome.winner != game.halfway_leader);
        self.rolls.add(rolls, outcomes.len() as u64);
        self.passes.add(passes, rolls);
        self.forced.add(rolls - passes - decisions, rolls);
        self.choices.add(total(|game| game.choices), decisions);
        self.lead_changes.add(total(|game| game.lead_changes.into()), outcomes.len() as u64);
        self.comebacks.add(comebacks.count() as u64, won().count() as u64);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.rolls += other.rolls;
        self.passes += other.passes;
        self.forced += other.forced;
        self.choices += other.choices;
        self.lead_changes += other.lead_changes;
        self.comebacks += other.comebacks;
    }

    /// Whether stored sums can be those of this many blocks.
    pub(super) fn fits(&self, blocks: u64) -> bool {
        let all = [
            &self.rolls,
            &self.passes,
            &self.forced,
            &self.choices,
            &self.lead_changes,
            &self.comebacks,
        ];
        all.iter().all(|ratio| ratio.fits(blocks))
    }

    pub(super) fn measures(&self, max_rolls: u32) -> Measures {
        let game_length = self.rolls.estimate(0.0..=max_rolls.into());
        // The lead cannot change more often than a game has rolls.
        let most_changes = game_length.map_or(0.0, |rolls| rolls.value);
        Measures {
            game_length,
            pass_rate: self.passes.estimate(0.0..=1.0),
            forced_rate: self.forced.estimate(0.0..=1.0),
            mean_choices: self.choices.estimate(2.0..=MAX_MOVES as f64),
            lead_changes: self.lead_changes.estimate(0.0..=most_changes),
            comeback_rate: self.comebacks.estimate(0.0..=1.0),
        }
    }
}

impl Study {
    pub fn is_measured(&self) -> bool {
        !self.cells[0].counts.measures.is_empty()
    }
}
