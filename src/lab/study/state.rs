//! What a study is, and what it has counted. Checkpoints and shards store exactly this.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::board::BoardCounts;
use super::measures::{MeasureSums, Measures};
use super::stop::{MAX_GAMES, Stop, Until};
use super::{Heading, Roster, Shard, Standing, Tally, stop};
use crate::error::Result;
use crate::game::Rules;
use crate::lab::driver::State;
use crate::lab::signature::Signature;
use crate::lab::{Cost, signature};
use crate::stats::JointScores;
use crate::store::files::Digest;
use crate::store::outputs::{Earlier, Relation};
use crate::store::{Settings, format};
use crate::strategy::Defaults;

const FORMAT: format::Format = format::Format { name: "aggravation-tallies", version: 3 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Study {
    pub form: Form,
    pub shard: Option<Shard>,
    pub cells: Vec<Cell>,
    /// How much is written of the per-game and the per-decision records, if they are kept.
    pub records: [Option<Digest>; 2],
    /// Which columns those records began with.
    #[serde(default)]
    pub record_columns: u32,
    /// Those that the job began with. Formats 1 and 2 did not say.
    #[serde(default)]
    pub defaults: Option<Defaults>,
    /// They tell whether the bots that have no checksum are still the same.
    #[serde(default)]
    pub signatures: Vec<Signature>,
}

/// How the cells make a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    /// One cell.
    Run,
    Experiment,
    League(Roster),
}

/// Games that advance together and stop together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    /// One table, or one for each candidate that meets a common field on the same dice.
    pub headings: Vec<Heading>,
    /// An experiment's factors, each with its level.
    pub factors: Vec<(String, String)>,
    pub by_seat: bool,
    /// The evaluator that measures luck.
    pub luck: Option<String>,
    #[serde(rename = "goal")]
    pub stop: Stop,
    #[serde(rename = "count")]
    pub counts: Counts,
    /// In an experiment, each entrant has one once the cell has begun.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<Cost>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// There is one for each table.
    pub tallies: Vec<Tally>,
    /// The wins of each table's first entrant. With several tables they are less luck, if that is measured.
    pub candidates: JointScores,
    /// By table, if board records are kept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub boards: Vec<BoardCounts>,
    /// By table, if the games are measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<MeasureSums>,
}

impl Counts {
    pub(super) fn new(
        headings: &[Heading],
        adjusts_for_luck: bool,
        until: Until,
        counts_places: bool,
        is_measured: bool,
    ) -> Self {
        let tally = |heading: &Heading| {
            Tally::new(heading.sides(), adjusts_for_luck, matches!(until, Until::Test(_)))
        };
        Self {
            tallies: headings.iter().map(tally).collect(),
            candidates: JointScores::new(headings.len()),
            boards: headings
                .iter()
                .filter(|_| counts_places)
                .map(|it| BoardCounts::new(it.sides()))
                .collect(),
            measures: vec![MeasureSums::default(); usize::from(is_measured) * headings.len()],
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.candidates.merge(&other.candidates);
        self.boards.iter_mut().zip(&other.boards).for_each(|(own, other)| own.merge(other));
        self.measures.iter_mut().zip(&other.measures).for_each(|(own, other)| own.merge(other));
        self.tallies.iter_mut().zip(&other.tallies).for_each(|(own, other)| own.merge(other));
    }
}

impl Cell {
    pub fn blocks(&self) -> u64 {
        self.counts.candidates.blocks
    }

    /// It counts those of all its tables together.
    pub fn games_per_block(&self) -> u64 {
        self.headings.iter().map(|heading| heading.sides() as u64).sum()
    }

    /// The most games at one of its tables.
    pub fn max_games(&self) -> u64 {
        self.stop.max_blocks * self.headings[0].sides() as u64
    }

    /// The rows of one table.
    pub fn standings(&self, table: usize) -> Vec<Standing> {
        let rows = if self.by_seat { Standing::by_seat } else { Standing::by_entrant };
        rows(&self.headings[table], &self.counts.tallies[table], self.stop.until.stopping())
    }

    /// Those of one table, if its games are measured.
    pub fn measures(&self, table: usize) -> Option<Measures> {
        let sums = self.counts.measures.get(table)?;
        let rules: Rules = self.headings[table].rules.parse().ok()?;
        Some(sums.measures(rules.max_rolls))
    }

    /// How far the widest interval reaches from its rate.
    pub fn margin(&self) -> f64 {
        let margins = self.counts.tallies.iter().map(|tally| stop::margin(tally, self.by_seat));
        margins.fold(0.0, f64::max)
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.stop.looks_after(self.blocks())
            && match self.stop.until {
                Until::Precision(margin) => self.margin() <= margin,
                Until::Test(test) => test.verdict(self.counts.tallies[0].llr(&test)).is_some(),
                Until::LastBlock => false,
            }
    }

    /// The blocks that it may still have to play.
    pub fn blocks_left(&self, shard: Option<Shard>) -> Range<u64> {
        let share = Shard::share(shard, self.stop.max_blocks);
        let next = share.start + self.blocks();
        next..if self.has_stopped() { next } else { share.end.max(next) }
    }

    fn is_sound(&self, counts_places: bool, is_measured: bool) -> bool {
        let fits = |(heading, tally): (&Heading, &Tally)| {
            heading.is_sound()
                && tally.fits(heading.sides(), self.blocks())
                && tally.is_adjusted() == self.luck.is_some()
        };
        !self.headings.is_empty()
            && [0, self.headings[0].sides()].contains(&self.costs.len())
            && self.counts.boards.len() == usize::from(counts_places) * self.headings.len()
            && self
                .counts
                .boards
                .iter()
                .zip(&self.headings)
                .all(|(board, it)| board.fits(it.sides()))
            && self.counts.measures.len() == usize::from(is_measured) * self.headings.len()
            && self.counts.measures.iter().all(|sums| sums.fits(self.blocks()))
            && self.stop.max_blocks <= MAX_GAMES
            && self.counts.tallies.len() == self.headings.len()
            && self.counts.candidates.fits(self.headings.len(), self.blocks())
            && self.headings.iter().zip(&self.counts.tallies).all(fits)
    }
}

impl Study {
    pub fn roster(&self) -> &Roster {
        match &self.form {
            Form::League(roster) => roster,
            _ => unreachable!("only a league is asked"),
        }
    }

    pub fn games(&self) -> u64 {
        self.cells.iter().map(|cell| cell.blocks() * cell.games_per_block()).sum()
    }

    /// The games of the finished study, unless it decides its own length.
    pub fn planned_games(&self) -> Option<u64> {
        let games = |cell: &Cell| {
            let share = Shard::share(self.shard, cell.stop.max_blocks);
            let games = (share.end - share.start) * cell.games_per_block();
            (cell.stop.until == Until::LastBlock).then_some(games)
        };
        self.cells.iter().map(games).sum()
    }

    /// Whether it has the defaults of a release that did not store them.
    pub fn is_before_0_3(&self) -> bool {
        self.defaults.is_none_or(|defaults| defaults < Defaults::V0_3)
    }

    pub fn is_finished(&self) -> bool {
        self.cells.iter().all(|cell| cell.blocks_left(self.shard).is_empty())
    }

    /// Refuses a stored study that no job can have made.
    pub fn checked(self) -> Result<Self> {
        let is_sound = !self.cells.is_empty()
            && self
                .cells
                .iter()
                .all(|cell| cell.is_sound(self.counts_places(), self.is_measured()))
            && self.shard.is_none_or(Shard::is_sound)
            && match &self.form {
                Form::League(roster) => roster.fits(&self.cells),
                Form::Run | Form::Experiment => true,
            };
        if is_sound { Ok(self) } else { Err(format::damaged()) }
    }
}

impl State for Study {
    fn to_text(&self) -> String {
        FORMAT.encode(self)
    }

    fn from_text(text: &str) -> Result<Self> {
        FORMAT.decode::<Self>(text)?.checked()
    }

    fn job_settings(&self) -> Settings {
        let mut settings = self.settings();
        if let Some(shard) = self.shard {
            settings.add("shard", shard);
        }
        settings
    }

    fn defaults(&self) -> Option<Defaults> {
        self.defaults
    }

    fn stage(&self) -> Earlier {
        Earlier::new(self.games() > 0, self.is_finished())
    }

    fn relation_to(&self, earlier: &Self) -> Relation {
        // A result with further columns is no part of one that lacks them.
        let has_its_columns =
            self.is_measured() >= earlier.is_measured() && self.is_timed() >= earlier.is_timed();
        let is_same_job = has_its_columns
            && earlier.settings_of_games() == self.settings_of_games()
            && signature::check_same(&earlier.signatures, &self.signatures).is_ok();
        let mut cells = self.cells.iter().zip(&earlier.cells);
        Relation::new(is_same_job, cells.all(|(own, earlier)| own.blocks() >= earlier.blocks()))
    }
}
