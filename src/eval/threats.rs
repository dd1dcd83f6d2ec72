//! Which rolls let one marble hit another, as a table over both their places.

use crate::game::{Game, Kind, MAX_ARMS, MAX_MARBLES, Marbles, PLACES, Place, Roll};

/// Bits 0 to 5 of a threat: the faces with which a rival hits the marble.
pub(super) const HITTING_FACES: u8 = 0b11_1111;
/// A marble of the same side is a walk behind: it is blocked, or may have to capture.
const FRIEND_BEHIND: u8 = 1 << 6;
/// A rival is a second walk behind.
const RIVAL_NEARING: u8 = 1 << 7;
pub(super) const THREAT_BITS: usize = 8;

/// One attacker's threat to each place. Vectors join a few of these faster than single bytes could be fetched.
type Reach = [u8; PLACES];

/// No load then straddles two cache lines.
const ALIGNMENT: usize = 64;

/// By the attacker's place.
type ReachTable = [Reach; PLACES];

/// Threats as on an otherwise empty board: marbles in the attacker's way are ignored.
pub(super) struct Threats {
    /// From `start`: a table for each number of arms that the attacker may sit clockwise from the
    /// target's owner. They are aligned by hand, as glibc's allocator hardly uses aligned blocks again.
    bytes: Vec<u8>,
    start: usize,
    /// For each arm: every player, itself too, with the table that applies.
    attackers: [Vec<(usize, usize)>; MAX_ARMS],
}

impl Threats {
    pub fn new(game: &Game) -> Self {
        let mut bytes = vec![0; ALIGNMENT + size_of::<ReachTable>() * game.board().arms];
        let start = bytes.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        let tables: &mut [ReachTable] = bytes[start..].as_chunks_mut().0.as_chunks_mut().0;
        let mut attackers = [const { Vec::new() }; MAX_ARMS];
        for &arm in game.arms() {
            for &attacker in game.arms() {
                let ahead = game.board().arms_ahead(arm, attacker);
                fill(&mut tables[ahead], game, arm, attacker);
                attackers[arm].push((attacker, ahead));
            }
        }
        Self { bytes, start, attackers }
    }

    /// The threat to each marble of `arm`.
    #[inline(always)]
    pub fn to(&self, marbles: &[Marbles; MAX_ARMS], arm: usize) -> [u8; MAX_MARBLES] {
        let tables: &[ReachTable] = self.bytes[self.start..].as_chunks().0.as_chunks().0;
        let mut threats: Reach = [0; PLACES];
        for &(attacker, ahead) in &self.attackers[arm] {
            let table = &tables[ahead];
            for from in marbles[attacker].0 {
                for (threat, added) in threats.iter_mut().zip(&table[from.index()]) {
                    *threat |= added;
                }
            }
        }
        marbles[arm].0.map(|target| threats[target.index()])
    }
}

/// Sides alternate evenly round the board, so all pairs of arms at one distance fill a table alike.
fn fill(table: &mut ReachTable, game: &Game, arm: usize, attacker: usize) {
    let is_friend = game.are_teammates(arm, attacker);
    let mut mark = |from: Place, to, threat| {
        if let Some(target) = game.board().translate(to, attacker, arm) {
            table[from.index()][target.index()] |= threat;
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

/// The marbles, with those beyond the first `in_play` on their [`absent_place`].
#[inline(always)]
pub(super) fn without_absent(
    mut marbles: [Marbles; MAX_ARMS],
    in_play: usize,
) -> [Marbles; MAX_ARMS] {
    for marble in in_play..MAX_MARBLES {
        for player in &mut marbles {
            player.0[marble] = absent_place(marble);
        }
    }
    marbles
}
