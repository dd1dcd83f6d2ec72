//! All the terms that a formula may be given.
//!
//! A *piece* tells the moves of a decision apart. A term is a piece alone, or a piece times a situation.

use super::measures::{Measure, OF_MARBLE, OF_MOVE, SITUATIONS};
use super::pieces;
use crate::game::{Centre, Game, Hop, Safe};

/// A piece gives this many terms: first itself, and then one for each situation.
pub(super) const VARIANTS: usize = SITUATIONS.len() + 1;
/// A function that calls the score of the formula to which terms are added.
pub(super) const EARLIER_SCORE: &str = "earlier_score";

#[derive(Clone)]
pub(super) struct Term {
    /// It is the name of the term's parameter.
    pub name: String,
    pub words: String,
    pub expression: String,
    /// How much there is to read in it. Of two terms that do equally well, the shorter wins.
    pub length: f64,
}

/// A term's place in the [`Vocabulary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TermId {
    /// The whole score of the formula to which terms are added.
    Earlier,
    New {
        piece: usize,
        variant: usize,
    },
}

pub(super) struct Vocabulary {
    /// The shortest come first.
    pub pieces: Vec<Term>,
    /// Each variant but the first has a situation, unless that is of no use here.
    pub situations: Vec<Option<&'static Measure>>,
}

impl Vocabulary {
    pub fn new(game: &Game, is_card: bool) -> Self {
        let rules = game.rules();
        let stars_matter =
            rules.hop != Hop::Off || rules.centre != Centre::Off || rules.safe == Safe::Stars;
        let is_usable = |measure: &&Measure| {
            (stars_matter || !measure.needs_stars) && (measure.is_at_a_glance || !is_card)
        };
        let measures: Vec<&Measure> = OF_MARBLE.iter().filter(is_usable).collect();

        let of_moves = OF_MOVE.iter().filter(is_usable).map(pieces::of_move);
        let mut pieces: Vec<Term> =
            of_moves.chain(pieces::of_marbles(&measures, is_card)).collect();
        let is_signed = |it: &&mut Term| {
            ["move.hit", "move.captured"].iter().any(|hit| it.expression.starts_with(hit))
        };
        for piece in pieces.iter_mut().filter(is_signed).filter(|_| game.team_size() > 1) {
            piece.words += " (the reverse for a teammate's)";
        }
        tiny_sort::stable::sort_by(&mut pieces, |a, b| a.length.total_cmp(&b.length));
        let situations = SITUATIONS.iter().map(|it| Some(it).filter(is_usable));
        Self { pieces, situations: situations.collect() }
    }

    pub fn term(&self, id: TermId) -> Term {
        let TermId::New { piece, variant } = id else {
            return Term {
                name: "earlier".to_owned(),
                words: "the score above".to_owned(),
                expression: format!("{EARLIER_SCORE}(move)"),
                length: 0.0,
            };
        };
        let Term { name, words, expression, .. } = &self.pieces[piece];
        let Some(situation) = variant.checked_sub(1).map(|index| &SITUATIONS[index]) else {
            return self.pieces[piece].clone();
        };
        let joint = if situation.is_condition { "when" } else { "times" };
        let time = if situation.expression.contains("me.") { " before the move" } else { "" };
        Term {
            name: format!("{name}_{joint}_{}", situation.name),
            words: format!("{words}, {joint} {}{time}", situation.words),
            expression: format!("{} * {expression}", situation.name),
            length: self.length(id),
        }
    }

    pub fn length(&self, id: TermId) -> f64 {
        match id {
            TermId::Earlier => 0.0,
            TermId::New { piece, variant: 0 } => self.pieces[piece].length,
            TermId::New { piece, .. } => self.pieces[piece].length + 1.5,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = TermId> + use<> {
        let variants = |piece| (0..VARIANTS).map(move |variant| TermId::New { piece, variant });
        (0..self.pieces.len()).flat_map(variants).chain([TermId::Earlier])
    }

    pub fn find(&self, name: &str) -> Option<TermId> {
        self.ids().find(|&id| self.term(id).name == name)
    }
}
