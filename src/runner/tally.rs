//! What a run has counted. All of it is integers, which merge in any order.

use std::ops::{AddAssign, ControlFlow, Range};

use serde::{Deserialize, Serialize};

use super::spread::{Worker, spread};
use super::{Machine, Watch};
use crate::error::Result;
use crate::game::MAX_ARMS;
use crate::play::{Contest, Outcome};
use crate::stats::Scores;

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
    /// For each earlier entrant: the sum over blocks of its wins times this one's.
    pub products: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub blocks: u64,
    pub entrants: Vec<EntrantTally>,
}

impl Tally {
    pub fn new(contest: &Contest) -> Self {
        let sides = contest.entrants.len();
        let entrant = |earlier| EntrantTally {
            blocks_by_wins: vec![0; sides + 1],
            by_side: vec![Sums::default(); sides],
            products: vec![0; earlier],
        };
        Self { blocks: 0, entrants: (0..sides).map(entrant).collect() }
    }

    /// Adds the games of one block.
    #[inline]
    pub fn add_block(&mut self, block: &[Outcome]) {
        let mut wins = [0; MAX_ARMS];
        for outcome in block {
            for (side, &entrant) in outcome.entrants[..block.len()].iter().enumerate() {
                let has_won = outcome.winner == Some(side as u8);
                wins[usize::from(entrant)] += usize::from(has_won);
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
            entrant.blocks_by_wins[own] += 1;
            entrant
                .products
                .iter_mut()
                .zip(wins)
                .for_each(|(product, other)| *product += (own * other) as u64);
        }
        self.blocks += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.blocks += other.blocks;
        for (entrant, other) in self.entrants.iter_mut().zip(&other.entrants) {
            entrant
                .blocks_by_wins
                .iter_mut()
                .zip(&other.blocks_by_wins)
                .for_each(|(count, other)| *count += other);
            entrant
                .by_side
                .iter_mut()
                .zip(&other.by_side)
                .for_each(|(sums, other)| *sums += *other);
            entrant
                .products
                .iter_mut()
                .zip(&other.products)
                .for_each(|(product, other)| *product += other);
        }
    }

    /// One entrant's wins less another's, block by block.
    pub fn lead(&self, entrant: usize, other: usize) -> Scores {
        let [own, others] =
            [entrant, other].map(|index| Scores::from_counts(&self.entrants[index].blocks_by_wins));
        let product = i128::from(self.entrants[entrant.max(other)].products[entrant.min(other)]);
        Scores {
            blocks: self.blocks,
            sum: own.sum - others.sum,
            squares: own.squares + others.squares - 2 * product,
        }
    }

    /// Plays the blocks and adds them, calling `grown` now and then. After an error or a stop, the
    /// tally holds the blocks up to the first that is missing.
    pub fn play(
        &mut self,
        contest: &Contest,
        blocks: Range<u64>,
        machine: &Machine,
        watch: &dyn Watch,
        mut grown: impl FnMut(&Self) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let digest = |worker: &mut Worker, blocks| {
            let mut part = Self::new(contest);
            worker
                .play(&blocks)?
                .chunks(contest.entrants.len())
                .for_each(|block| part.add_block(block));
            Ok(part)
        };
        spread(contest, blocks, machine, watch, digest, |part| {
            self.merge(&part);
            grown(self)
        })
    }
}
