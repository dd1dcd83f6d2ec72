//! Changes the terms of a model: it adds some, drops one, or swaps one for a better.

use std::sync::Arc;

use tiny_sort::stable::sort_by;

use super::model::{Model, Quadratic};
use super::regression::Regression;
use super::sample::{Sample, Values};
use super::screen::{Prospect, Screen};
use super::text::Writer;
use super::vocabulary::{TermId, Vocabulary};
use crate::error::{Result, ensure};

/// A swap must gain this much.
const LEAST_GAIN: f64 = 0.0003;
/// A term with less novelty only repeats the model's own.
pub(super) const LEAST_NOVELTY: f64 = 0.002;
/// So many of the most promising changes are tried.
const TRIES: usize = 8;
/// So many terms are added at once.
const ADDED_AT_ONCE: usize = 4;
/// They are picked from this many.
const WEIGHED: usize = 40;

pub(super) struct Search<'a> {
    pub sample: &'a Sample,
    pub vocabulary: &'a Vocabulary,
    pub writer: &'a Writer,
    /// A term must save this much cost for each unit of its length.
    pub price_of_length: f64,
}

/// One more term, perhaps in the place of another.
struct Change {
    term: TermId,
    /// The index of the term that goes.
    replaced: Option<usize>,
    /// The change of each weight, with the new term's last.
    step: Vec<f64>,
    /// What it is expected to save, with the price of length counted.
    gain: f64,
}

impl Search<'_> {
    pub fn values(&self, term: TermId) -> Result<Arc<Values>> {
        let text = self.writer.lone(&self.vocabulary.term(term).expression);
        let values = self.sample.leads(&text)?;
        ensure!(
            in "from",
            values.iter().flatten().all(|value| value.abs() < 1e15),
            "some of its scores are infinite, vast or no numbers, so nothing can be added to them: mend that"
        );
        Ok(Arc::new(values))
    }

    pub fn model(&self, weighted: &[(TermId, f64)]) -> Result<Model> {
        let values = self.sample.each(weighted.len(), &|index| self.values(weighted[index].0));
        Ok(Model {
            terms: weighted.iter().map(|it| it.0).collect(),
            values: values.into_iter().collect::<Result<_>>()?,
            weights: weighted.iter().map(|it| it.1).collect(),
        })
    }

    /// The model with up to `room` of the most promising terms, if any term is new to it.
    pub fn grown(&self, model: &Model, screen: &Screen, room: usize) -> Result<Option<Model>> {
        let near = model.quadratic(self.sample);
        let prospects = screen.prospects(self.sample, model, &near);
        let novel = prospects.iter().filter(|it| it.novelty > LEAST_NOVELTY);
        let mut additions: Vec<Change> = novel.map(|it| self.addition(&near, it)).collect();
        sort_by(&mut additions, |a, b| b.gain.total_cmp(&a.gain));

        // The best terms are often much alike, so they are weighed against each other before any is taken.
        let mut wide = model.clone();
        let listed: Vec<(TermId, f64)> =
            additions.iter().take(WEIGHED).map(|it| (it.term, 0.0)).collect();
        let listed = self.model(&listed)?;
        for (term, values) in listed.terms.into_iter().zip(listed.values) {
            wide = wide.with(term, values);
        }
        let mut regression = Regression::of(&wide, self.sample);
        (0..model.terms.len()).for_each(|index| regression.admit(index));
        let mut grown = model.clone();
        for _ in 0..room.min(ADDED_AT_ONCE) {
            let gain = |index: usize| {
                Some((regression.gain(index)? - self.price(&wide.terms[index..=index]), index))
            };
            let gains = (model.terms.len()..wide.terms.len()).filter_map(gain);
            let Some((_, best)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            regression.admit(best);
            grown = grown.with(wide.terms[best], wide.values[best].clone());
        }
        Ok((grown.size() > model.size()).then_some(grown))
    }

    /// The term that is missed least, and the model without it. The model must have a term of its own.
    pub fn pruned(&self, model: &Model) -> (TermId, Model) {
        let inverse = model.quadratic(self.sample).inverse;
        let harm = |index: usize| {
            let lost = model.weights[index] * model.weights[index] / inverse[index][index] / 2.0;
            lost - self.price(&model.terms[index..=index])
        };
        let mut suspects: Vec<usize> =
            (0..model.terms.len()).filter(|&index| model.terms[index] != TermId::Earlier).collect();
        sort_by(&mut suspects, |&a, &b| harm(a).total_cmp(&harm(b)));

        let mut tried = Vec::new();
        for &index in suspects.iter().take(TRIES) {
            // The other terms make up for it as the quadratic says, unless that is worse than nothing.
            for shift in [model.weights[index] / inverse[index][index], 0.0] {
                let mut rest = model.clone();
                rest.weights
                    .iter_mut()
                    .zip(&inverse[index])
                    .for_each(|(it, like)| *it -= shift * like);
                rest.remove(index);
                tried.push((
                    rest.cost(self.sample) + self.price(&rest.terms),
                    model.terms[index],
                    rest,
                ));
            }
        }
        let least = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        least.map_or((TermId::Earlier, Model::default()), |(_, term, rest)| (term, rest))
    }

    /// The model after the best swap, if that gains on its present `cost`.
    pub fn swapped(&self, model: &Model, cost: f64, screen: &Screen) -> Result<Option<Model>> {
        let near = model.quadratic(self.sample);
        let prospects = screen.prospects(self.sample, model, &near);
        let swaps = prospects.iter().filter_map(|it| self.swap(model, &near, it));
        let swaps = swaps.filter(|swap| swap.gain > LEAST_GAIN).collect();
        let wanted = cost + self.price(&model.terms) - LEAST_GAIN;
        Ok(self.best(model, swaps)?.filter(|it| it.0 < wanted).map(|it| it.1))
    }

    /// The model with its best weights, and its cost with the price of length counted.
    pub fn fitted(&self, mut model: Model) -> (f64, Model) {
        (model.fit(self.sample) + self.price(&model.terms), model)
    }

    fn price(&self, terms: &[TermId]) -> f64 {
        terms.iter().map(|&term| self.price_of_length * self.vocabulary.length(term)).sum()
    }

    fn addition(&self, near: &Quadratic, prospect: &Prospect) -> Change {
        let weight = -prospect.slope / prospect.curvature;
        let others =
            near.step.iter().zip(&prospect.likeness).map(|(step, like)| step - weight * like);
        Change {
            term: prospect.term,
            replaced: None,
            step: others.chain([weight]).collect(),
            gain: -weight * prospect.slope / 2.0 - self.price(&[prospect.term]),
        }
    }

    /// Adds the term, and takes out the one that the others can then best make up for.
    fn swap(&self, model: &Model, near: &Quadratic, prospect: &Prospect) -> Option<Change> {
        let Prospect { likeness, curvature, .. } = prospect;
        let mut change = self.addition(near, prospect);
        // This is the inverse curvature of the model that has both terms.
        let inverse =
            |a: usize, b: usize| near.inverse[a][b] + likeness[a] * likeness[b] / curvature;
        let weight = |index: usize| model.weights[index] + change.step[index];
        let harm = |index: usize| {
            let lost = weight(index) * weight(index) / inverse(index, index) / 2.0;
            lost - self.price(&[model.terms[index]])
        };
        let own = (0..model.terms.len()).filter(|&index| model.terms[index] != TermId::Earlier);
        let replaced = own.min_by(|&a, &b| harm(a).total_cmp(&harm(b)))?;
        change.gain -= harm(replaced);

        let shift = weight(replaced) / inverse(replaced, replaced);
        for index in 0..model.terms.len() {
            change.step[index] -= shift * inverse(index, replaced);
        }
        change.step[model.terms.len()] += shift * likeness[replaced] / curvature;
        Some(Change { replaced: Some(replaced), ..change })
    }

    /// Tries the most promising changes, and fits the best. Its cost has the price of length counted.
    fn best(&self, model: &Model, mut changes: Vec<Change>) -> Result<Option<(f64, Model)>> {
        sort_by(&mut changes, |a, b| b.gain.total_cmp(&a.gain));
        changes.truncate(TRIES);
        let tried = self.sample.each(changes.len(), &|index| self.tried(model, &changes[index]));
        let tried = tried.into_iter().collect::<Result<Vec<_>>>()?;
        let best = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.map(|(_, model)| self.fitted(model)))
    }

    fn tried(&self, model: &Model, change: &Change) -> Result<(f64, Model)> {
        let mut changed = model.with(change.term, self.values(change.term)?);
        let mut step = change.step.clone();
        if let Some(replaced) = change.replaced {
            changed.weights.iter_mut().zip(&step).for_each(|(weight, step)| *weight += step);
            changed.remove(replaced);
            step = changed.quadratic(self.sample).step;
        }
        let cost = changed.cost(self.sample);
        let cost = changed.descend(self.sample, &step, cost);
        Ok((cost + self.price(&changed.terms), changed))
    }
}
