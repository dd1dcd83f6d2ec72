//! The slots that one thread plays.

use std::num::NonZeroU8;

use super::opponents::Opponents;
use super::slot::{Common, Halt, Slot};
use super::{Encoding, Step};
use crate::error::Result;

/// A move's place among a slot's, counted from 1.
pub(super) type Pick = Option<NonZeroU8>;

#[derive(Default)]
pub(super) struct Part {
    pub slots: Vec<Slot>,
    /// It is indexed by slot, and then by action.
    pub offers: Vec<[Pick; Encoding::ACTIONS]>,
    /// For each slot, this says what to play next.
    pub picks: Vec<Pick>,
}

impl Part {
    pub fn new(slots: Vec<Slot>) -> Self {
        Self { offers: vec![[None; _]; slots.len()], picks: vec![None; slots.len()], slots }
    }

    /// Plays the picks, and brings every slot to the caller's next choice. Opponents are asked in
    /// rounds, and may be left out if all are policies.
    pub fn play_on(&mut self, common: &Common, opponents: Option<&mut Opponents>) -> Result<Step> {
        let mut step = Step::new(common, self.slots.len());
        let mut waiting = Vec::new();
        self.offers.fill([None; _]);
        for index in 0..self.slots.len() {
            if let Some(pick) = self.picks[index].take() {
                let slot = &mut self.slots[index];
                slot.choose(common, slot.moves[usize::from(pick.get() - 1)]);
            }
            waiting.extend(self.play_slot(common, index, &mut step));
        }
        if let Some(opponents) = opponents {
            while !waiting.is_empty() {
                opponents.answer(common, &mut self.slots, &waiting)?;
                waiting = waiting
                    .into_iter()
                    .filter_map(|(index, _)| self.play_slot(common, index, &mut step))
                    .collect();
            }
            step.notes = opponents.notes();
        }
        step.masks = self.offers.as_flattened().iter().map(Option::is_some).collect();
        if common.shows_afterstates {
            self.slots.iter().for_each(|slot| step.add_afterstates(common, slot));
        }
        Ok(step)
    }

    /// Fills in the slot's part of the step, or returns it with the opponent who must be asked first.
    #[inline]
    fn play_slot(
        &mut self,
        common: &Common,
        index: usize,
        step: &mut Step,
    ) -> Option<(usize, usize)> {
        let slot = &mut self.slots[index];
        loop {
            match slot.play_on(common) {
                Halt::Caller => break,
                Halt::Opponent { player } => return Some((index, player)),
                Halt::Ended { chooser } => {
                    step.show_end(common, index, slot, chooser);
                    *slot = Slot::new(common, slot.series.next());
                }
            }
        }
        step.show_choice(common, index, slot);
        let encoding = Encoding::new(&common.contest.game);
        let offers = &mut self.offers[index];
        for (pick, &mv) in (1..).zip(slot.moves.iter()) {
            offers[encoding.action(&slot.state.position, mv)] = NonZeroU8::new(pick);
        }
        None
    }
}
