//! Positions and moves as numbers for a model. `docs/machine-learning.md` has the layout.

use std::hint::select_unpredictable;

use crate::analysis::Positions;
use crate::error::Result;
use crate::game::{Game, Kind, MAX_ARMS, MAX_COUNT, MAX_MARBLES, Move, Place, Position, Roll};

/// An entry or a walk, a shortcut by each star, and the way into the centre.
const ACTIONS_PER_MARBLE: usize = 1 + MAX_ARMS + 1;
/// The roll, the arms in use and the roller.
const TAIL: usize = Roll::ALL.len() + 2 * MAX_ARMS;

/// The observations and actions of one game.
#[derive(Clone, Copy)]
pub struct Encoding<'a> {
    game: &'a Game,
    /// Track, home, centre and base.
    places: usize,
    /// Under rules that have a count, each count above 0 has a cell at the very end.
    counts: usize,
}

impl<'a> Encoding<'a> {
    /// The action that moves no marble. The two gives follow it.
    pub const PASS: usize = MAX_MARBLES * ACTIONS_PER_MARBLE;
    /// How many actions there are, in any game.
    pub const ACTIONS: usize = Self::PASS + 3;

    /// The encoding for this game.
    pub fn new(game: &'a Game) -> Self {
        let counts = if game.rules().has_count() { MAX_COUNT.into() } else { 0 };
        Self { game, places: game.board().home_end.index() + 3, counts }
    }

    /// The cells of one observation.
    pub fn observation_size(self) -> usize {
        self.game.arms().len() * self.places + TAIL + self.counts
    }

    /// Writes the position as the arm `viewer` sees it, into one observation's cells, all zero.
    #[inline]
    pub fn observe(self, position: &Position, roll: Option<Roll>, viewer: usize, cells: &mut [i8]) {
        let game = self.game;
        let board = self.game.board();
        let (cells, counts) = cells.split_at_mut(cells.len() - self.counts);
        if let Some(count) = position.count().checked_sub(1) {
            counts[usize::from(count)] = 1;
        }
        let (planes, tail) = cells.split_at_mut(cells.len() - TAIL);
        let (rolls, tail) = tail.split_at_mut(Roll::ALL.len());
        // Where the arms are uneven, the order of play alone does not say who sits how far away.
        let (seated, roller) = tail.split_at_mut(MAX_ARMS);
        let centre = self.places - 2;
        let unused = MAX_MARBLES as i8 - game.rules().marbles as i8;
        let others = game.others(viewer);
        let gap = Place::CENTRE.index() - centre;
        for seat in 0..others.len() + 1 {
            let arm = if seat == 0 { viewer } else { others[seat - 1] };
            let plane = &mut planes[seat * self.places..][..self.places];
            // A loop of one length is far quicker, so it counts the unused marbles in base too.
            plane[centre + 1] = -unused;
            for marble in 0..MAX_MARBLES {
                let place = usize::from(position.marbles[arm].0[marble].0);
                plane[select_unpredictable(place < centre, place, place.wrapping_sub(gap))] += 1;
            }
            seated[board.arms_ahead(viewer, arm)] = 1;
        }
        roller[board.arms_ahead(viewer, position.roller())] = 1;
        if let Some(roll) = roll {
            rolls[roll.index()] = 1;
        }
    }

    /// Adds the observation of the position's mover to a list of them.
    #[inline]
    pub fn append(self, position: &Position, roll: Option<Roll>, rows: &mut Vec<i8>) {
        let start = rows.len();
        rows.resize(start + self.observation_size(), 0);
        self.observe(position, roll, position.mover(), &mut rows[start..]);
    }

    /// The action that stands for a legal move.
    #[inline]
    pub fn action(self, position: &Position, mv: Move) -> usize {
        let game = self.game;
        let mover = position.mover();
        let first = position.marbles[mover].0.iter().filter(|&&place| place < mv.from()).count()
            * ACTIONS_PER_MARBLE;
        match mv.kind() {
            Kind::Enter | Kind::Walk | Kind::Back => first,
            // What a hop walks after its last star never reaches the next one.
            Kind::Hop | Kind::OutOfCentre => {
                first + game.board().stars().partition_point(|&star| star <= mv.to())
            }
            Kind::IntoCentre => first + ACTIONS_PER_MARBLE - 1,
            Kind::Pass => Self::PASS,
            Kind::Give => {
                let next = game.others(mover).iter().find(|&&arm| game.are_teammates(mover, arm));
                Self::PASS + 1 + usize::from(next.copied() != mv.named())
            }
        }
    }

    /// Sets the actions of these moves in a mask that is all false.
    #[inline]
    pub fn allow(self, position: &Position, moves: &[Move], mask: &mut [bool]) {
        for &mv in moves {
            mask[self.action(position, mv)] = true;
        }
    }

    /// The one of these moves that an action stands for.
    #[inline]
    pub fn find(self, position: &Position, moves: &[Move], action: i64) -> Option<Move> {
        moves.iter().copied().find(|&mv| self.action(position, mv) as i64 == action)
    }

    /// Why [`Encoding::find`] found nothing.
    pub fn refusal(self, position: &Position, moves: &[Move], action: i64) -> String {
        let legal: Vec<usize> = moves.iter().map(|&mv| self.action(position, mv)).collect();
        let position = self.game.position_text(position);
        format!("action {action} is not legal in `{position}`: the mask allows {legal:?}")
    }
}

/// Each position as its mover sees it, with no face marked. It also returns the length of a row.
pub fn observe(positions: &Positions) -> Result<(Vec<i8>, usize)> {
    let width = positions.common("cells", |game| Encoding::new(game).observation_size())?;
    let mut cells = Vec::new();
    for (game, position) in positions.iter() {
        Encoding::new(game).append(position, None, &mut cells);
    }
    Ok((cells, width))
}
