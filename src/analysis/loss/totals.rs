//! One bot's losses as sums over blocks, and their intervals.

use std::collections::BTreeMap;

use super::kinds::{Example, Mistakes, MoveKind};
use super::units::{UNITS, imagined_loss};
use crate::engine::{Outcome, Ply};
use crate::game::Game;
use crate::search::Ruling;
use crate::solver::TOLERANCE;
use crate::stats::{Estimate, JointScores, critical_value};

/// What is summed over each block.
const LOSS: usize = 0;
const MISTAKES: usize = 1;
const DECISIONS: usize = 2;
const GAMES: usize = 3;
const MEASURES: usize = 4;
type Block = [i64; MEASURES];

/// The sums of a contest's first entrant.
#[derive(Clone)]
pub(super) struct Totals {
    blocks: JointScores,
    worst_block: i64,
    pub wins: u64,
    pub unfinished: u64,
    /// The first are its own, and the second those of all the others.
    pub faults: [u64; 2],
    /// The key is what was played, and what was better.
    pub kinds: BTreeMap<[MoveKind; 2], Mistakes>,
}

impl Totals {
    pub fn new() -> Self {
        Self {
            blocks: JointScores::new(MEASURES),
            worst_block: 0,
            wins: 0,
            unfinished: 0,
            faults: [0; 2],
            kinds: BTreeMap::new(),
        }
    }

    /// Adds a block's games, and all the decisions that the bot made in them.
    pub fn add_block<'a>(
        &mut self,
        game: &Game,
        outcomes: impl Iterator<Item = &'a Outcome>,
        decisions: &[Ply],
        rulings: &[Ruling],
    ) {
        let mut block = Block::default();
        let mut by_kind = BTreeMap::<_, i64>::new();
        for (&Ply { position, roll, chosen, .. }, &Ruling { best, loss, .. }) in
            decisions.iter().zip(rulings)
        {
            let units = (loss * UNITS).round() as i64;
            block[LOSS] += units;
            block[DECISIONS] += 1;
            if loss > TOLERANCE {
                let kind_of = |mv| MoveKind::of(game, &position, mv);
                let kinds = [chosen.map_or(MoveKind::Forfeit, kind_of), kind_of(best)];
                let example =
                    chosen.map(|played| Example { position, roll, played, better: best, loss });
                self.kinds.entry(kinds).or_default().add(example);
                *by_kind.entry(kinds).or_default() += units;
                block[MISTAKES] += 1;
            }
        }
        for (kinds, loss) in by_kind {
            self.kinds.entry(kinds).or_default().add_block(loss);
        }
        for outcome in outcomes {
            block[GAMES] += 1;
            self.wins += u64::from(outcome.is_won_by(0));
            self.unfinished += u64::from(outcome.winner.is_none());
            if let Some(side) = outcome.fault {
                self.faults[usize::from(outcome.entrants[usize::from(side)] != 0)] += 1;
            }
        }
        self.add(&block);
    }

    fn add(&mut self, block: &Block) {
        self.blocks.add(block, 1);
        self.worst_block = self.worst_block.max(block[LOSS]);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other
            .kinds
            .iter()
            .for_each(|(&kinds, theirs)| self.kinds.entry(kinds).or_default().merge(theirs));
        self.blocks.merge(&other.blocks);
        self.worst_block = self.worst_block.max(other.worst_block);
        self.wins += other.wins;
        self.unfinished += other.unfinished;
        self.faults = [0, 1].map(|entrant| self.faults[entrant] + other.faults[entrant]);
    }

    pub fn games(&self) -> u64 {
        self.blocks.sums[GAMES] as u64
    }

    /// Its turns with two or more moves.
    pub fn decisions(&self) -> u64 {
        self.blocks.sums[DECISIONS] as u64
    }

    pub fn blocks(&self) -> u64 {
        self.blocks.blocks
    }

    pub fn per_decision(&self) -> Estimate {
        self.ratio(LOSS, DECISIONS, UNITS)
    }

    pub fn per_game(&self) -> Estimate {
        self.ratio(LOSS, GAMES, UNITS)
    }

    /// The share of decisions that lose more than the table's error.
    pub fn mistake_rate(&self) -> Estimate {
        let rate = self.ratio(MISTAKES, DECISIONS, 1.0);
        Estimate { high: rate.high.min(1.0), ..rate }
    }

    /// One sum over another, with an interval by the delta method, since both vary between blocks.
    fn ratio(&self, top: usize, bottom: usize, unit: f64) -> Estimate {
        let ratio_in = |sums: &[i128]| sums[top] as f64 / sums[bottom].max(1) as f64;
        let padded = self.with_imagined_blocks();
        let value = ratio_in(&self.blocks.sums);
        let centre = ratio_in(&padded.sums);
        let scatter = padded.covariance(top, top) - 2.0 * centre * padded.covariance(top, bottom)
            + centre * centre * padded.covariance(bottom, bottom);
        let unbiased = padded.blocks as f64 / (padded.blocks - 1) as f64;
        let error = (scatter.max(0.0) * unbiased).sqrt() / padded.sums[bottom] as f64;
        let margin = critical_value() * error;
        let low = (centre - margin).clamp(0.0, value);
        let high = (centre + margin).max(value);
        Estimate { value: value / unit, low: low / unit, high: high / unit }
    }

    /// One more block without a mistake, and one of nothing else. A good bot's loss comes from rare
    /// blunders, and a run that happens to hold none must not look certain.
    fn with_imagined_blocks(&self) -> JointScores {
        let mut flawless = Block::default();
        for size in [DECISIONS, GAMES] {
            flawless[size] = (self.blocks.of(size).mean().ceil() as i64).max(1);
        }
        let mut bad = flawless;

        bad[LOSS] = imagined_loss(self.worst_block);
        bad[MISTAKES] = bad[DECISIONS];
        let mut padded = self.blocks.clone();
        padded.add(&flawless, 1);
        padded.add(&bad, 1);
        padded
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// How often the loss per decision is covered, if a share of the blocks are all mistakes.
    fn coverage(bad_share: f64, blocks: u32) -> f64 {
        const SEEDS: u64 = 2000;
        const MAX_LOSS: f64 = 0.02;
        let covers = |&seed: &u64| {
            let mut rng = Pcg64Mcg::seed_from_u64(seed);
            let mut losses = Totals::new();
            for _ in 0..blocks {
                let decisions = rng.random_range(1..40);
                let mistakes = decisions * i64::from(rng.random_bool(bad_share));
                let each = rng.random_range(0..=(MAX_LOSS * UNITS) as i64);
                losses.add(&[mistakes * each, mistakes, decisions, 2]);
            }
            let Estimate { low, high, .. } = losses.per_decision();
            (low..=high).contains(&(bad_share * MAX_LOSS / 2.0))
        };
        (0..SEEDS).filter(covers).count() as f64 / SEEDS as f64
    }

    #[test]
    fn intervals_cover_the_truth_when_mistakes_cluster_or_are_rare() {
        let free = coverage(0.5, 500);
        assert!((0.93..=0.97).contains(&free), "{free}");
        for (bad_share, blocks) in [(0.5, 10), (0.1, 50), (0.02, 500), (0.0005, 200)] {
            let covered = coverage(bad_share, blocks);
            assert!(covered >= 0.93, "{bad_share} of {blocks} blocks: {covered}");
        }
    }
}
