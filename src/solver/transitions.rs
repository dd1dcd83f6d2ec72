//! Each player's moves from each placement, asked of the engine once.
//!
//! An opponent never blocks a move. It only turns one into a capture, which may then be declined.

use super::layout::Layout;
use crate::game::{Game, Kind, PLACES, Place, Roll};

/// A move of a marble.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    /// The placement that it leads to.
    pub next: u16,
    /// The hole where it lands, in the opponent's numbers.
    pub lands: Place,
    pub face: u8,
    pub again: bool,
    /// Whether it may be declined if it captures nothing, and if it captures.
    pub declinable: [bool; 2],
}

pub(super) struct Transitions {
    /// By seat and placement, for all faces.
    pub from: [Vec<Vec<Transition>>; 2],
    /// By placement and place: what remains once the opponent has landed there.
    remains: Vec<[u16; PLACES]>,
    /// By seat and placement: the holes that it fills, in the numbers of seat 0.
    shared_holes: [Vec<u128>; 2],
    /// By face.
    pub again_after_pass: [bool; 6],
}

impl Transitions {
    pub fn new(game: &Game, layout: &Layout) -> Self {
        let remains = layout.placements.iter().map(|&marbles| {
            let mut remains = [layout.number(marbles) as u16; PLACES];
            for place in marbles.0.into_iter().filter(|&place| place != Place::BASE) {
                remains[place.index()] = layout.number(marbles.moved(place, Place::BASE)) as u16;
            }
            remains
        });
        let shared_holes = [0, 1].map(|seat| {
            let seen = |place| game.board().translate(place, game.arms()[seat], game.arms()[0]);
            let holes =
                layout.placements.iter().map(|marbles| marbles.0.into_iter().filter_map(seen));
            holes.map(|holes| holes.map(Place::bit).sum()).collect()
        });
        Self {
            from: [0, 1].map(|seat| transitions_of(game, layout, game.arms()[seat])),
            remains: remains.collect(),
            shared_holes,
            again_after_pass: Roll::ALL.map(|roll| game.rules().rolls_again(roll, Kind::Pass)),
        }
    }

    /// The opponent's placement after a step.
    #[inline]
    pub fn remains(&self, opponent: usize, transition: Transition) -> usize {
        self.remains[opponent][transition.lands.index()].into()
    }

    /// Whether the placements of seats 0 and 1 claim the same hole.
    #[inline]
    pub fn collide(&self, first: usize, second: usize) -> bool {
        self.shared_holes[0][first] & self.shared_holes[1][second] != 0
    }
}

fn transitions_of(game: &Game, layout: &Layout, arm: usize) -> Vec<Vec<Transition>> {
    let mut alone = game.start();
    game.hand_die_to(&mut alone, arm);
    let from_placement = |&marbles| {
        alone.marbles[arm] = marbles;
        let mut transitions = Vec::new();
        for roll in Roll::ALL {
            let moves = game.moves(&alone, roll);
            transitions.extend(moves.iter().filter(|mv| mv.kind != Kind::Pass).map(|&mv| {
                Transition {
                    next: layout.number(alone.marbles[arm].moved(mv.from, mv.to)) as u16,
                    lands: game.board().seen_by(mv.to, arm, game.others(arm)[0]),
                    face: roll.index() as u8,
                    again: mv.again,
                    declinable: [false, true]
                        .map(|captures| game.is_declinable(roll, mv, captures)),
                }
            }));
        }
        transitions
    };
    layout.placements.iter().map(from_placement).collect()
}
