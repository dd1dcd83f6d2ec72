//! Counts what kind of game each game was: its dead rolls, its choices, and how the lead changed hands.

use super::{Ply, Watcher};
use crate::game::{Game, Kind, MAX_ARMS, Position};

/// The counts of one game. A give is no roll, and neither is one at which a bot forfeits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameCounts {
    /// The rolls whose only move was a pass.
    pub passes: u32,
    /// The rolls that had two or more moves.
    pub decisions: u32,
    /// The moves of those rolls together.
    pub choices: u64,
    pub lead_changes: u32,
    /// The side that led after half of the rolls, rounded down.
    pub halfway_leader: Option<u8>,
}

/// Each side that has taken the lead in one game, with the number of rolls after which it did.
#[derive(Clone, Default)]
pub(crate) struct Leads(Vec<(u32, u8)>);

impl Leads {
    pub fn leader(&self) -> Option<u8> {
        self.0.last().map(|&(_, side)| side)
    }

    #[inline]
    pub fn add(&mut self, rolls: u32, side: u8) {
        self.0.push((rolls, side));
    }

    /// Fills in the counts of a game that has ended after these rolls, and starts over.
    #[inline]
    pub fn finish(&mut self, rolls: u32, counts: &mut GameCounts) {
        let by_halfway = self.0.iter().filter(|&&(since, _)| since <= rolls / 2).count();
        counts.lead_changes = self.0.len().saturating_sub(1) as u32;
        counts.halfway_leader = by_halfway.checked_sub(1).map(|last| self.0[last].1);
        self.0.clear();
    }
}

/// Keeps the counts of some games. It counts those that it is shown itself, and lanes hand in the others.
pub(crate) struct Meter<'a> {
    game: &'a Game,
    rolls: u32,
    counts: GameCounts,
    leads: Leads,
    pub by_game: Vec<GameCounts>,
}

impl<'a> Meter<'a> {
    pub fn new(game: &'a Game, games: usize) -> Self {
        let counts = GameCounts::default();
        Self { game, rolls: 0, counts, leads: Leads::default(), by_game: vec![counts; games] }
    }

    /// The side that alone has the most progress.
    fn sole_leader(&self, position: &Position) -> Option<u8> {
        let mut progress = [0; MAX_ARMS];
        for &arm in self.game.arms() {
            progress[self.game.side_of(arm)] += self.game.progress(position, arm);
        }
        let most = progress.into_iter().fold(0, u32::max);
        let mut leaders = (0..self.game.sides()).filter(|&side| progress[side] == most);
        leaders.next().filter(|_| leaders.next().is_none()).map(|side| side as u8)
    }
}

impl Watcher for Meter<'_> {
    fn see(&mut self, ply: Ply) {
        let Some(mv) = ply.chosen.filter(|_| ply.roll.is_some()) else { return };
        self.rolls += 1;
        if ply.choices > 1 {
            self.counts.decisions += 1;
            self.counts.choices += ply.choices as u64;
        } else if mv.kind() == Kind::Pass {
            self.counts.passes += 1;
        }
        let leader = self.sole_leader(&self.game.after(&ply.position, mv));
        if let Some(side) = leader.filter(|_| leader != self.leads.leader()) {
            self.leads.add(self.rolls, side);
        }
    }

    fn end(&mut self, index: usize) {
        self.leads.finish(std::mem::take(&mut self.rolls), &mut self.counts);
        self.by_game[index] = std::mem::take(&mut self.counts);
    }
}
