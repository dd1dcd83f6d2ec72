//! What a network sees: a position as a short list of row numbers.
//!
//! Players are told apart by how many arms clockwise from the roller they sit. Each has a row for
//! each place, and a row for each kind of threat in each zone of the board.

use super::threats::{THREAT_BITS, Threats, absent_place, without_absent};
use crate::error::Result;
use crate::game::{Game, MAX_ARMS, MAX_MARBLES, PLACES, Place, Position, Rules, Stage};

/// One for each arm that may move, and one for a position that waits for a give.
const TURN_ROWS: usize = MAX_ARMS + 1;
const MAX_ACTIVE: usize = 1 + MAX_ARMS * MAX_MARBLES * (1 + THREAT_BITS);

/// The rules and tables that a network is made for. They fix its rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scope {
    pub rules: Rules,
    pub team_size: usize,
    /// The arms in use at each table.
    pub tables: Vec<Vec<usize>>,
}

impl Scope {
    pub fn games(&self) -> Result<Vec<Game>> {
        self.tables.iter().map(|arms| Game::on_arms(&self.rules, arms, self.team_size)).collect()
    }

    /// The distances between players, in arms, that have rows. Ascending, from 0.
    pub fn distances(&self) -> Vec<usize> {
        let on_board = usize::from(self.rules.arms);
        let occurs = |distance: &usize| {
            self.tables
                .iter()
                .any(|arms| arms.iter().any(|arm| arms.contains(&((arm + distance) % on_board))))
        };
        (0..on_board).filter(occurs).collect()
    }

    /// The places of the track and home, the centre and base.
    fn place_rows(&self) -> usize {
        let rules = &self.rules;
        usize::from(rules.arms * rules.arm_holes - rules.gap + rules.marbles) + 2
    }

    /// The stars, the stretches around them, and the centre.
    fn zones(&self) -> usize {
        2 * usize::from(self.rules.arms) + 2
    }

    fn rows_per_player(&self) -> usize {
        self.place_rows() + self.zones() * THREAT_BITS
    }

    pub fn rows(&self) -> usize {
        TURN_ROWS + self.distances().len() * self.rows_per_player()
    }

    /// The roller's side is the zero of the logits, so it needs no output.
    pub fn outputs(&self) -> usize {
        self.distances().len() - 1
    }
}

/// The rows that a position switches on.
pub(crate) struct Active {
    rows: [u16; MAX_ACTIVE.next_power_of_two()],
    count: usize,
}

impl Active {
    pub fn new() -> Self {
        Self { rows: [0; _], count: 0 }
    }

    #[inline(always)]
    fn push(&mut self, row: u16) {
        self.rows[self.count % self.rows.len()] = row;
        self.count += 1;
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16] {
        &self.rows[..self.count]
    }
}

/// Turns the positions of one game into the rows of one [`Scope`].
pub(crate) struct Inputs {
    pub game: Game,
    threats: Threats,
    place_row: [u16; PLACES],
    threat_row: [u16; PLACES],
    /// By the roller's arm, then the player's.
    first_row: [[u16; MAX_ARMS]; MAX_ARMS],
    /// By the roller's arm: each other side and its output.
    outputs: [Vec<(usize, usize)>; MAX_ARMS],
}

impl Inputs {
    /// The game must have the scope's track, no more marbles, and only its distances.
    pub fn new(scope: &Scope, game: &Game) -> Self {
        let (board, distances) = (game.board(), scope.distances());
        let slot = |roller, arm| {
            distances.partition_point(|&distance| distance < board.arms_ahead(roller, arm))
        };
        let mut first_row = [[0; MAX_ARMS]; MAX_ARMS];
        let mut outputs = [const { Vec::new() }; MAX_ARMS];
        for &roller in game.arms() {
            for &arm in game.arms() {
                first_row[roller][arm] =
                    (TURN_ROWS + slot(roller, arm) * scope.rows_per_player()) as u16;
            }
            let rivals = &game.others(roller)[..game.sides() - 1];
            outputs[roller] =
                rivals.iter().map(|&arm| (game.side_of(arm), slot(roller, arm) - 1)).collect();
        }

        let places = scope.place_rows() as u16;
        let (mut place_row, mut threat_row) = ([0; PLACES], [0; PLACES]);
        for place in board.places() {
            place_row[place.index()] = match place {
                Place::BASE => places - 1,
                Place::CENTRE => places - 2,
                _ => place.0.into(),
            };
            threat_row[place.index()] = places + (zone(scope, place) * THREAT_BITS) as u16;
        }
        // A game with fewer marbles is the same as one whose other marbles fill the end of home.
        for marble in game.rules().marbles.into()..MAX_MARBLES {
            let is_in_scope = marble < scope.rules.marbles.into();
            let parked = u16::from(board.last_hole.0) + 1 + marble as u16;
            place_row[absent_place(marble).index()] = if is_in_scope { parked } else { places - 1 };
        }
        Self {
            game: game.clone(),
            threats: Threats::new(game),
            place_row,
            threat_row,
            first_row,
            outputs,
        }
    }

    #[inline(always)]
    pub fn activate(&self, position: &Position, active: &mut Active) {
        let (game, roller) = (&self.game, position.roller());
        let marbles = without_absent(position.marbles, game.rules().marbles.into());
        let mover = game.board().arms_ahead(roller, position.mover());
        active.count = 0;
        active.push(if position.stage == Stage::Give { MAX_ARMS } else { mover } as u16);
        for &arm in game.arms() {
            let (first, places) = (self.first_row[roller][arm], marbles[arm].0);
            for place in places {
                active.push(first + self.place_row[place.index()]);
            }
            let mut threats = u32::from_le_bytes(self.threats.to(&marbles, arm));
            while threats != 0 {
                let bit = threats.trailing_zeros() as usize;
                active.push(
                    first
                        + self.threat_row[places[bit / THREAT_BITS].index()]
                        + (bit % THREAT_BITS) as u16,
                );
                threats &= threats - 1;
            }
        }
    }

    /// Each side but the roller's, with the output that gives its logit.
    #[inline(always)]
    pub fn outputs(&self, position: &Position) -> &[(usize, usize)] {
        &self.outputs[position.roller()]
    }
}

fn zone(scope: &Scope, place: Place) -> usize {
    let rules = &scope.rules;
    let stars = (0..rules.arms).map(|arm| rules.first_star + arm * rules.arm_holes);
    let on_track =
        stars.map(|star| usize::from(place.0 >= star) + usize::from(place.0 > star)).sum();
    if place == Place::CENTRE { scope.zones() - 1 } else { on_track }
}
