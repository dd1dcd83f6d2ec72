//! The moves other than walks, as small tables that vector registers can look up.
//!
//! Such moves begin on few places and end on few. One byte says which of eight beginnings hold a marble.

use std::cmp::Reverse;

use tiny_sort::stable::sort_by_key;

use crate::game::{Game, Kind, Place, Roll};

/// Up to eight places from which a marble can enter, hop, or go into or out of the centre.
pub(super) struct JumpGroup {
    sources: Vec<Place>,
    pub targets: Vec<JumpTarget>,
}

pub(super) struct JumpTarget {
    pub place: Place,
    /// For the low and the high four bits of a set of sources, this has the faces that lead here.
    pub faces: [[u8; 16]; 2],
}

impl JumpGroup {
    pub fn all_of(game: &Game) -> Vec<Self> {
        let mut sources: Vec<Place> = game.board().places().collect();
        sources.retain(|&from| !jumps(game, from).is_empty());
        // Those that only lead into the centre then share their groups, which have that one target.
        sort_by_key(&mut sources, |&from| {
            Reverse(jumps(game, from).iter().any(|it| it.1 != Place::CENTRE))
        });
        sources.chunks(u8::BITS as usize).map(|sources| Self::new(game, sources)).collect()
    }

    fn new(game: &Game, sources: &[Place]) -> Self {
        let mut targets: Vec<JumpTarget> = Vec::new();
        for (number, &from) in sources.iter().enumerate() {
            for (roll, place) in jumps(game, from) {
                let known = targets.iter().position(|target| target.place == place);
                let index = known.unwrap_or(targets.len());
                if known.is_none() {
                    targets.push(JumpTarget { place, faces: [[0; _]; _] });
                }
                for (set, faces) in targets[index].faces[number / 4].iter_mut().enumerate() {
                    *faces |= (set as u8 >> (number % 4) & 1) << roll.index();
                }
            }
        }
        Self { sources: sources.to_vec(), targets }
    }

    /// The set that holds this place alone. It is empty for a place that is none of the sources.
    pub fn set_of(&self, place: Place) -> i8 {
        self.sources.iter().position(|&source| source == place).map_or(0, |number| 1 << number)
    }
}

/// Each roll that takes a marble from this place to another without a walk, with the other place.
fn jumps(game: &Game, from: Place) -> Vec<(Roll, Place)> {
    let mut jumps = Vec::new();
    for roll in Roll::ALL {
        let moves = game.routes(roll).from(from).filter(|mv| mv.kind() != Kind::Walk);
        jumps.extend(moves.map(|mv| (roll, mv.to())));
    }
    jumps
}
