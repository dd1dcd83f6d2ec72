//! An evaluator that needs no training: the rolls that each marble needs to get home, and its danger.

use super::chances::LOGIT_UNIT;
use super::threats::{ANY_SHAPE, Dangers, Found, HITTING_FACES, Threats};
use super::{Chances, Evaluator, Ties};
use crate::game::{Game, MAX_ARMS, PLACES, Place, Position, Roll, Stage};

/// Rolls are counted in parts of this many.
const ROLL_UNIT: i32 = 256;
/// A lead of this many rolls doubles a side's odds.
const ROLLS_TO_DOUBLE: i32 = 12;
/// Each face that hits a marble costs one part in this many of its gains. The player about to roll
/// may still escape, so risks less.
const FACES_TO_LOSE_ALL: [i32; 2] = [6, 14];

pub(crate) struct Race {
    game: Game,
    threats: Threats,
    /// How many rolls nearer to the end each place is than base.
    gained: [i32; PLACES],
}

impl Race {
    pub fn new(game: &Game) -> Self {
        let rolls = rolls_to_finish(game);
        let mut gained = [0; PLACES];
        for place in game.board().places() {
            gained[place.index()] =
                ((rolls[Place::BASE.index()] - rolls[place.index()]) * f64::from(ROLL_UNIT)) as i32;
        }
        Self { game: game.clone(), threats: Threats::new(game), gained }
    }

    fn chances(&self, position: &Position, threats: Found) -> Chances {
        let game = &self.game;
        let mut leads = [0; MAX_ARMS];
        leads[game.side_of(position.roller())] = ROLL_UNIT / 2;
        for (&arm, threats) in game.arms().iter().zip(threats) {
            let faces_to_lose_all = FACES_TO_LOSE_ALL
                [usize::from(arm == position.mover() && position.stage == Stage::Roll)];
            for (place, threat) in game.marbles(position, arm).iter().zip(threats) {
                let gained = self.gained[place.index()];
                let faces = (threat & HITTING_FACES).count_ones() as i32;
                leads[game.side_of(arm)] += gained - gained * faces / faces_to_lose_all;
            }
        }
        let logits = leads.map(|lead| lead * LOGIT_UNIT / (ROLL_UNIT * ROLLS_TO_DOUBLE));
        Chances::from_logits(&logits[..game.sides()])
    }
}

impl Evaluator for Race {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let finder = self.threats.finder(ANY_SHAPE);
        let mut dangers = Dangers::NONE;
        for position in self.threats.without_absent(positions).iter() {
            let open = || self.chances(position, finder.find(position, &mut dangers));
            chances.push(Chances::of_finished(&self.game, position).unwrap_or_else(open));
        }
    }

    fn ties(&self) -> Ties {
        Ties::First
    }
}

/// The expected rolls for a lone marble from each place, by value iteration.
fn rolls_to_finish(game: &Game) -> [f64; PLACES] {
    const SWEEPS: usize = 200;
    /// A marble short of the end of home blocks those behind it, and must still move up.
    const ROLLS_PER_HOME_HOLE: f64 = 1.0;
    let board = game.board();
    let mut rolls = [0.0; PLACES];
    let places: Vec<Place> = board.places().collect();
    for _ in 0..SWEEPS {
        for &place in places.iter().rev() {
            let best_after = |&roll: &Roll| {
                let targets = game.routes(roll).from(place).map(|mv| rolls[mv.to.index()]);
                targets.reduce(f64::min).unwrap_or(rolls[place.index()])
            };
            rolls[place.index()] = if board.is_home(place) {
                f64::from(board.home_end.0 - place.0) * ROLLS_PER_HOME_HOLE
            } else {
                1.0 + Roll::ALL.iter().map(best_after).sum::<f64>() / 6.0
            };
        }
    }
    rolls
}
