//! Puts a model's terms in the order of their worth, and measures them on decisions that were not fitted.

use super::discovery::Discovery;
use super::model::Model;
use super::sample::Sample;
use super::search::Search;
use super::vocabulary::TermId;
use super::{DiscoverResult, Example, FoundTerm, card, rounding};
use crate::error::Result;
use crate::lab::smoothed::best_scored;

/// The result, but for its trial. The model has its final weights, and was fitted to the sample `fitted`.
pub(super) fn describe(
    discovery: &Discovery,
    model: &Model,
    fitted: &Sample,
    held_out: &Sample,
) -> Result<DiscoverResult> {
    let rounded = |model: &Model| match discovery.request.card {
        true => card::rounded(model, fitted),
        false => rounding::to_digits(model),
    };
    let weighted = |model: &Model| -> Vec<(TermId, f64)> {
        model.terms.iter().copied().zip(model.weights.iter().copied()).collect()
    };
    let by_worth = Search { price_of_length: 0.0, ..discovery.search(fitted) };
    let test = discovery.search(held_out);
    let whole = test.model(&weighted(model))?;

    // The terms leave one by one, so each formula on the way is the first part of the whole.
    let mut terms = Vec::new();
    let mut order = Vec::new();
    let mut part = model.clone();
    part.sharpen(fitted);
    part.fit(fitted);
    while part.size() > 0 {
        discovery.work.check_cancel()?;
        let mut tested = if terms.is_empty() { model.clone() } else { rounded(&part) };
        let index_in_whole = |term| whole.terms.iter().position(|&it| it == term).unwrap_or(0);
        tested.values =
            part.terms.iter().map(|&it| whole.values[index_in_whole(it)].clone()).collect();
        let (id, mut rest) = by_worth.pruned(&part);
        rest.fit(fitted);
        let index = index_in_whole(id);
        let term = discovery.vocabulary.term(id);
        terms.push(FoundTerm {
            name: discovery.writer.free_name(&term.name),
            meaning: term.words,
            weight: whole.weights[index],
            loss: tested.loss(held_out),
            example: example(&whole, index, held_out),
        });
        order.push((id, whole.weights[index]));
        part = rest;
    }
    order.extend(weighted(&whole).into_iter().filter(|it| it.0 == TermId::Earlier));
    order.reverse();
    terms.reverse();

    let earlier = discovery.writer.earlier.is_some().then(|| test.model(&[(TermId::Earlier, 1.0)]));
    Ok(DiscoverResult {
        source: discovery.text(&order),
        terms,
        start_loss: earlier.transpose()?.map(|model| model.loss(held_out)),
        decisions: held_out.decisions as u64,
        ..DiscoverResult::default()
    })
}

/// A decision in which the model plays the judge's move, but would not without the term at this index.
/// Of all those, it is one whose gain is higher than that of three quarters: clear, but no freak.
fn example(model: &Model, index: usize, sample: &Sample) -> Option<Example> {
    let mut lacking = model.clone();
    lacking.remove(index);
    let mut found = Vec::new();
    for (number, block) in sample.blocks.iter().enumerate() {
        let scores = [model, &lacking].map(|model| model.scores(sample, number));
        for (decision, span) in block.decisions.iter().zip(&block.spans) {
            let [with, without] = scores.each_ref().map(|it| best_scored(&it[span.clone()]));
            let losses = &block.losses[span.clone()];
            if losses[with] == 0.0 && losses[without] > 0.0 {
                found.push((losses[without], decision, with, without));
            }
        }
    }
    tiny_sort::stable::sort_by(&mut found, |a, b| a.0.total_cmp(&b.0));
    let &(gain, decision, with, without) = found.get(found.len() * 3 / 4)?;
    Some(Example {
        position: decision.position,
        roll: decision.roll?,
        with: decision.moves[with],
        without: decision.moves[without],
        gain: gain.into(),
    })
}
