//! Narrows every position's bounds, from the end of the game to its start, until all are tight.

use std::ops::Range;

use rayon::prelude::*;

use super::TOLERANCE;
use super::bounds::{Bounds, as_chance};
use super::layout::Layout;
use super::pair::Known;
use super::transitions::Transitions;
use crate::error::{Result, bad_input};
use crate::game::Game;
use crate::system::{Event, Phase, Work};

/// Far above what any rules are known to need.
const MAX_SWEEPS: u32 = 5000;

/// Progress is the share of the wanted digits that are known, in this many steps.
const STEPS: u64 = 1000;

/// One placement of seat 0 against a level of placements of seat 1.
type Strip = (usize, Range<usize>);

/// The roller's chance for each slot.
pub(super) fn solve(game: &Game, layout: &Layout, work: &Work) -> Result<Vec<u32>> {
    let _solving = work.begin(Phase::Solving, Some(STEPS), 0);
    let mut done = 0;
    let transitions = Transitions::new(game, layout);
    let waves = waves(layout);
    let mut bounds = vec![Bounds::UNKNOWN; layout.slots()];
    for sweeps in 1..=MAX_SWEEPS {
        let mut widest = 0;
        for wave in &waves {
            work.check_cancel()?;
            widest = widest.max(narrow(layout, &transitions, wave, &mut bounds));
        }
        let width = as_chance(widest);
        let reached = done.max((width.log(TOLERANCE).min(1.0) * STEPS as f64) as u64);
        work.advance(reached - std::mem::replace(&mut done, reached));
        work.tell(Event::Status(format!("sweep {sweeps}, error below {width:.5}")));
        if width < TOLERANCE {
            let mut chances: Vec<u32> = bounds.into_iter().map(Bounds::middle).collect();
            chances.shrink_to_fit();
            return Ok(chances);
        }
    }
    Err(bad_input!(
        "`{}` cannot be solved: its games last so long that {MAX_SWEEPS} sweeps do not settle them",
        game.rules()
    ))
}

/// All pairs of placements, grouped by the sum of their levels. A move forward reaches an earlier
/// wave, so one sweep carries a result through a whole game, as far back as its last capture.
fn waves(layout: &Layout) -> Vec<Vec<Strip>> {
    let mut waves = vec![Vec::new(); 2 * layout.levels.len() - 1];
    for (first_level, firsts) in layout.levels.iter().enumerate() {
        for (second_level, seconds) in layout.levels.iter().enumerate() {
            let strips = firsts.clone().map(|first| {
                let end = if layout.mirrored { seconds.end.min(first + 1) } else { seconds.end };
                (first, seconds.start..end)
            });
            waves[first_level + second_level]
                .extend(strips.filter(|(_, seconds)| !seconds.is_empty()));
        }
    }
    waves
}

/// Returns the widest interval. All is read before any is written, so threads cannot change a bit.
fn narrow(
    layout: &Layout,
    transitions: &Transitions,
    wave: &[Strip],
    bounds: &mut [Bounds],
) -> u32 {
    const FEWEST_STRIPS_A_TASK: usize = 64;
    let known = Known { layout, transitions, bounds };
    let improved: Vec<Vec<[Bounds; 2]>> = wave
        .par_iter()
        .with_min_len(FEWEST_STRIPS_A_TASK)
        .map(|(first, seconds)| {
            seconds.clone().map(|second| known.improve(*first, second)).collect()
        })
        .collect();
    let mut widest = 0;
    for ((first, seconds), pairs) in wave.iter().zip(&improved) {
        let strip = pairs.as_flattened();
        bounds[layout.slot(0, *first, seconds.start)..][..strip.len()].copy_from_slice(strip);
        widest = strip.iter().map(|bounds| bounds.width()).fold(widest, u32::max);
    }
    widest
}
