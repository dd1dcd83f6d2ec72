//! Seeded draws from known distributions, to test the statistics against the truth.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

pub struct Sampler(Pcg64);

impl Sampler {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    /// An index, drawn in proportion to its weight.
    pub fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.0.next_u32() as f64 / 2f64.powi(32) * weights.iter().sum::<f64>();
        let reached = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(reached).unwrap_or(weights.len() - 1)
    }

    /// How many of `blocks` blocks got each score.
    pub fn counts(&mut self, chances: &[f64], blocks: u64) -> Vec<u64> {
        let mut counts = vec![0; chances.len()];
        (0..blocks).for_each(|_| counts[self.pick(chances)] += 1);
        counts
    }
}

/// The true rate when a block scores `k` with chance `chances[k]`.
pub fn true_rate(chances: &[f64]) -> f64 {
    let mean: f64 = chances.iter().enumerate().map(|(score, chance)| score as f64 * chance).sum();
    mean / (chances.len() - 1) as f64
}

/// The share of seeds for which something happens.
pub fn frequency(seeds: u64, happens: impl Fn(&mut Sampler) -> bool) -> f64 {
    (0..seeds).filter(|&seed| happens(&mut Sampler::new(seed))).count() as f64 / seeds as f64
}
