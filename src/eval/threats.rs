//! Which rolls let one marble hit another, as a table of what each marble reaches.

use std::borrow::Cow;

use crate::game::{Game, Kind, MAX_ARMS, MAX_MARBLES, Place, Position, Roll};

/// Bits 0 to 5 of a threat: the faces with which a rival hits the marble.
pub(super) const HITTING_FACES: u8 = 0b11_1111;
/// A marble of the same side is a walk behind: it is blocked, or may have to capture.
const FRIEND_BEHIND: u8 = 1 << 6;
/// A rival is a second walk behind.
const RIVAL_NEARING: u8 = 1 << 7;
pub(super) const THREAT_BITS: usize = 8;

/// A table by place or by cell. With an entry for every byte it needs no bounds check.
pub(super) type ByByte<T> = [T; 256];

/// A cell is a hole of the board, whoever stands on it. Only a marble on its own start has a cell
/// apart, since its fellows in base are no threat to it.
const CELLS: usize = 128;
/// Enough for all but the largest boards.
const USUAL_CELLS: usize = 96;
/// The cell of a marble that nothing can reach.
const SHELTER: u8 = CELLS as u8 - 1;

/// No load then straddles two cache lines.
const ALIGNMENT: usize = 64;

/// The kind of table that code is compiled for, so that its loops unroll. `SIDES` is even. Without
/// teams, the game has that many or one fewer.
#[derive(Clone, Copy)]
pub(super) struct Shape<const SIDES: usize, const ALLOWS_TEAMS: bool>;

/// This one suits every table, and is somewhat slower than a table's own.
pub(super) const ANY_SHAPE: Shape<MAX_ARMS, true> = Shape;

/// A loop up to [`MAX_ARMS`] that is written out, as the compiler leaves long ones rolled.
macro_rules! unrolled {
    ($index:ident < $end:expr => $body:expr) => { unrolled!($index in [0, 1, 2, 3, 4, 5] < $end => $body) };
    ($index:ident in [$($number:literal),*] < $end:expr => $body:expr) => {
        $(if let Some($index) = (0..$end).nth($number) { $body })*
    };
}

/// For each side and cell, this has the threat to a marble of that side.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Dangers<const SIDES: usize>([[u8; CELLS]; SIDES]);

impl<const SIDES: usize> Dangers<SIDES> {
    pub const NONE: Self = Self([[0; _]; SIDES]);
}

/// For each seat and place, this says what a marble threatens in each cell.
type Reach = [ByByte<[u8; CELLS]>; MAX_ARMS];

/// Threats as on an otherwise empty board: marbles in the attacker's way are ignored.
pub(super) struct Threats {
    /// A [`Reach`] from `start`. It is aligned by hand, as glibc's allocator hardly uses aligned blocks again.
    bytes: Vec<u8>,
    start: usize,
    /// It is indexed by seat, and then by place.
    cells: [ByByte<u8>; MAX_ARMS],
    is_large: bool,
    arms: [usize; MAX_ARMS],
    sides: usize,
    team_size: usize,
    marbles: usize,
}

impl Threats {
    pub fn new(game: &Game) -> Self {
        let mut bytes = vec![0; ALIGNMENT + size_of::<Reach>()];
        let start = bytes.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        let reach: &mut Reach = bytemuck::from_bytes_mut(&mut bytes[start..][..size_of::<Reach>()]);
        let arms = std::array::from_fn(|seat| game.arms()[seat % game.arms().len()]);
        let cells = arms.map(|arm| std::array::from_fn(|at| cell(game, arm, Place(at as u8))));
        for (reach, &attacker) in reach.iter_mut().zip(game.arms()) {
            for (cells, &arm) in cells.iter().zip(game.arms()) {
                each_threat(game, arm, attacker, |from, target, threat| {
                    reach[from.index()][usize::from(cells[target.index()])] |= threat;
                });
            }
        }
        let is_large = usize::from(cell(game, 0, Place::CENTRE)) >= USUAL_CELLS;
        let sides = game.sides();
        let team_size = game.team_size();
        let marbles = game.rules().marbles.into();
        Self { bytes, start, cells, is_large, arms, sides, team_size, marbles }
    }

    /// For a loop over many positions, with all that it can look up beforehand.
    #[cfg_attr(optimised, inline(always))]
    pub fn finder<const SIDES: usize, const ALLOWS_TEAMS: bool>(
        &self,
        _: Shape<SIDES, ALLOWS_TEAMS>,
    ) -> Finder<'_, SIDES, ALLOWS_TEAMS> {
        Finder {
            reach: bytemuck::from_bytes(&self.bytes[self.start..][..size_of::<Reach>()]),
            cells: &self.cells,
            is_large: self.is_large,
            arms: self.arms.map(|arm| arm.min(MAX_ARMS - 1)),
            sides: if SIDES == 2 { 2 } else { self.sides },
            team_size: if ALLOWS_TEAMS { self.team_size } else { 1 },
        }
    }

    /// Puts the marbles that the rules leave out on their [`absent_place`], as a [`Finder`] wants them.
    pub fn without_absent<'a>(&self, positions: &'a [Position]) -> Cow<'a, [Position]> {
        let mut positions = Cow::Borrowed(positions);
        for marble in self.marbles..MAX_MARBLES {
            let players = positions.to_mut().iter_mut().flat_map(|position| &mut position.marbles);
            players.for_each(|player| player.0[marble] = absent_place(marble));
        }
        positions
    }
}

/// [`Threats`] at work.
pub(super) struct Finder<'a, const SIDES: usize, const ALLOWS_TEAMS: bool> {
    reach: &'a Reach,
    cells: &'a [ByByte<u8>; MAX_ARMS],
    is_large: bool,
    arms: [usize; MAX_ARMS],
    pub sides: usize,
    team_size: usize,
}

/// For each seat and marble, this has the threat to it.
pub(super) type Found = [[u8; MAX_MARBLES]; MAX_ARMS];

impl<const SIDES: usize, const ALLOWS_TEAMS: bool> Finder<'_, SIDES, ALLOWS_TEAMS> {
    /// Whether the network is told whose turn it is, and its count. The small tables are quicker without
    /// that, and so serve only games with neither teams nor a count.
    pub const READS_TURN: bool = ALLOWS_TEAMS || SIDES == MAX_ARMS;

    #[cfg_attr(optimised, inline(always))]
    fn has(&self, side: usize) -> bool {
        (!ALLOWS_TEAMS && side + 1 < SIDES) || side < self.sides
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn fill(&self, position: &Position, dangers: &mut Dangers<SIDES>) {
        self.fill_cells::<0, USUAL_CELLS>(position, dangers);
        if self.is_large {
            self.fill_cells::<USUAL_CELLS, { CELLS - USUAL_CELLS }>(position, dangers);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn fill_cells<const FIRST: usize, const COUNT: usize>(
        &self,
        position: &Position,
        dangers: &mut Dangers<SIDES>,
    ) {
        // What one side or more threatens, and what two or more do.
        let mut once = [0; COUNT];
        let mut twice = [0; COUNT];
        let mut own = [[0; COUNT]; SIDES];
        unrolled!(side < SIDES => if self.has(side) {
            own[side] = self.joined::<FIRST, COUNT>(position, side);
            for cell in 0..COUNT {
                twice[cell] |= once[cell] & own[side][cell];
                once[cell] |= own[side][cell];
            }
        });
        // A friend behind is the one threat that comes from a side's own marbles, so the bit is left to them.
        for cell in 0..COUNT {
            once[cell] =
                if SIDES == 2 { own[0][cell] ^ own[1][cell] } else { once[cell] } & !FRIEND_BEHIND;
            twice[cell] = if SIDES == 2 { 0 } else { twice[cell] & !FRIEND_BEHIND };
        }
        unrolled!(side < SIDES => for cell in 0..COUNT {
            dangers.0[side][FIRST + cell] = twice[cell] | (once[cell] ^ own[side][cell]);
        });
    }

    /// What a side's marbles threaten in `COUNT` cells from `FIRST` on.
    #[cfg_attr(optimised, inline(always))]
    fn joined<const FIRST: usize, const COUNT: usize>(
        &self,
        position: &Position,
        side: usize,
    ) -> [u8; COUNT] {
        let mut cells = [0; COUNT];
        for member in 0..self.team_size {
            let seat = side + member * self.sides;
            for from in self.places(position, seat) {
                for (cell, added) in
                    cells.iter_mut().zip(&self.reach[seat][usize::from(from.0)][FIRST..])
                {
                    *cell |= added;
                }
            }
        }
        cells
    }

    /// The marbles of a player.
    #[cfg_attr(optimised, inline(always))]
    pub fn places<'p>(&self, position: &'p Position, seat: usize) -> &'p [Place; MAX_MARBLES] {
        &position.marbles[self.arms[seat]].0
    }

    /// Shows `visit` each seat in turn, with its side.
    #[cfg_attr(optimised, inline(always))]
    pub fn each_seat(&self, mut visit: impl FnMut(usize, usize)) {
        for member in 0..self.team_size {
            unrolled!(side < SIDES => if self.has(side) { visit(side + member * self.sides, side) });
        }
    }

    /// Looks the threats to one player's marbles up in the position's [filled](Finder::fill) dangers.
    #[cfg_attr(optimised, inline(always))]
    pub fn read(
        &self,
        places: [Place; MAX_MARBLES],
        (seat, side): (usize, usize),
        dangers: &Dangers<SIDES>,
    ) -> [u8; MAX_MARBLES] {
        let mut threats = [0; MAX_MARBLES];
        for (threat, place) in threats.iter_mut().zip(places) {
            let cell = self.cells[seat][usize::from(place.0)];
            *threat = dangers.0[side][usize::from(cell) % CELLS];
        }
        threats
    }

    /// [`Finder::fill`], and then [`Finder::read`] for every player.
    #[cfg_attr(optimised, inline(always))]
    pub fn find(&self, position: &Position, dangers: &mut Dangers<SIDES>) -> Found {
        let mut found = Found::default();
        self.fill(position, dangers);
        self.each_seat(
            #[cfg_attr(optimised, inline(always))]
            |seat, side| {
                found[seat] = self.read(*self.places(position, seat), (seat, side), dangers)
            },
        );
        found
    }
}

fn cell(game: &Game, arm: usize, place: Place) -> u8 {
    let board = game.board();
    match place {
        Place::START => board.ring + arm as u8,
        Place::CENTRE => board.ring + board.arms as u8,
        _ if board.is_track(place) => (place.0 + arm as u8 * board.arm_holes) % board.ring,
        _ => SHELTER,
    }
}

/// Tells `mark` each place of `attacker` with each place of `arm` that it threatens, and how.
fn each_threat(game: &Game, arm: usize, attacker: usize, mut mark: impl FnMut(Place, Place, u8)) {
    let is_friend = game.are_teammates(arm, attacker);
    let mut mark = |from: Place, to, threat| {
        if let Some(target) = game.board().translate(to, attacker, arm)
            && (is_friend || !game.is_safe(target))
        {
            mark(from, target, threat);
        }
    };
    for from in game.board().places() {
        for roll in Roll::ALL {
            for mv in game.routes(roll).from(from) {
                match mv.kind {
                    Kind::Enter if arm == attacker => {}
                    Kind::Walk | Kind::Enter if is_friend => mark(from, mv.to, FRIEND_BEHIND),
                    _ if is_friend => {}
                    kind => {
                        mark(from, mv.to, 1 << roll.index());
                        if kind == Kind::Walk && game.board().is_track(Place(mv.to.0 + 6)) {
                            mark(from, Place(mv.to.0 + 6), RIVAL_NEARING);
                        }
                    }
                }
            }
        }
    }
}

/// Where the marbles that the rules leave out are put, so that they threaten nothing.
pub(super) fn absent_place(marble: usize) -> Place {
    Place(Place::BASE.0 + 1 + marble as u8)
}

/// The threat to each marble of `arm`, from one pair of marbles after another.
#[cfg(test)]
pub(super) fn plain_threats(game: &Game, position: &Position, arm: usize) -> Vec<u8> {
    let mut threats = [0; 256];
    for &attacker in game.arms() {
        each_threat(game, arm, attacker, |from, target, threat| {
            let stands = game.marbles(position, attacker).contains(&from);
            threats[target.index()] |= if stands { threat } else { 0 };
        });
    }
    game.marbles(position, arm).iter().map(|place| threats[place.index()]).collect()
}
