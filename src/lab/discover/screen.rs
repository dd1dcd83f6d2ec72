//! Estimates for every term what adding it to a model would gain, without fitting any.
//!
//! First the slope and the curvature along each term make a shortlist (a score test). For those terms it
//! then allows for what the model's own terms already explain.

use std::collections::BTreeSet;

use tiny_sort::stable::sort_by;

use super::model::{Model, Quadratic, RIDGE, Tangent};
use super::sample::{Sample, Values};
use super::text::Writer;
use super::vocabulary::{TermId, VARIANTS, Vocabulary};
use crate::error::Result;
use crate::game::dice::Key;
use crate::stats::matrix;
use crate::system::Work;

const SHORTLIST: usize = 800;
/// The pieces are worked out this many at a time, as most repeats are then dropped before they fill memory.
const PIECES_AT_ONCE: usize = 64;
/// The model's terms are handled this many at a time, which fill a vector register.
const LANES: usize = 16;

/// A move for which a piece has another value than for the first move of its decision.
#[derive(Clone, Copy)]
struct Entry {
    mv: u16,
    /// The difference. Pieces are whole numbers, and the few that do not fit only blur an estimate.
    lead: i16,
}

/// A piece's entries, for each block.
struct Piece {
    number: usize,
    entries: Vec<Vec<Entry>>,
}

/// What all terms are worth in a sample.
pub(super) struct Screen {
    /// Of pieces that are alike in the sample, it has only the shortest.
    pieces: Vec<Piece>,
    /// For each decision of each block, this has the factor of each variant.
    factors: Vec<Vec<[f32; VARIANTS]>>,
    /// For each move of each block, this has the number of its decision.
    owners: Vec<Vec<u16>>,
}

/// What a term would do for a model.
pub(super) struct Prospect {
    pub term: TermId,
    /// The slope along the part of the term that the model's terms do not explain.
    pub slope: f64,
    /// The curvature along that part.
    pub curvature: f64,
    /// The share of the term's curvature that is in that part.
    pub novelty: f64,
    /// The weights with which the model's terms explain the rest.
    pub likeness: Vec<f64>,
}

impl Screen {
    pub fn new(
        sample: &Sample,
        vocabulary: &Vocabulary,
        writer: &Writer,
        work: &Work,
    ) -> Result<Self> {
        let mut pieces = Vec::new();
        let mut seen = BTreeSet::new();
        for first in (0..vocabulary.pieces.len()).step_by(PIECES_AT_ONCE) {
            work.check_cancel()?;
            let count = PIECES_AT_ONCE.min(vocabulary.pieces.len() - first);
            let found = sample.each(count, &|index| -> Result<_> {
                let text = writer.lone(&vocabulary.pieces[first + index].expression);
                let piece = Piece::new(first + index, &sample.leads(&text)?);
                Ok(piece.fingerprint().map(|fingerprint| (fingerprint, piece)))
            });
            for piece in found {
                pieces.extend(piece?.filter(|it| seen.insert(it.0)).map(|it| it.1));
            }
        }

        let plain = std::array::from_fn(|variant| f32::from(variant == 0));
        let mut factors: Vec<_> =
            sample.blocks.iter().map(|it| vec![plain; it.spans.len()]).collect();
        for (variant, situation) in (1..).zip(&vocabulary.situations) {
            let Some(situation) = situation else { continue };
            let values = sample.scores(&writer.lone(situation.name))?;
            for ((block, values), factors) in sample.blocks.iter().zip(values).zip(&mut factors) {
                for (span, factors) in block.spans.iter().zip(factors) {
                    factors[variant] = values[span.start];
                }
            }
        }
        let mut owners = Vec::new();
        for block in &sample.blocks {
            let spans = (0..).zip(&block.spans);
            owners
                .push(spans.flat_map(|(number, span)| span.clone().map(move |_| number)).collect());
        }
        Ok(Self { pieces, factors, owners })
    }

    /// Those of the terms that may be worth adding, or worth a place of one of the model's own.
    pub fn prospects(&self, sample: &Sample, model: &Model, near: &Quadratic) -> Vec<Prospect> {
        let tangents = sample.each(sample.blocks.len(), &|block| model.tangent(sample, block));
        let alone = sample.means(&|block| {
            sample.kernel.vectorised(
                #[cfg_attr(optimised, inline(always))]
                || self.slopes_and_curvatures(block, &tangents[block]),
            )
        });
        let slope = |(piece, variant): (usize, usize)| alone[2 * piece * VARIANTS + variant];
        let curvature =
            |(piece, variant): (usize, usize)| alone[(2 * piece + 1) * VARIANTS + variant];
        let shortlist = self.shortlist(model, &|place| (slope(place), curvature(place)));

        let width = model.terms.len().next_multiple_of(LANES);
        let across = sample.means(&|block| {
            let bends = model.bends(sample, block, &tangents[block]);
            sample.kernel.vectorised(
                #[cfg_attr(optimised, inline(always))]
                || self.curvatures_across(block, &bends, &shortlist),
            )
        });
        let prospect = |(index, &place): (usize, &(usize, usize))| {
            let across = &across[index * width..][..model.terms.len()];
            let likeness: Vec<f64> =
                near.inverse.iter().map(|row| matrix::dot(row, across)).collect();
            let whole = curvature(place);
            let own = (whole - matrix::dot(&likeness, across)).max(0.0) + RIDGE * whole;
            Prospect {
                term: self.id(place),
                slope: slope(place) + matrix::dot(across, &near.step),
                curvature: own,
                novelty: own / whole,
                likeness,
            }
        };
        shortlist.iter().enumerate().map(prospect).collect()
    }

    fn id(&self, (piece, variant): (usize, usize)) -> TermId {
        TermId::New { piece: self.pieces[piece].number, variant }
    }

    /// A term that is much like one of the model's has little slope, but may well be better. So the list
    /// also has all plain pieces, and all variants of the model's own.
    fn shortlist(
        &self,
        model: &Model,
        slope_and_curvature: &dyn Fn((usize, usize)) -> (f64, f64),
    ) -> Vec<(usize, usize)> {
        let mut listed = Vec::new();
        let mut others = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            let is_used = |term: &TermId| matches!(*term, TermId::New { piece: own, .. } if own == piece.number);
            let is_used = model.terms.iter().any(is_used);
            for place in (0..VARIANTS).map(|variant| (index, variant)) {
                let (slope, curvature) = slope_and_curvature(place);
                if curvature < 1e-9 || model.terms.contains(&self.id(place)) {
                    continue;
                } else if is_used || place.1 == 0 {
                    listed.push(place);
                } else {
                    others.push((slope * slope / curvature, place));
                }
            }
        }
        sort_by(&mut others, |a, b| b.0.total_cmp(&a.0));
        listed.extend(others.iter().take(SHORTLIST).map(|it| it.1));
        listed
    }

    /// For each piece, the slopes along its variants, and then their curvatures.
    #[cfg_attr(optimised, inline(always))]
    fn slopes_and_curvatures(&self, block: usize, tangent: &Tangent) -> Vec<f32> {
        let factors = &self.factors[block];
        let mut sums = Vec::with_capacity(2 * VARIANTS * self.pieces.len());
        // Each decision has its slope, and the first two moments of its values.
        let mut moments = vec![[0.0_f32; 3]; factors.len()];
        for piece in &self.pieces {
            for entry in &piece.entries[block] {
                let mv = usize::from(entry.mv);
                let lead = f32::from(entry.lead);
                let [slope, first, second] = &mut moments[usize::from(self.owners[block][mv])];
                *slope += tangent.slopes[mv] * lead;
                *first += tangent.masses[mv] * lead;
                *second += tangent.masses[mv] * lead * lead;
            }
            let mut slopes = [0.0; VARIANTS];
            let mut curvatures = [0.0; VARIANTS];
            // A decision's moments are taken at its first entry, so that its others add nothing.
            for entry in &piece.entries[block] {
                let decision = usize::from(self.owners[block][usize::from(entry.mv)]);
                let [slope, first, second] = std::mem::take(&mut moments[decision]);
                let variance = second - first * first * tangent.inverse_masses[decision];
                for (variant, factor) in factors[decision].iter().enumerate() {
                    slopes[variant] += slope * factor;
                    curvatures[variant] += variance * factor * factor;
                }
            }
            sums.extend(slopes);
            sums.extend(curvatures);
        }
        sums
    }

    /// For each listed term, the curvature across it and each of the model's, padded to whole registers.
    #[cfg_attr(optimised, inline(always))]
    fn curvatures_across(
        &self,
        block: usize,
        bends: &[Vec<f32>],
        listed: &[(usize, usize)],
    ) -> Vec<f32> {
        let owners = &self.owners[block];
        let width = bends.len().next_multiple_of(LANES);
        let mut sums = vec![0.0; listed.len() * width];
        for (group, bends) in bends.chunks(LANES).enumerate() {
            let mut by_move = vec![[0.0; LANES]; owners.len()];
            for (lane, bend) in bends.iter().enumerate() {
                by_move.iter_mut().zip(bend).for_each(|(lanes, bend)| lanes[lane] = *bend);
            }
            for (index, &(piece, variant)) in listed.iter().enumerate() {
                let mut across = [0.0; LANES];
                for entry in &self.pieces[piece].entries[block] {
                    let mv = usize::from(entry.mv);
                    let factor = self.factors[block][usize::from(owners[mv])][variant];
                    let lead = f32::from(entry.lead) * factor;
                    across.iter_mut().zip(&by_move[mv]).for_each(|(sum, bend)| *sum += lead * bend);
                }
                sums[index * width + group * LANES..][..LANES].copy_from_slice(&across);
            }
        }
        sums
    }
}

impl Piece {
    fn new(number: usize, leads: &Values) -> Self {
        let entries = |leads: &Vec<f32>| {
            let mut entries: Vec<Entry> =
                (0..).zip(leads).map(|(mv, &lead)| Entry { mv, lead: lead as i16 }).collect();
            entries.retain(|entry| entry.lead != 0);
            entries.to_vec()
        };
        Self { number, entries: leads.iter().map(entries).collect() }
    }

    /// It is the same for a piece and its negative. One that never tells two moves apart has none.
    fn fingerprint(&self) -> Option<u64> {
        let entries = || self.entries.iter().flatten();
        let sign = entries().next()?.lead.signum();
        let bits =
            |it: &Entry| u64::from(it.mv) << 16 | u64::from(it.lead.wrapping_mul(sign) as u16);
        Some(entries().fold(Key::default(), |key, entry| key.child(bits(entry))).bits())
    }
}
