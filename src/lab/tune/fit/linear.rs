//! A strategy whose scores are sums of its parameters times terms. Those terms are found once, and
//! its loss and the slope of that then follow from them, far sooner than it could be asked.

use rayon::prelude::*;

use super::Fit;
use crate::error::Result;
use crate::lab::judged::Judged;
use crate::lab::smoothed::{Smoothed, dot};
use crate::lab::tune::space::Space;
use crate::lab::tune::space::random_point;
use crate::strategy::Spec;

/// Rounding may take a score this far from its sum, as a share of the decision's largest score.
const ROUNDING: f32 = 1e-3;
const DECISIONS_IN_BLOCK: usize = 256;

pub(super) struct Linear {
    blocks: Vec<Block>,
    decisions: usize,
}

/// Some decisions' moves. Each decision's are in the order in which ties go, and have no pass.
struct Block {
    /// Each move has the start's score, and then its slope along each parameter. Those of the
    /// decision's first move are subtracted from all of them.
    terms: Vec<Vec<f32>>,
    /// There is one for each move, measured in wins.
    losses: Vec<f32>,
    /// These are the numbers of moves in the decisions.
    counts: Vec<u8>,
}

/// Means over the decisions, for one weight on each term.
pub(super) struct Measured {
    /// This is the loss of the best-scored move.
    pub loss: f64,
    /// Of a move that is drawn by the softmax of the scores.
    pub soft_loss: f64,
    /// That, less the entropy of the draw times a price. It is what a fit makes small.
    pub cost: f64,
    /// This is the cost's slope along each weight.
    pub slope: Vec<f64>,
}

impl Linear {
    /// Finds the terms by moving each parameter to the far end of its range. It returns `None` if the strategy
    /// gives no scores.
    pub fn of(fit: &Fit, space: &Space) -> Result<Option<Self>> {
        let (mut blocks, places) = Block::layout(fit);
        let Some(start) = relative_scores(fit, &space.start, &places)? else { return Ok(None) };
        let origin = space.values(&space.start);
        for (block, start) in blocks.iter_mut().zip(&start) {
            block.terms.push(start.clone());
        }
        for (index, [low, high]) in space.bounds().into_iter().enumerate() {
            let mut values = origin.clone();
            values[index] = if origin[index] - low < high - origin[index] { high } else { low };
            let spec = space.spec_with(&values)?;
            let Some(moved) = relative_scores(fit, &spec, &places)? else { return Ok(None) };
            let distance = (values[index] - origin[index]) as f32;
            for (block, moved) in blocks.iter_mut().zip(moved) {
                let slopes = moved
                    .iter()
                    .zip(&block.terms[0])
                    .map(|(moved, start)| (moved - start) / distance);
                block.terms.push(slopes.collect());
            }
        }
        Ok(Some(Self { blocks, decisions: fit.decisions.len() }))
    }

    /// Whether the sums are the strategy's scores at some points all over the space.
    pub fn holds(&self, fit: &Fit, space: &Space) -> Result<bool> {
        let places = Block::layout(fit).1;
        for number in 0..4 {
            let spec = space.spec_at(&random_point(space.keys().count(), number))?;
            let weights = Self::weights(space, &spec);
            let Some(real) = relative_scores(fit, &spec, &places)? else { return Ok(false) };
            let agrees = |(block, real): (&Block, &Vec<f32>)| {
                let largest = real.iter().fold(0.0, |most, score| score.abs().max(most));
                let mut pairs = block.scores(&weights).into_iter().zip(real);
                pairs.all(|(sum, real)| (sum - real).abs() <= ROUNDING * largest)
            };
            if !self.blocks.iter().zip(&real).all(agrees) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The weights of the terms that give this strategy's scores.
    pub fn weights(space: &Space, spec: &Spec) -> Vec<f64> {
        let changes = space.values(spec).into_iter().zip(space.values(&space.start));
        [1.0].into_iter().chain(changes.map(|(to, from)| to - from)).collect()
    }

    /// The root mean square of each term.
    pub fn sizes(&self) -> Vec<f64> {
        let size = |term: usize| {
            let all = self.blocks.iter().flat_map(|block| &block.terms[term]);
            (all.map(|&it| f64::from(it * it)).sum::<f64>() / self.decisions as f64).sqrt()
        };
        (0..self.blocks[0].terms.len()).map(size).collect()
    }

    /// `price` is that of the entropy. Blocks are summed in their order, so threads change no digit.
    pub fn measure(&self, weights: &[f64], price: f64) -> Measured {
        let parts: Vec<Measured> =
            self.blocks.par_iter().map(|it| it.sums(weights, price as f32)).collect();
        let mean = |of: &dyn Fn(&Measured) -> f64| {
            parts.iter().map(of).sum::<f64>() / self.decisions as f64
        };
        Measured {
            loss: mean(&|part| part.loss),
            soft_loss: mean(&|part| part.soft_loss),
            cost: mean(&|part| part.cost),
            slope: (0..weights.len()).map(|term| mean(&|part| part.slope[term])).collect(),
        }
    }
}

/// Each move of a block has its place among all moves, and the place of its decision's first move.
type Places = Vec<[usize; 2]>;

/// There is a list for each block. It returns `None` unless every move has a score that is a number.
fn relative_scores(fit: &Fit, spec: &Spec, places: &[Places]) -> Result<Option<Vec<Vec<f32>>>> {
    let parts =
        fit.ask(spec, &fit.decisions, |referee, decisions, _| referee.scores_of_many(decisions))?;
    let Some(scores) = parts.into_iter().collect::<Option<Vec<_>>>().map(|parts| parts.concat())
    else {
        return Ok(None);
    };
    let relative = |&[own, first]: &[usize; 2]| {
        Some((scores.get(own)? - scores.get(first)?) as f32).filter(|it| it.is_finite())
    };
    Ok(places.iter().map(|places| places.iter().map(relative).collect()).collect())
}

impl Block {
    /// Blocks with no terms yet.
    fn layout(fit: &Fit) -> (Vec<Self>, Vec<Places>) {
        let mut offset = 0;
        let block = |decisions: &[Judged]| {
            let mut losses = Vec::new();
            let mut counts = Vec::new();
            let mut places = Vec::new();
            for judged in decisions {
                let order = judged.order_of_ties(&fit.game);
                losses.extend(order.iter().map(|&index| judged.loss(index)));
                counts.push(order.len() as u8);
                places.extend(order.iter().map(|index| [offset + index, offset + order[0]]));
                offset += judged.losses.len();
            }
            (Self { terms: Vec::new(), losses, counts }, places)
        };
        fit.decisions.chunks(DECISIONS_IN_BLOCK).map(block).unzip()
    }

    fn scores(&self, weights: &[f64]) -> Vec<f32> {
        let mut scores = vec![0.0; self.losses.len()];
        for (terms, &weight) in self.terms.iter().zip(weights) {
            scores.iter_mut().zip(terms).for_each(|(score, term)| *score += weight as f32 * term);
        }
        scores
    }

    fn sums(&self, weights: &[f64], price: f32) -> Measured {
        let mut sums = Measured { loss: 0.0, soft_loss: 0.0, cost: 0.0, slope: Vec::new() };
        let scores = self.scores(weights);
        let mut pulls = vec![0.0; self.losses.len()];
        let mut end = 0;
        for &count in &self.counts {
            let moves = end..end + usize::from(count);
            end = moves.end;
            let scores = &scores[moves.clone()];
            let losses = &self.losses[moves.clone()];
            let chances = &mut pulls[moves];
            let smoothed = Smoothed::of(scores, losses, price, chances);
            sums.loss += f64::from(losses[smoothed.best]);
            sums.soft_loss += f64::from(smoothed.loss);
            sums.cost += f64::from(smoothed.cost);
            // Each chance becomes the slope of the cost along its move's score.
            (0..).zip(chances).for_each(|(mv, chance)| *chance *= smoothed.excess(mv));
        }
        sums.slope = self.terms.iter().map(|terms| dot(terms, &pulls)).collect();
        sums
    }
}
