//! The scores of several entrants on the same dice, block by block.

use serde::{Deserialize, Serialize};

use super::Scores;

/// Integer sums from which the variance of any weighted sum of the entrants' block scores follows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct JointScores {
    pub blocks: u64,
    /// There is one for each entrant.
    pub sums: Vec<i128>,
    /// `products[a][b]`, for `b` up to `a`, sums the score of `a` times that of `b`.
    products: Vec<Vec<i128>>,
}

impl JointScores {
    pub fn new(entrants: usize) -> Self {
        let products = (1..=entrants).map(|length| vec![0; length]).collect();
        Self { blocks: 0, sums: vec![0; entrants], products }
    }

    /// Adds `blocks` blocks, in each of which entrant `k` scored `scores[k]`.
    #[inline]
    pub fn add(&mut self, scores: &[i64], blocks: u64) {
        self.blocks += blocks;
        for ((sum, products), &own) in self.sums.iter_mut().zip(&mut self.products).zip(scores) {
            let total = i128::from(own) * i128::from(blocks);
            *sum += total;
            for (product, &other) in products.iter_mut().zip(scores) {
                *product += total * i128::from(other);
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.blocks += other.blocks;
        let own = self.sums.iter_mut().chain(self.products.iter_mut().flatten());
        own.zip(other.numbers()).for_each(|(own, other)| *own += other);
    }

    /// One entrant's scores.
    pub fn of(&self, entrant: usize) -> Scores {
        self.weighted(&[(entrant, 1)])
    }

    /// One entrant's scores less another's.
    pub fn lead(&self, entrant: usize, other: usize) -> Scores {
        self.weighted(&[(entrant, 1), (other, -1)])
    }

    /// The sum of some entrants' scores, each times a weight.
    pub fn weighted(&self, terms: &[(usize, i64)]) -> Scores {
        let mut scores = Scores { blocks: self.blocks, ..Scores::default() };
        for &(entrant, weight) in terms {
            scores.sum += i128::from(weight) * self.sums[entrant];
            for &(other, other_weight) in terms {
                scores.squares += i128::from(weight * other_weight) * self.product(entrant, other);
            }
        }
        scores
    }

    /// The covariance of two entrants' total scores.
    pub fn covariance(&self, a: usize, b: usize) -> f64 {
        let expected = self.sums[a] as f64 * self.sums[b] as f64 / self.blocks.max(1) as f64;
        self.product(a, b) as f64 - expected
    }

    /// Whether stored sums can be those of this many entrants and blocks.
    pub fn fits(&self, entrants: usize, blocks: u64) -> bool {
        self.blocks == blocks
            && self.sums.len() == entrants
            && self.products.iter().map(Vec::len).eq(1..=entrants)
            && self.numbers().all(Scores::is_in_range)
    }

    fn product(&self, a: usize, b: usize) -> i128 {
        self.products[a.max(b)][a.min(b)]
    }

    fn numbers(&self) -> impl Iterator<Item = i128> {
        self.sums.iter().chain(self.products.iter().flatten()).copied()
    }
}
