//! Makes a model into a card, with small whole weights that a person can add up.
//!
//! With such weights many moves tie, so the last steps go by the real loss and not by the smoothed one.

use std::sync::Arc;

use super::model::Model;
use super::rounding::largest;
use super::sample::{Sample, Values};
use super::screen::Screen;
use super::search::Search;
use super::vocabulary::TermId;
use crate::error::Result;
use crate::system::Work;

/// No weight is larger.
const LARGEST: f64 = 20.0;
/// The weightiest term is scaled to each of these. One that is then too large mostly wins anyway.
const SCALES: [f64; 8] = [6.0, 10.0, 15.0, 20.0, 27.0, 36.0, 48.0, 64.0];
/// A term is tried in the place of another with each of these weights, and their negatives.
const TRIED_WEIGHTS: [f64; 5] = [1.0, 2.0, 3.0, 5.0, 9.0];
/// So many other terms are tried.
const RESERVES: usize = 32;
const PASSES: usize = 3;
/// An exchange takes in so many terms, and the next number if that gains nothing.
const EXTRAS: [usize; 2] = [2, 4];
/// An exchange must save this much cost.
const LEAST_GAIN: f64 = 0.005;

/// A model with its loss.
type Rated = (f64, Model);

/// Tries each scale, and then changes single weights by one while that lowers the loss.
pub(super) fn rounded(model: &Model, sample: &Sample) -> Model {
    let at_scale = |top: f64| {
        let whole = |weight: &f64| {
            let size = (weight.abs() * top / largest(model)).round();
            size.clamp(1.0, LARGEST).copysign(*weight)
        };
        let model = Model { weights: model.weights.iter().map(whole).collect(), ..model.clone() };
        polished(model, sample)
    };
    let best = SCALES.map(at_scale).into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|it| it.1).unwrap_or_default()
}

/// The best card that is found from this model, or from nothing.
pub(super) fn best(model: &Model, search: &Search, screen: &Screen, work: &Work) -> Result<Model> {
    // Pruning can leave several terms that imitate one, which a plain search from nothing does not.
    let mut plain = Model::default();
    while plain.size() < model.size()
        && let Some(grown) = search.grown(&plain, screen, 1)?
    {
        work.check_cancel()?;
        plain = search.fitted(grown).1;
    }
    let mut best = (f64::INFINITY, Model::default());
    for start in [model, &plain].into_iter().filter(|it| it.size() == model.size()) {
        let card = with_reserves(&exchanged(start, search, screen, work)?, search, screen, work)?;
        if card.0 < best.0 {
            best = card;
        }
    }
    Ok(best.1)
}

/// Rounds the model, and then replaces terms by others that suit whole weights better.
fn with_reserves(model: &Model, search: &Search, screen: &Screen, work: &Work) -> Result<Rated> {
    let sample = search.sample;
    let mut pool = model.clone();
    while pool.size() < model.size() + RESERVES
        && let Some(grown) = search.grown(&pool, screen, RESERVES)?
    {
        work.check_cancel()?;
        pool = grown;
        pool.fit(sample);
    }

    let mut best = polished(rounded(model, sample), sample);
    for _ in 0..PASSES {
        let before = best.0;
        for slot in 0..model.size() {
            work.check_cancel()?;
            let reserves = pool.terms.iter().copied().zip(&pool.values);
            let reserves = reserves.filter(|(term, _)| !best.1.terms.contains(term));
            let replaced =
                reserves.map(|(term, values)| replaced(&best.1, slot, term, values, sample));
            let Some((_, changed)) = replaced.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            let changed = polished(changed, sample);
            if changed.0 < best.0 {
                best = changed;
            }
        }
        if best.0 == before {
            break;
        }
    }
    Ok(best)
}

/// Takes in a few more terms and drops as many, for as long as that gains.
///
/// Each of so few terms matters too much for a quadratic to tell what it is worth. So all are tried.
fn exchanged(model: &Model, search: &Search, screen: &Screen, work: &Work) -> Result<Model> {
    let mut best = search.fitted(model.clone());
    let mut extras = EXTRAS.into_iter();
    while let Some(extra) = extras.next() {
        let mut changed = best.clone();
        for _ in 0..extra {
            work.check_cancel()?;
            let Some(grown) = search.grown(&changed.1, screen, 1)? else { break };
            changed = search.fitted(grown);
        }
        while changed.1.size() > model.size() {
            work.check_cancel()?;
            let without = |index: usize| {
                let mut rest = changed.1.clone();
                rest.remove(index);
                search.fitted(rest)
            };
            let all = search.sample.each(changed.1.size(), &without);
            changed = all.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        }
        if changed.0 < best.0 - LEAST_GAIN {
            best = changed;
            extras = EXTRAS.into_iter();
        }
    }
    Ok(best.1)
}

/// The model with this term in the slot, at the best of the weights that are tried.
fn replaced(
    model: &Model,
    slot: usize,
    term: TermId,
    values: &Arc<Values>,
    sample: &Sample,
) -> Rated {
    let mut changed = model.clone();
    changed.terms[slot] = term;
    changed.values[slot] = values.clone();
    let mut best = (f64::INFINITY, 0.0);
    for weight in TRIED_WEIGHTS.into_iter().flat_map(|size| [size, -size]) {
        changed.weights[slot] = weight;
        let loss = changed.loss(sample);
        if loss < best.0 {
            best = (loss, weight);
        }
    }
    changed.weights[slot] = best.1;
    (best.0, changed)
}

fn polished(mut model: Model, sample: &Sample) -> Rated {
    let mut loss = model.loss(sample);
    loop {
        let before = loss;
        for index in 0..model.weights.len() {
            for change in [-1.0, 1.0] {
                let mut changed = model.clone();
                changed.weights[index] += change;
                if !(1.0..=LARGEST).contains(&changed.weights[index].abs()) {
                    continue;
                }
                let changed_loss = changed.loss(sample);
                if changed_loss < loss {
                    loss = changed_loss;
                    model = changed;
                }
            }
        }
        if loss == before {
            return (loss, model);
        }
    }
}
