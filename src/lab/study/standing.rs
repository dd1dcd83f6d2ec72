//! An entrant's result: counts turned into rates with intervals.

use super::tally::Sums;
use super::{Heading, Tally};
use crate::stats::{Estimate, Stopping};
use crate::store::sheet::{Row, column};

/// How one entrant did: a row of the results file. Rates are fractions of 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its label.
    pub strategy: String,
    /// Its strategies, with every parameter written out.
    pub spec: String,
    /// If the row holds only the games in which it sat at one arm, that arm.
    pub arm: Option<usize>,
    /// Games played, with those that were unfinished or forfeited.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// `wins / games`, unless it is adjusted for luck.
    pub win_rate: f64,
    /// The lower end of the 95% interval for the win rate.
    pub ci_low: f64,
    /// The upper end.
    pub ci_high: f64,
    /// The win rate of each of several equal entrants.
    pub fair_share: f64,
    /// The independent blocks behind the interval.
    pub blocks: u64,
    /// Games that reached `max_rolls`, and that nobody won.
    pub unfinished: u64,
    /// Games that it forfeited.
    pub faults: u64,
    /// Rolls in a game, by all players together.
    pub mean_rolls: f64,
    /// Its captures in a game, with any of a teammate.
    pub captures: f64,
    /// Its shortcuts in a game.
    pub shortcuts: f64,
    /// The plain rate, beside one that is adjusted for luck.
    pub raw: Option<Estimate>,
}

impl Standing {
    pub(crate) fn by_entrant(heading: &Heading, tally: &Tally, stopping: Stopping) -> Vec<Self> {
        (0..heading.sides())
            .map(|entrant| Self::new(heading, tally, entrant, None, stopping))
            .collect()
    }

    pub(crate) fn by_seat(heading: &Heading, tally: &Tally, stopping: Stopping) -> Vec<Self> {
        let seats = |entrant| (0..heading.arms.len()).map(move |seat| (entrant, Some(seat)));
        let rows = (0..heading.sides()).flat_map(seats);
        rows.map(|(entrant, seat)| Self::new(heading, tally, entrant, seat, stopping)).collect()
    }

    fn new(
        heading: &Heading,
        tally: &Tally,
        entrant: usize,
        seat: Option<usize>,
        stopping: Stopping,
    ) -> Self {
        let side = seat.map(|seat| seat % heading.sides());
        let by_side = &tally.entrants[entrant].by_side;
        let counted = side.map_or(&by_side[..], |side| &by_side[side..=side]);
        let mut sums = Sums::default();
        counted.iter().for_each(|side| sums += *side);
        let games = tally.blocks() * counted.len() as u64;
        let rate = tally.rate(entrant, side, stopping);
        let per_game = |total: u64| total as f64 / games.max(1) as f64;
        Self {
            strategy: heading.labels[entrant].clone(),
            spec: heading.specs[entrant].clone(),
            arm: seat.map(|seat| heading.arms[seat]),
            games,
            wins: sums.wins,
            win_rate: rate.value,
            ci_low: rate.low,
            ci_high: rate.high,
            fair_share: 1.0 / heading.sides() as f64,
            blocks: tally.blocks(),
            unfinished: sums.unfinished,
            faults: sums.faults,
            mean_rolls: per_game(sums.rolls),
            captures: per_game(sums.captures),
            shortcuts: per_game(sums.shortcuts),
            raw: tally.is_adjusted().then(|| tally.raw_rate(entrant, side, stopping)),
        }
    }

    /// Its row of the results file.
    pub(crate) fn row(&self, heading: &Heading) -> Row {
        let mut row = Row::default()
            .with(column::STRATEGY, &*self.strategy)
            .with(column::SPEC, &*self.spec)
            .with(column::GAMES, self.games)
            .with(column::WINS, self.wins)
            .with(column::WIN_RATE, self.win_rate)
            .with(column::CI_LOW, self.ci_low)
            .with(column::CI_HIGH, self.ci_high)
            .with(column::FAIR_SHARE, self.fair_share)
            .with(column::BLOCKS, self.blocks)
            .with(column::UNFINISHED, self.unfinished)
            .with(column::FAULTS, self.faults)
            .with(column::MEAN_ROLLS, self.mean_rolls)
            .with(column::CAPTURES, self.captures)
            .with(column::SHORTCUTS, self.shortcuts)
            .with(column::LINEUP, heading.lineup())
            .followed_by(heading.table_cells());
        if let Some(arm) = self.arm {
            row = row.with(column::ARM, arm);
        }
        if let Some(Estimate { value, low, high }) = self.raw {
            row = row.with("raw_win_rate", value).with("raw_ci_low", low).with("raw_ci_high", high);
        }
        row
    }
}
