//! New bounds for one arrangement of the marbles, with either player to roll.
//!
//! A pass leads from one of the two positions to the other, so they are settled together.

use super::bounds::Bounds;
use super::layout::Layout;
use super::transitions::Transitions;

/// One bit for each face.
const ALL_FACES: u8 = 0b11_1111;
/// Enough for two players who each wait for one face. What is left, the next sweep takes up.
const MAX_PASS_ROUNDS: usize = 64;

/// What the roller can do.
struct Outlook {
    /// This is a marble's best move for each face.
    best: [Bounds; 6],
    /// The faces that may be passed.
    passes: u8,
}

/// The bounds so far, and all that is needed to improve them.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub layout: &'a Layout,
    pub transitions: &'a Transitions,
    pub bounds: &'a [Bounds],
}

impl Known<'_> {
    /// The roller's chance, by seat, when the seats have these placements.
    pub fn improve(self, first: usize, second: usize) -> [Bounds; 2] {
        if first == Layout::FINISHED {
            return [Bounds::WON, Bounds::LOST];
        } else if second == Layout::FINISHED {
            return [Bounds::LOST, Bounds::WON];
        } else if self.transitions.collide(first, second) {
            return [Bounds::LOST; 2];
        }
        let options = [self.options(0, first, second), self.options(1, second, first)];
        if options[0].passes | options[1].passes == 0 {
            return [Bounds::mean(&options[0].best), Bounds::mean(&options[1].best)];
        }
        let so_far = [self.at(0, first, second), self.at(1, second, first)];
        settle_passes(self.transitions.again_after_pass, &options, so_far)
    }

    #[inline(always)]
    fn at(self, seat: usize, own: usize, other: usize) -> Bounds {
        self.bounds[self.layout.slot(seat, own, other)]
    }

    #[inline(always)]
    fn options(self, seat: usize, own: usize, other: usize) -> Outlook {
        let choices = self.transitions.choices(self.layout, seat, own, other);
        let mut options = Outlook { best: [Bounds::LOST; 6], passes: choices.passes };
        for &transition in &choices.moves {
            let next = transition.next.into();
            let remains = self.transitions.remains(other, transition);
            let chance = if transition.again {
                self.at(seat, next, remains)
            } else {
                self.at(1 - seat, remains, next).flipped()
            };
            let best = &mut options.best[usize::from(transition.face)];
            *best = best.max(chance);
        }
        options
    }
}

fn settle_passes(
    again_after_pass: [bool; 6],
    options: &[Outlook; 2],
    mut chances: [Bounds; 2],
) -> [Bounds; 2] {
    let is_standoff = options[0].passes & options[1].passes == ALL_FACES;
    for _ in 0..MAX_PASS_ROUNDS {
        let before = chances;
        for (own, other) in [(0, 1), (1, 0)] {
            let mut best = options[own].best;
            for face in (0..6).filter(|face| options[own].passes >> face & 1 == 1) {
                let again = again_after_pass[face];
                best[face] =
                    best[face].max(if again { chances[own] } else { chances[other].flipped() });
            }
            chances[own] = Bounds::mean(&best);
            if is_standoff {
                chances[own] = limit_standoff(chances[own], &options[own], &options[other]);
            }
        }
        if chances == before {
            break;
        }
    }
    chances
}

/// Where both can pass for ever, passing alone would justify any value between their best ways out.
///
/// Waiting for ever scores a half, so a player moves only for more than that.
fn limit_standoff(chance: Bounds, own: &Outlook, other: &Outlook) -> Bounds {
    let way_out = |options: &Outlook| options.best.into_iter().fold(Bounds::LOST, Bounds::max);
    let if_i_move = way_out(own);
    let if_they_move = way_out(other).flipped();
    let at_least = if_they_move.min(if_i_move.max(Bounds::EVEN));
    let at_most = if_i_move.max(if_they_move.min(Bounds::EVEN));
    chance.max(at_least).min(at_most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::bounds::{CERTAIN, as_chance};

    /// The first player's chance when each may always pass, or on one face move for so many eighths.
    fn standoff(eighths: [u32; 2]) -> f64 {
        let options = eighths.map(|eighths| {
            let mut best = [Bounds::LOST; 6];
            best[0] = Bounds::exactly(CERTAIN / 8 * eighths);
            Outlook { best, passes: ALL_FACES }
        });
        let [first, _] = settle_passes([false; 6], &options, [Bounds::UNKNOWN; 2]);
        assert!(as_chance(first.width()) < 1e-8);
        as_chance(first.middle())
    }

    #[test]
    fn a_standoff_is_ended_only_for_more_than_a_half() {
        assert_eq!(standoff([5, 1]), 0.625);
        assert_eq!(standoff([1, 6]), 0.25);
        assert_eq!(standoff([3, 2]), 0.5);
        // Both are keen to move, and the first to roll the face does: 6 times in 11 the roller.
        assert!((standoff([6, 6]) - (6.0 * 0.75 + 5.0 * 0.25) / 11.0).abs() < 1e-8);
    }
}
