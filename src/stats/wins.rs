//! The wins of all entrants at a table, block by block.

use serde::{Deserialize, Serialize};

/// Integer sums from which the covariance of the entrants' block scores follows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WinTally {
    pub blocks: u64,
    /// Each entrant's wins.
    pub wins: Vec<u64>,
    /// `products[a][b]` sums, over the blocks, the wins of `a` times the wins of `b`.
    pub products: Vec<Vec<u64>>,
}

impl WinTally {
    pub fn new(entrants: usize) -> Self {
        Self { blocks: 0, wins: vec![0; entrants], products: vec![vec![0; entrants]; entrants] }
    }

    /// Adds `blocks` blocks, in each of which entrant `k` won `wins[k]` games.
    pub fn add(&mut self, wins: &[u64], blocks: u64) {
        self.blocks += blocks;
        for ((total, products), own) in self.wins.iter_mut().zip(&mut self.products).zip(wins) {
            *total += own * blocks;
            products.iter_mut().zip(wins).for_each(|(sum, other)| *sum += own * other * blocks);
        }
    }

    /// The covariance of two entrants' total wins.
    pub(super) fn covariance(&self, a: usize, b: usize) -> f64 {
        let expected = self.wins[a] as f64 * self.wins[b] as f64 / self.blocks.max(1) as f64;
        self.products[a][b] as f64 - expected
    }
}
