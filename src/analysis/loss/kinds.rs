//! Mistakes in groups, by the kind of move that was played and the kind that was better.

use super::totals::{UNITS, imagined_loss};
use crate::game::{Game, Kind, Move, Position, Roll};
use crate::stats::{Estimate, Scores};
use crate::store::sheet::{MILLION, Row, column};
use crate::strategy::Feature;

/// The worst positions that are kept of each kind.
pub(crate) const EXAMPLES: usize = 3;

/// The first of these that a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MoveKind {
    Give,
    Pass,
    Capture,
    Enter,
    /// Into it, or out of it.
    Centre,
    Hop,
    /// Into it, or within it.
    Home,
    /// A walk that ends on one.
    Star,
    /// A walk out of a rival's reach.
    Flee,
    Walk,
}

impl MoveKind {
    pub fn of(game: &Game, position: &Position, mv: Move) -> Self {
        match mv.kind() {
            Kind::Give => Self::Give,
            Kind::Pass => Self::Pass,
            _ if mv.victim().is_some() => Self::Capture,
            Kind::Enter => Self::Enter,
            Kind::IntoCentre | Kind::OutOfCentre => Self::Centre,
            Kind::Hop => Self::Hop,
            Kind::Walk if game.board().is_home(mv.to()) => Self::Home,
            Kind::Walk if game.board().is_star(mv.to()) => Self::Star,
            Kind::Walk if Feature::Exposure.of(game, position, mv) < 0 => Self::Flee,
            Kind::Walk => Self::Walk,
        }
    }

    pub fn name(self) -> &'static str {
        ["give", "pass", "capture", "enter", "centre", "hop", "home", "star", "flee", "walk"]
            [self as usize]
    }
}

/// A decision that has been judged.
#[derive(Clone, Copy)]
pub(crate) struct Example {
    pub position: Position,
    pub roll: Option<Roll>,
    /// The one that was played, and the best.
    pub moves: [Move; 2],
    /// In games.
    pub loss: f64,
}

impl Example {
    /// Orders them whatever the threads, the worst first.
    fn rank(&self) -> impl Ord + use<> {
        let Position { marbles, roller, mover, .. } = self.position;
        let moves = self.moves.map(|mv| (mv.from, mv.to, mv.other));
        (!self.loss.to_bits(), marbles.map(|it| it.0), roller, mover, self.roll, moves)
    }
}

/// Those of one kind.
#[derive(Clone, Default)]
pub(crate) struct Mistakes {
    pub count: u64,
    /// Of the blocks that had any.
    blocks: Scores,
    worst_block: i64,
    /// The worst first.
    pub examples: Vec<Example>,
}

/// `position`, `position_2` and so on, for the examples from 0.
pub(crate) fn example_column(name: &str, example: usize) -> String {
    if example == 0 { name.to_owned() } else { format!("{name}_{}", example + 1) }
}

impl Mistakes {
    pub(super) fn add(&mut self, example: Example) {
        self.count += 1;
        self.keep(example);
    }

    fn keep(&mut self, example: Example) {
        if let Err(place) = self.examples.binary_search_by_key(&example.rank(), Example::rank) {
            self.examples.insert(place, example);
            self.examples.truncate(EXAMPLES);
        }
    }

    pub(super) fn add_block(&mut self, loss: i64) {
        self.blocks.add(loss, 1);
        self.worst_block = self.worst_block.max(loss);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.blocks += other.blocks;
        self.worst_block = self.worst_block.max(other.worst_block);
        other.examples.iter().for_each(|&example| self.keep(example));
    }

    /// In games, over this many blocks in all.
    pub(super) fn per_game(&self, blocks: u64, games_per_block: u64) -> Estimate {
        let most = imagined_loss(self.worst_block);
        Scores { blocks, ..self.blocks }
            .estimate(0, most)
            .map(|share| share * most as f64 / UNITS / games_per_block as f64)
    }

    pub(super) fn example_cells(&self, game: &Game) -> Row {
        (0..EXAMPLES).fold(Row::default(), |row, number| {
            let example = self.examples.get(number);
            let name = |name| example_column(name, number);
            row.with(name(column::POSITION), example.map(|it| game.position_text(&it.position)))
                .with(
                    name(column::ROLL),
                    example.and_then(|it| it.roll).map(|roll| u64::from(roll.pips())),
                )
                .with(name(column::PLAYED_MOVE), example.map(|it| game.move_text(it.moves[0])))
                .with(name(column::BETTER_MOVE), example.map(|it| game.move_text(it.moves[1])))
                .with(name(column::MOVE_LOSS), example.map(|it| it.loss * MILLION))
        })
    }
}
