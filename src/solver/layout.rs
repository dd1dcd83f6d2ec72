//! Numbers for placements, which are one player's marbles, and a slot for each position.

use std::collections::HashMap;
use std::ops::Range;

use super::bounds::Bounds;
use crate::error::{Result, ensure};
use crate::game::{Game, Marbles, Place};

/// The most memory that the bounds may take.
pub(super) const MAX_MEGABYTES: u64 = 450;

#[derive(Clone)]
pub(super) struct Layout {
    /// They are sorted by falling progress, so that nearly every move leads to a lower number.
    pub placements: Vec<Marbles>,
    /// The runs of placements with equal progress.
    pub levels: Vec<Range<usize>>,
    /// Opposite seats see the same board, so a position and its mirror image share a slot.
    pub mirrored: bool,
    numbers: HashMap<Marbles, usize>,
}

impl Layout {
    /// The placement with every marble home.
    pub const FINISHED: usize = 0;

    pub fn new(game: &Game) -> Result<Self> {
        check_size(game)?;
        let holes: Vec<Place> = holes(game).collect();
        let mut placements = vec![Marbles::IN_BASE];
        for &hole in &holes {
            let last = usize::from(game.rules().marbles) - 1;
            let with_one_waiting =
                placements.iter().filter(|marbles| marbles.0[last] == Place::BASE);
            let grown: Vec<_> =
                with_one_waiting.map(|marbles| marbles.moved(Place::BASE, hole)).collect();
            placements.extend(grown);
        }
        let progress = |marbles: &Marbles| -> u32 {
            marbles.0.iter().map(|&place| u32::from(game.board().progress(place))).sum()
        };
        placements.sort_by_key(|marbles| (std::cmp::Reverse(progress(marbles)), marbles.0));

        let mut levels: Vec<Range<usize>> = Vec::new();
        for level in placements.chunk_by(|a, b| progress(a) == progress(b)) {
            let start = levels.last().map_or(0, |previous| previous.end);
            levels.push(start..start + level.len());
        }
        let numbers = placements.iter().copied().zip(0..).collect();
        Ok(Self { placements, levels, mirrored: is_mirrored(game), numbers })
    }

    pub fn number(&self, marbles: Marbles) -> usize {
        self.numbers[&marbles]
    }

    pub fn slots(&self) -> usize {
        slots(self.placements.len() as u64, self.mirrored) as usize
    }

    /// Where the chance of the roller is kept, who sits at `seat` 0 or 1 and has the placement `own`.
    ///
    /// The same marbles with the other player to roll are next to it.
    #[inline(always)]
    pub fn slot(&self, seat: usize, own: usize, other: usize) -> usize {
        if self.mirrored {
            let row = own.max(other);
            let column = own.min(other);
            row * (row + 1) + 2 * column + usize::from(own < other)
        } else {
            let (row, column) = if seat == 0 { (own, other) } else { (other, own) };
            2 * (row * self.placements.len() + column) + seat
        }
    }
}

/// How many arms clockwise the second player sits from the first.
pub(super) fn seat_distance(arms: &[usize]) -> usize {
    arms[1] - arms[0]
}

fn is_mirrored(game: &Game) -> bool {
    2 * seat_distance(game.arms()) == game.board().arms
}

fn holes(game: &Game) -> impl Iterator<Item = Place> {
    game.board().places().filter(|&place| place != Place::BASE)
}

fn slots(placements: u64, mirrored: bool) -> u64 {
    if mirrored { placements * (placements + 1) } else { 2 * placements * placements }
}

/// Counts without building anything, so that a refusal comes at once.
pub(super) fn check_size(game: &Game) -> Result<()> {
    let players = game.arms().len();
    ensure!(players == 2, "only games of 2 players can be solved, not of {players}");
    ensure!(
        !game.rules().has_count(),
        "`{}` cannot be solved, as the solver does not count tries or sixes: set `tries=1` and `third_six=free`",
        game.rules()
    );
    let holes = holes(game).count() as u64;
    let marbles = u64::from(game.rules().marbles);
    let ways = |out| (0..out).fold(1, |ways, placed| ways * (holes - placed) / (placed + 1));
    let positions = slots((0..=marbles).map(ways).sum(), is_mirrored(game));
    let megabytes = (positions * size_of::<Bounds>() as u64).div_ceil(1 << 20);
    ensure!(
        megabytes <= MAX_MEGABYTES,
        "solving `{}` with {marbles} marbles each needs {megabytes} MB of memory ({:.1} GB) for {positions} positions, \
         and the limit is {MAX_MEGABYTES} MB: set `marbles=2` or `marbles=1`",
        game.rules(),
        megabytes as f64 / 1024.0
    );
    Ok(())
}
