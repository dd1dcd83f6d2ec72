//! Finds the parameters that never change a move. A search would let them drift, and present that as a result.

use super::fit::Fit;
use super::space::{Space, random_point};
use crate::error::Result;

/// Most parameters show their effect within the first few decisions.
const DECISIONS_AT_ONCE: usize = 500;
/// One parameter may switch another off, so each is also tried with the others at random values.
const RANDOM_POINTS: u64 = 2;

/// The indices of those parameters that change no move of these decisions, anywhere within their bounds.
pub(super) fn parameters(space: &Space, sample: &Fit) -> Result<Vec<usize>> {
    let count = space.keys().count();
    let mut points = vec![space.origin()];
    points.extend((0..RANDOM_POINTS).map(|number| random_point(count, number)));
    let mut idle: Vec<usize> = (0..count).collect();
    for first in (0..sample.len()).step_by(DECISIONS_AT_ONCE) {
        let part = first..sample.len().min(first + DECISIONS_AT_ONCE);
        for point in &points {
            if idle.is_empty() {
                return Ok(idle);
            }
            let usual = sample.moves(&space.spec_at(point)?, part.clone())?;
            let mut still_idle = Vec::new();
            for index in idle {
                let mut changes_move = false;
                for end in [0.0, 1.0] {
                    let mut moved = point.clone();
                    moved[index] = end;
                    changes_move = changes_move
                        || sample.moves(&space.spec_at(&moved)?, part.clone())? != usual;
                }
                still_idle.extend((!changes_move).then_some(index));
            }
            idle = still_idle;
        }
    }
    Ok(idle)
}
