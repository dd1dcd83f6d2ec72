//! What a run has counted. All of it is integers, which merge in any order.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::MAX_GAMES;
use crate::engine::{Outcome, luck};
use crate::game::MAX_ARMS;
use crate::stats::{Estimate, Histogram, Hypotheses, JointScores, Scores, Stopping};
use crate::strategy::FaultKind;

/// Sums over one entrant's games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sums {
    pub wins: u64,
    pub unfinished: u64,
    pub faults: u64,
    pub rolls: u64,
    pub captures: u64,
    pub shortcuts: u64,
}

impl AddAssign for Sums {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.unfinished += other.unfinished;
        self.faults += other.faults;
        self.rolls += other.rolls;
        self.captures += other.captures;
        self.shortcuts += other.shortcuts;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EntrantTally {
    /// How many blocks it won 0, 1, 2… games of.
    pub blocks_by_wins: Vec<u64>,
    pub by_side: Vec<Sums>,
    /// Format 1 did not count these.
    #[serde(default)]
    pub faults_by_kind: BTreeMap<FaultKind, u64>,
}

/// Wins less luck, in units of which [`luck::WIN`] make a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Adjusted {
    blocks: JointScores,
    /// It is indexed by entrant, and then by side.
    games: Vec<Vec<Scores>>,
    /// The first entrant's blocks, for a sequential test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first: Option<Histogram>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub wins: JointScores,
    pub entrants: Vec<EntrantTally>,
    adjusted: Option<Adjusted>,
}

impl Tally {
    pub fn new(sides: usize, adjusts_for_luck: bool, is_tested: bool) -> Self {
        let entrant = EntrantTally {
            blocks_by_wins: vec![0; sides + 1],
            by_side: vec![Sums::default(); sides],
            faults_by_kind: BTreeMap::new(),
        };
        let adjusted = adjusts_for_luck.then(|| Adjusted {
            blocks: JointScores::new(sides),
            games: vec![vec![Scores::default(); sides]; sides],
            first: is_tested.then(Histogram::default),
        });
        Self { wins: JointScores::new(sides), entrants: vec![entrant; sides], adjusted }
    }

    pub fn blocks(&self) -> u64 {
        self.wins.blocks
    }

    pub fn is_adjusted(&self) -> bool {
        self.adjusted.is_some()
    }

    /// Adds the games of one block, and returns each entrant's wins in it.
    #[inline]
    pub fn add_block(&mut self, block: &[Outcome]) -> [i64; MAX_ARMS] {
        let mut wins = [0; MAX_ARMS];
        for outcome in block {
            if let Some(side) = outcome.fault {
                let entrant = &mut self.entrants[usize::from(outcome.entrants[usize::from(side)])];
                *entrant.faults_by_kind.entry(outcome.fault_kind).or_default() += 1;
            }
            for (side, &entrant) in outcome.entrants[..block.len()].iter().enumerate() {
                let has_won = outcome.winner == Some(side as u8);
                wins[usize::from(entrant)] += i64::from(has_won);
                self.entrants[usize::from(entrant)].by_side[side] += Sums {
                    wins: has_won.into(),
                    unfinished: outcome.winner.is_none().into(),
                    faults: (outcome.fault == Some(side as u8)).into(),
                    rolls: outcome.rolls.into(),
                    captures: outcome.captures[side].into(),
                    shortcuts: outcome.shortcuts[side].into(),
                };
            }
        }
        for (entrant, own) in self.entrants.iter_mut().zip(wins) {
            entrant.blocks_by_wins[own as usize] += 1;
        }
        self.wins.add(&wins, 1);
        wins
    }

    /// Adds the adjusted scores of one block, from each side's luck in each of its games.
    /// Returns each entrant's.
    pub fn add_luck(&mut self, block: &[Outcome], luck: &[[i64; MAX_ARMS]]) -> [i64; MAX_ARMS] {
        let best = self.best_block();
        let Some(adjusted) = &mut self.adjusted else { return [0; _] };
        let mut scores = [0; MAX_ARMS];
        for (outcome, luck) in block.iter().zip(luck) {
            for (side, &entrant) in outcome.entrants[..block.len()].iter().enumerate() {
                let score = i64::from(outcome.winner == Some(side as u8)) * luck::WIN - luck[side];
                scores[usize::from(entrant)] += score;
                adjusted.games[usize::from(entrant)][side].add(score, 1);
            }
        }
        adjusted.blocks.add(&scores, 1);
        adjusted.first.iter_mut().for_each(|first| first.add(scores[0], best));
        scores
    }

    pub fn merge(&mut self, other: &Self) {
        fn add<'a, T: AddAssign + Copy + 'a>(own: &mut [T], other: &'a [T]) {
            own.iter_mut().zip(other).for_each(|(own, other)| *own += *other);
        }
        self.wins.merge(&other.wins);
        for (own, other) in self.entrants.iter_mut().zip(&other.entrants) {
            add(&mut own.blocks_by_wins, &other.blocks_by_wins);
            add(&mut own.by_side, &other.by_side);
            for (&kind, count) in &other.faults_by_kind {
                *own.faults_by_kind.entry(kind).or_default() += count;
            }
        }
        if let (Some(own), Some(other)) = (&mut self.adjusted, &other.adjusted) {
            own.blocks.merge(&other.blocks);
            own.first.iter_mut().zip(&other.first).for_each(|(own, other)| own.merge(other));
            own.games.iter_mut().zip(&other.games).for_each(|(own, other)| add(own, other));
        }
    }

    /// An entrant's share of wins: in all its games, or on one side, which it plays once in a block.
    pub fn raw_rate(&self, entrant: usize, side: Option<usize>, stopping: Stopping) -> Estimate {
        match side.map(|side| self.entrants[entrant].by_side[side].wins) {
            Some(wins) => {
                Scores::from_counts(&[self.blocks() - wins, wins]).estimate_for(stopping, 0, 1)
            }
            None => self.wins.of(entrant).estimate_for(stopping, 0, self.entrants.len() as i64),
        }
    }

    /// [`Tally::raw_rate`], less luck if that was measured.
    pub fn rate(&self, entrant: usize, side: Option<usize>, stopping: Stopping) -> Estimate {
        let (scores, best) = match (&self.adjusted, side) {
            (None, _) => return self.raw_rate(entrant, side, stopping),
            (Some(adjusted), Some(side)) => (adjusted.games[entrant][side], luck::WIN),
            (Some(adjusted), None) => (adjusted.blocks.of(entrant), self.best_block()),
        };
        scores.estimate_for(stopping, 0, best).map(|rate| rate.clamp(0.0, 1.0))
    }

    /// The games that an entrant forfeited.
    pub fn faults(&self, entrant: usize) -> u64 {
        self.entrants[entrant].by_side.iter().map(|sums| sums.faults).sum()
    }

    /// The games that the other entrants forfeited.
    pub fn rivals_faults(&self, entrant: usize) -> u64 {
        (0..self.entrants.len())
            .filter(|&other| other != entrant)
            .map(|other| self.faults(other))
            .sum()
    }

    /// Whether the leader would still be clearly ahead if all the games that its rivals forfeited had gone
    /// to the other entrant.
    pub fn leads_without_forfeits(&self, leader: usize, other: usize) -> bool {
        let games = self.blocks() * self.entrants.len() as u64;
        let lead =
            self.scores().lead(leader, other).estimate(-self.best_block(), self.best_block());
        survives_forfeits(lead, self.rivals_faults(leader), games)
    }

    /// The p-value of the claim that two entrants are equally strong.
    pub fn p_value(&self, entrant: usize, other: usize) -> f64 {
        self.scores().lead(entrant, other).p_value(-self.best_block(), self.best_block(), 0.0)
    }

    /// Each entrant's wins in a block, less luck if that was measured.
    pub fn scores(&self) -> &JointScores {
        self.adjusted.as_ref().map_or(&self.wins, |adjusted| &adjusted.blocks)
    }

    /// What a win counts in those.
    pub fn win(&self) -> i64 {
        if self.is_adjusted() { luck::WIN } else { 1 }
    }

    pub fn best_block(&self) -> i64 {
        self.entrants.len() as i64 * self.win()
    }

    /// The log-likelihood ratio for the first entrant.
    pub fn llr(&self, test: &Hypotheses) -> f64 {
        match self.adjusted.as_ref().and_then(|adjusted| adjusted.first.as_ref()) {
            Some(scores) => test.llr_of_histogram(scores),
            None => test.llr(&self.entrants[0].blocks_by_wins),
        }
    }

    /// How many times the games the first entrant's plain interval needs to match its adjusted one.
    pub fn saving(&self) -> Option<f64> {
        let adjusted = self.adjusted.as_ref()?.blocks.of(0);
        let errors = [(self.wins.of(0), self.entrants.len() as i64), (adjusted, self.best_block())]
            .map(|(scores, best)| scores.margin(0, best));
        Some((errors[0] / errors[1]).powi(2))
    }

    /// Whether a stored tally can be that of a contest with these sides and blocks.
    pub fn fits(&self, sides: usize, blocks: u64) -> bool {
        /// Leaves room to add the sums of all sides and shards.
        const MAX_SUM: u64 = u64::MAX >> 4;
        let sums_fit = |sums: &Sums| {
            sums.wins.max(sums.unfinished).max(sums.faults) <= blocks
                && sums.rolls.max(sums.captures).max(sums.shortcuts) <= MAX_SUM
        };
        let entrant_fits =
            |EntrantTally { blocks_by_wins, by_side, faults_by_kind }: &EntrantTally| {
                blocks_by_wins.len() == sides + 1
                    && blocks_by_wins.iter().copied().map(u128::from).sum::<u128>() == blocks.into()
                    && by_side.len() == sides
                    && by_side.iter().all(sums_fit)
                    && faults_by_kind.values().all(|&count| count <= MAX_GAMES * sides as u64)
            };
        let adjusted_fits = |adjusted: &Adjusted| {
            adjusted.blocks.fits(sides, blocks)
                && adjusted.first.as_ref().is_none_or(|first| first.fits(blocks))
                && adjusted.games.iter().map(Vec::len).eq(vec![sides; sides])
                && adjusted.games.iter().flatten().all(|scores| scores.fits(blocks))
        };
        blocks <= MAX_GAMES
            && self.wins.fits(sides, blocks)
            && self.entrants.len() == sides
            && self.entrants.iter().all(entrant_fits)
            && self.adjusted.as_ref().is_none_or(adjusted_fits)
    }
}

/// Whether a lead in win rate would remain if these forfeited games had all gone the other way.
pub(crate) fn survives_forfeits(lead: Estimate, forfeits: u64, games: u64) -> bool {
    forfeits == 0 || lead.low > 2.0 * forfeits as f64 / games.max(1) as f64
}
