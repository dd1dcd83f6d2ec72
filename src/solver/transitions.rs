//! Each player's moves from each placement, asked of the engine once.
//!
//! An opponent only turns a move into a capture. Under rules that make more of that, the engine is
//! asked again wherever the opponent is within reach.

use std::borrow::Cow;

use super::layout::Layout;
use crate::game::{Game, Kind, Marbles, PLACES, Place, Roll};

/// A move of a marble.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    /// The placement that it leads to.
    pub next: u16,
    /// The hole where it lands, in the opponent's numbers.
    pub lands: Place,
    pub face: u8,
    pub again: bool,
}

/// What the roller can do with all six faces.
#[derive(Clone, Default)]
pub(super) struct Choices {
    pub moves: Vec<Transition>,
    /// One bit for each face that may be passed.
    pub passes: u8,
}

pub(super) struct Transitions {
    game: Game,
    /// It is indexed by seat and placement. The opponent is in base.
    from: [Vec<Choices>; 2],
    /// For each seat and placement, this has the holes where an opponent changes its choices, in the numbers of
    /// seat 0.
    heeded: [Vec<u128>; 2],
    /// For each placement and place, this says what remains once the opponent has landed there.
    remains: Vec<[u16; PLACES]>,
    /// For each seat and placement, this has the holes that it fills, in the numbers of seat 0.
    shared_holes: [Vec<u128>; 2],
    /// There is one for each face.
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
        let heeded = [0, 1].map(|seat| {
            let reach = |marbles: &Marbles| {
                let routes = Roll::ALL.iter().flat_map(|&roll| {
                    marbles.0.iter().flat_map(move |&from| game.routes(roll).from(from))
                });
                let holes = routes.filter_map(|mv| {
                    game.board().translate(mv.to, game.arms()[seat], game.arms()[0])
                });
                holes.filter(|_| game.rules().heeds_victims()).fold(0, |all, hole| all | hole.bit())
            };
            layout.placements.iter().map(reach).collect()
        });
        let alone = |seat| {
            layout
                .placements
                .iter()
                .map(|&own| ask(game, layout, seat, [own, Marbles::IN_BASE]))
                .collect()
        };
        Self {
            game: game.clone(),
            from: [0, 1].map(alone),
            heeded,
            remains: remains.collect(),
            shared_holes,
            again_after_pass: Roll::ALL.map(|roll| game.rules().rolls_again(roll, Kind::Pass)),
        }
    }

    /// Of the player at `seat`, who has the placement `own`.
    #[inline(always)]
    pub fn choices(
        &self,
        layout: &Layout,
        seat: usize,
        own: usize,
        other: usize,
    ) -> Cow<'_, Choices> {
        match self.heeded[seat][own] & self.shared_holes[1 - seat][other] {
            0 => Cow::Borrowed(&self.from[seat][own]),
            _ => Cow::Owned(ask(
                &self.game,
                layout,
                seat,
                [own, other].map(|it| layout.placements[it]),
            )),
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

fn ask(game: &Game, layout: &Layout, seat: usize, [own, other]: [Marbles; 2]) -> Choices {
    let [arm, opponent] = [seat, 1 - seat].map(|it| game.arms()[it]);
    let mut position = game.start();
    position.marbles[arm] = own;
    position.marbles[opponent] = other;
    game.hand_die_to(&mut position, arm);
    let mut choices = Choices::default();
    for roll in Roll::ALL {
        for mv in game.moves(&position, roll).iter() {
            if mv.kind == Kind::Pass {
                choices.passes |= 1 << roll.index();
                continue;
            }
            choices.moves.push(Transition {
                next: layout.number(own.moved(mv.from, mv.to)) as u16,
                lands: game.board().seen_by(mv.to, arm, opponent),
                face: roll.index() as u8,
                again: mv.again,
            });
        }
    }
    choices
}
