//! Mistakes in groups, by the kind of move that was played and the kind that was better.

use super::units::{UNITS, imagined_loss};
use crate::game::{Game, Kind, Move, Position, Roll};
use crate::stats::{Estimate, Scores};
use crate::strategy::Feature;

/// The worst positions that are kept of each kind.
pub(crate) const EXAMPLES: usize = 3;

/// What a move does. A move's kind is the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MoveKind {
    /// It names a teammate.
    Give,
    /// It moves nothing.
    Pass,
    /// It captures a marble.
    Capture,
    /// It enters a marble.
    Enter,
    /// It goes into the centre, or out of it.
    Centre,
    /// It hops.
    Hop,
    /// It walks into home, or within it.
    Home,
    /// It walks onto a star.
    Star,
    /// It walks out of a rival's reach.
    Flee,
    /// It is any other walk.
    Walk,
    /// The bot made no legal move, and so lost the game.
    Forfeit,
}

impl MoveKind {
    /// The kind of a legal move.
    pub fn of(game: &Game, position: &Position, mv: Move) -> Self {
        match mv.kind() {
            Kind::Give => Self::Give,
            Kind::Pass | Kind::Back => Self::Pass,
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

    /// Its word in a result.
    pub fn name(self) -> &'static str {
        match self {
            Self::Give => "give",
            Self::Pass => "pass",
            Self::Capture => "capture",
            Self::Enter => "enter",
            Self::Centre => "centre",
            Self::Hop => "hop",
            Self::Home => "home",
            Self::Star => "star",
            Self::Flee => "flee",
            Self::Walk => "walk",
            Self::Forfeit => "forfeit",
        }
    }
}

/// One mistake.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The position before the move.
    pub position: Position,
    /// There is no roll before a give.
    pub roll: Option<Roll>,
    /// The move that was played.
    pub played: Move,
    /// The best move.
    pub better: Move,
    /// What it lost, as a fraction of a win.
    pub loss: f64,
}

impl Example {
    /// Orders them whatever the threads, the worst first.
    fn rank(&self) -> impl Ord + use<> {
        let Position { marbles, roller, mover, count, .. } = self.position;
        let moves = [self.played, self.better].map(|mv| (mv.from, mv.to, mv.other));
        (!self.loss.to_bits(), marbles.map(|it| it.0), roller, mover, self.roll, moves, count)
    }
}

/// The sums over the mistakes of one kind.
#[derive(Clone, Default)]
pub(super) struct Mistakes {
    pub count: u64,
    /// Only the blocks that had such a mistake are in it.
    blocks: Scores,
    worst_block: i64,
    /// The worst comes first.
    pub examples: Vec<Example>,
}

impl Mistakes {
    pub(super) fn add(&mut self, example: Option<Example>) {
        self.count += 1;
        if let Some(example) = example {
            self.keep(example);
        }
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

    /// Their loss in one game, if there were this many blocks in all.
    pub(super) fn per_game(&self, blocks: u64, games_per_block: u64) -> Estimate {
        let most = imagined_loss(self.worst_block);
        Scores { blocks, ..self.blocks }
            .estimate(0, most)
            .map(|share| share * most as f64 / UNITS / games_per_block as f64)
    }
}
