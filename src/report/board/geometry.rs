//! Where each hole lies. The unit is one step along an arm, and `y` grows downwards.
//!
//! Arm 0 points left. Holes keep to a square or triangular lattice where they can, so that the
//! same plan also fits a grid of letters.

use std::f64::consts::TAU;

use crate::game::{Game, Place, Position};

/// Between the rows of a triangular lattice.
const TRIANGLE_HEIGHT: f64 = 0.866_025_403_784_438_6;
/// Room for a full home and the centre.
const SHORTEST_REACH: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const CENTRE: Self = Self { x: 0.0, y: 0.0 };

    pub fn towards(self, other: Self, share: f64) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share }
    }

    pub fn distance(self, other: Self) -> f64 {
        libm::hypot(self.x - other.x, self.y - other.y)
    }
}

pub(super) struct Plot<'a> {
    pub game: &'a Game,
    /// Between the rows of the lattice.
    pub row_height: f64,
    half_width: f64,
    /// These are the distances from the centre to where an arm's sides begin, and to where they end.
    root: f64,
    reach: f64,
    /// The steps from a start to the inner corner, from there outwards, and across the arm's end.
    steps: [usize; 3],
}

impl<'a> Plot<'a> {
    pub fn new(game: &'a Game) -> Self {
        // The last hole is the middle of the arm's end, and the start its corner.
        let half_end = 1 + game.rules().gap;
        let sides = game.rules().arm_holes - 2 * half_end;
        let (row_height, half_width, root) = match game.board().arms {
            4 => (1.0, half_end.into(), half_end.into()),
            _ => (TRIANGLE_HEIGHT, 2.0 * TRIANGLE_HEIGHT, 3.0),
        };
        let reach = SHORTEST_REACH.max(root + f64::from(sides.div_ceil(2)));
        let steps = [sides / 2, sides.div_ceil(2), 2 * half_end].map(usize::from);
        Self { game, row_height, half_width, root, reach, steps }
    }

    /// The point so far `out` along an arm, and so far `aside` in the direction of play.
    fn on_arm(&self, arm: usize, out: f64, aside: f64) -> Point {
        let (sin, cos) = libm::sincos(TAU * arm as f64 / self.game.board().arms as f64);
        Point { x: aside * sin - out * cos, y: -out * sin - aside * cos }
    }

    /// A hole of the ring, as `arm` counts. Its gap is a hole like any other.
    pub fn track(&self, arm: usize, hole: usize) -> Point {
        let arm_holes = usize::from(self.game.board().arm_holes);
        let arm = arm + hole / arm_holes;
        let mut step = hole % arm_holes;
        let corners = [
            self.on_arm(arm, self.reach, self.half_width),
            self.on_arm(arm, self.root, self.half_width),
            self.on_arm(arm + 1, self.reach, -self.half_width),
            self.on_arm(arm + 1, self.reach, self.half_width),
        ];
        let mut side = 0;
        while step >= self.steps[side] {
            step -= self.steps[side];
            side += 1;
        }
        corners[side].towards(corners[side + 1], step as f64 / self.steps[side] as f64)
    }

    /// Every hole of the ring, as `arm` counts.
    pub fn ring(&self, arm: usize) -> impl Iterator<Item = (Place, Point)> {
        (0..self.game.board().ring).map(move |hole| (Place(hole), self.track(arm, hole.into())))
    }

    pub fn home(&self, arm: usize) -> impl Iterator<Item = (Place, Point)> {
        let board = self.game.board();
        board
            .places()
            .filter(|&place| board.is_home(place))
            .map(move |place| (place, self.place(arm, place)))
    }

    /// The holes of a base, in the order in which they fill.
    pub fn base(&self, arm: usize) -> Vec<Point> {
        let beside = self.half_width + 2.0;
        let holes = match self.game.board().arms {
            4 => [(0.0, beside), (0.0, beside + 1.0), (-1.0, beside), (-1.0, beside + 1.0)],
            _ => [(2.0, 0.0), (2.5, TRIANGLE_HEIGHT), (2.5, -TRIANGLE_HEIGHT), (3.0, 0.0)],
        };
        let in_use = holes.into_iter().take(self.game.rules().marbles.into());
        in_use.map(|(out, aside)| self.on_arm(arm, self.reach + out, aside)).collect()
    }

    /// The base is at its first hole.
    pub fn place(&self, arm: usize, place: Place) -> Point {
        let board = self.game.board();
        match place {
            Place::BASE => self.base(arm)[0],
            Place::CENTRE => Point::CENTRE,
            _ if board.is_home(place) => {
                self.on_arm(arm, self.reach - f64::from(place.0 - board.last_hole.0), 0.0)
            }
            _ => self.track(arm, place.index()),
        }
    }

    /// Each marble's arm and point.
    pub fn marbles(&self, position: &Position) -> Vec<(usize, Point)> {
        let mut marbles = Vec::new();
        for &arm in self.game.arms() {
            let places = self.game.marbles(position, arm);
            let (out, waiting) =
                places.split_at(places.partition_point(|&place| place != Place::BASE));
            marbles.extend(out.iter().map(|&place| (arm, self.place(arm, place))));
            marbles
                .extend(self.base(arm).into_iter().take(waiting.len()).map(|point| (arm, point)));
        }
        marbles
    }

    pub fn has_centre(&self) -> bool {
        self.game.board().places().any(|place| place == Place::CENTRE)
    }

    /// How far any hole lies from the centre, across and down.
    pub fn extent(&self) -> Point {
        let bases = (0..self.game.board().arms).flat_map(|arm| self.base(arm));
        let holes = bases.chain(self.ring(0).map(|(_, point)| point));
        holes.fold(Point::CENTRE, |far, hole| Point {
            x: far.x.max(hole.x.abs()),
            y: far.y.max(hole.y.abs()),
        })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::report::board::shapes::HOLE;

    /// Every shape of board, with every arm in use.
    pub fn full_boards() -> impl Iterator<Item = Game> {
        [(4, 0), (4, 1), (6, 0), (6, 1)].into_iter().flat_map(|(arms, gap)| {
            (7..=16).map(move |holes| {
                let rules = format!("czech:arms={arms}:gap={gap}:arm_holes={holes}");
                Game::new(&rules.parse().unwrap(), arms, 1).unwrap()
            })
        })
    }

    #[test]
    fn holes_never_overlap_and_each_home_opens_from_its_last_hole() {
        for game in full_boards() {
            let geometry = Plot::new(&game);
            let mut holes: Vec<_> =
                geometry.ring(0).map(|(_, point)| point).chain([Point::CENTRE]).collect();
            for &arm in game.arms() {
                let home: Vec<_> = geometry.home(arm).map(|(_, point)| point).collect();
                let door = geometry.place(arm, game.board().last_hole);
                assert!((door.distance(home[0]) - 1.0).abs() < 1e-9, "{}", game.rules());
                holes.extend(home.into_iter().chain(geometry.base(arm)));
            }
            for (index, hole) in holes.iter().enumerate() {
                assert!(
                    holes[..index].iter().all(|other| hole.distance(*other) > 2.0 * HOLE),
                    "{}",
                    game.rules()
                );
            }
        }
    }
}
