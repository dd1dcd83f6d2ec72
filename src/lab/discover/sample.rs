//! Judged decisions, laid out so that a formula can score all their moves at once.

use std::ops::Range;
use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;
use tiny_sort::stable::sort_by_key;

use crate::error::{Result, ensure};
use crate::game::{Game, Move};
use crate::lab::judged::Judged;
use crate::lab::smoothed::PRICE;
use crate::strategy::SavedDecision;
use crate::strategy::formula::{Batch, Scorer};
use crate::system::{Kernel, Work};

/// A number for each move of each block.
pub(super) type Values = Vec<Vec<f32>>;

/// Some decisions. The moves of each are in the order in which ties go, and have no pass.
pub(super) struct Block {
    batch: Batch,
    pub decisions: Vec<SavedDecision>,
    /// The moves of each decision, among those of the block.
    pub spans: Vec<Range<usize>>,
    /// There is one for each move, measured in wins.
    pub losses: Vec<f32>,
}

pub(super) struct Sample {
    game: Arc<Game>,
    pub blocks: Vec<Block>,
    pub decisions: usize,
    /// The price of entropy in the smoothed loss.
    pub price: f32,
    pub kernel: Kernel,
    pool: ThreadPool,
}

impl Sample {
    /// It leaves out gives, and decisions that a formula would not be asked about. Entropy gets `softness`
    /// times its usual price.
    pub fn new(game: &Arc<Game>, judged: &[Judged], softness: f64, work: &Work) -> Result<Self> {
        let ordered = judged.iter().map(|it| (it, it.order_of_ties(game)));
        let mut usable: Vec<(&Judged, Vec<usize>)> =
            ordered.filter(|(it, order)| it.saved.roll.is_some() && order.len() > 1).collect();
        ensure!(
            !usable.is_empty(),
            "the games at this table offer no choice between two moves, so there is nothing to find"
        );
        // Loops over the moves are much faster when one decision has as many as the last.
        sort_by_key(&mut usable, |(_, order)| order.len());
        let blocks: Vec<Block> =
            usable.chunks(Batch::SIZE).map(|it| Block::new(game, it)).collect();

        let mut random_loss = 0.0;
        for block in &blocks {
            for span in &block.spans {
                let total: f32 = block.losses[span.clone()].iter().sum();
                random_loss += f64::from(total) / (span.len() * usable.len()) as f64;
            }
        }
        Ok(Self {
            game: game.clone(),
            blocks,
            decisions: usable.len(),
            // Even where no move loses anything, the costs must have a unit.
            price: (softness * PRICE * random_loss).max(1e-9) as f32,
            kernel: work.kernel,
            pool: work.thread_pool()?,
        })
    }

    /// What a formula gives to each move.
    pub fn scores(&self, text: &str) -> Result<Values> {
        let mut scorer = Scorer::new(text, &self.game, self.kernel)?;
        Ok(self.blocks.iter().map(|block| scorer.scores(&block.batch)).collect())
    }

    /// What a formula gives to each move, less what it gives to the first move of the same decision.
    pub fn leads(&self, text: &str) -> Result<Values> {
        let mut values = self.scores(text)?;
        for (block, scores) in self.blocks.iter().zip(&mut values) {
            for span in &block.spans {
                let first = scores[span.start];
                scores[span.clone()].iter_mut().for_each(|score| *score -= first);
            }
        }
        Ok(values)
    }

    /// Does a task for each number below `count`, on all threads.
    pub fn each<T: Send>(&self, count: usize, task: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
        self.pool.install(|| (0..count).into_par_iter().map(task).collect())
    }

    /// Means for one decision, from the sums of each block. Those are added in their order, so threads
    /// change no digit.
    pub fn means(&self, sums_of_block: &(dyn Fn(usize) -> Vec<f32> + Sync)) -> Vec<f64> {
        let parts = self.each(self.blocks.len(), sums_of_block);
        let mut means = vec![0.0; parts[0].len()];
        for part in parts {
            means.iter_mut().zip(part).for_each(|(mean, sum)| *mean += f64::from(sum));
        }
        means.iter_mut().for_each(|mean| *mean /= self.decisions as f64);
        means
    }
}

impl Block {
    fn new(game: &Game, decisions: &[(&Judged, Vec<usize>)]) -> Self {
        let mut block = Self {
            batch: Batch::new(),
            decisions: Vec::new(),
            spans: Vec::new(),
            losses: Vec::new(),
        };
        for (judged, order) in decisions {
            let Some(roll) = judged.saved.roll else { continue };
            let moves: Vec<Move> = order.iter().map(|&index| judged.saved.moves[index]).collect();
            block.batch.push(game, &judged.saved.position, roll, &moves);
            block.spans.push(block.losses.len()..block.losses.len() + moves.len());
            block.losses.extend(order.iter().map(|&index| judged.loss(index)));
            let mut decision = judged.saved.clone();
            decision.moves = moves;
            block.decisions.push(decision);
        }
        block
    }
}
