//! What the caller is shown after each step.

use super::Encoding;
use super::slot::{Common, Slot};

/// One row or value for each slot. Where a game has ended, the rows show the slot's next one.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Rows of [`Encoding::observation_size`].
    pub observations: Vec<i8>,
    /// Rows of [`Encoding::ACTIONS`].
    pub masks: Vec<bool>,
    /// The side that is to choose.
    pub sides: Vec<i64>,
    /// The outcome for the side that chose last.
    pub rewards: Vec<f32>,
    /// Each side has 1 if it has just won, −1 if it has just lost, and otherwise 0.
    pub outcomes: Vec<f32>,
    /// Whether a side won.
    pub terminated: Vec<bool>,
    /// Whether the game was cut off.
    pub truncated: Vec<bool>,
    /// A row for each game that has ended: the end as the arm that chose last sees it.
    pub final_observations: Vec<i8>,
    /// These are the slots that the final observations belong to.
    pub final_slots: Vec<usize>,
    /// If it was asked for, this has the position after each legal action of each slot, as the mover sees it.
    pub afterstates: Vec<i8>,
    /// These are the sides of the afterstates' movers.
    pub after_sides: Vec<i64>,
    /// Why opponents forfeited, the first time that each does.
    pub notes: Vec<String>,
}

impl Step {
    pub(super) fn new(common: &Common, size: usize) -> Self {
        let game = &common.contest.game;
        let cells = size * Encoding::new(game).observation_size();
        Self {
            observations: vec![0; cells],

            sides: vec![0; size],
            rewards: vec![0.0; size],
            outcomes: vec![0.0; size * game.sides()],
            terminated: vec![false; size],
            truncated: vec![false; size],

            ..Self::default()
        }
    }

    /// Shows a slot that waits for the caller.
    #[inline]
    pub(super) fn show_choice(&mut self, common: &Common, index: usize, slot: &Slot) {
        let game = &common.contest.game;
        let position = &slot.state.position;
        let viewer = slot.viewer(common);
        let encoding = Encoding::new(game);
        let width = encoding.observation_size();
        encoding.observe(
            position,
            slot.roll,
            viewer,
            &mut self.observations[index * width..][..width],
        );
        self.sides[index] = game.side_of(viewer) as i64;
    }

    pub(super) fn show_end(&mut self, common: &Common, index: usize, slot: &Slot, chooser: usize) {
        let game = &common.contest.game;
        let winner = slot.winner(common);
        let encoding = Encoding::new(game);
        let sides = game.sides();
        let width = encoding.observation_size();
        let start = self.final_observations.len();
        self.final_observations.resize(start + width, 0);
        self.final_slots.push(index);
        let cells = &mut self.final_observations[start..];
        encoding.observe(&slot.state.position, None, chooser, cells);
        self.terminated[index] = winner.is_some();
        self.truncated[index] = winner.is_none();
        if let Some(winner) = winner {
            let outcomes = &mut self.outcomes[index * sides..][..sides];
            outcomes.fill(-1.0);
            outcomes[winner] = 1.0;
            self.rewards[index] = outcomes[game.side_of(chooser)];
        }
    }

    /// Adds those of the next slot, in the order of the actions.
    pub(super) fn add_afterstates(&mut self, common: &Common, slot: &Slot) {
        let game = &common.contest.game;
        let mut moves = slot.moves.clone();
        let encoding = Encoding::new(game);
        moves.as_mut_slice().sort_unstable_by_key(|&mv| encoding.action(&slot.state.position, mv));
        for after in moves.iter().map(|&mv| slot.after(common, mv)) {
            encoding.append(&after, None, &mut self.afterstates);
            self.after_sides.push(game.side_of(after.mover()) as i64);
        }
    }

    /// Appends the slots of another step.
    pub(super) fn followed_by(mut self, other: Self) -> Self {
        self.final_slots.extend(other.final_slots.iter().map(|slot| slot + self.sides.len()));
        self.observations.extend(other.observations);
        self.masks.extend(other.masks);
        self.sides.extend(other.sides);
        self.rewards.extend(other.rewards);
        self.outcomes.extend(other.outcomes);
        self.terminated.extend(other.terminated);
        self.truncated.extend(other.truncated);
        self.final_observations.extend(other.final_observations);
        self.afterstates.extend(other.afterstates);
        self.after_sides.extend(other.after_sides);
        self.notes.extend(other.notes);
        self
    }
}
