//! Asks the opponents that are no policies, many decisions at a time.
//!
//! A step ends only when every game waits for the caller, and in a few games the opponents make many
//! choices in a row. Asked one round at a time, a model would get a long tail of tiny batches. But the
//! dice are known, so a batch is filled up with the decisions that each possible answer leads to.

use std::collections::HashMap;

use super::slot::{Common, Halt, Slot};
use crate::engine::Referee;
use crate::error::Result;
use crate::game::Move;

pub(super) struct Opponents<'a> {
    referee: Referee<'a>,
    /// For each player, this has the one who is asked for it. Copies of a model share their batches.
    delegates: Vec<usize>,
    /// For each player, this says how many decisions fill a batch.
    full: Vec<usize>,
    explained: usize,
}

/// Decisions that may come up. They are numbered on from those that have.
#[derive(Default)]
struct Ahead {
    slots: Vec<Slot>,
    /// For each decision and answer, this has the decision that comes next.
    next: HashMap<(usize, Move), usize>,
}

impl<'a> Opponents<'a> {
    pub fn new(referee: Referee<'a>) -> Self {
        let players: Vec<_> = referee.contest.players().collect();
        let specs: Vec<_> = players.iter().map(|player| player.spec().to_string()).collect();
        let (delegates, full) = (0..players.len())
            .map(|player| match referee.wants_full_batches(player) {
                true => (
                    specs.iter().position(|it| *it == specs[player]).unwrap_or(player),
                    players[player].batch_size,
                ),
                false => (player, 1),
            })
            .unzip();
        Self { referee, delegates, full, explained: 0 }
    }

    /// Plays at least one choice in each of the `waiting` slots, which come with the player who has it.
    pub fn answer(
        &mut self,
        common: &Common,
        slots: &mut [Slot],
        waiting: &[(usize, usize)],
    ) -> Result<()> {
        for delegate in 0..self.delegates.len() {
            let own = waiting.iter().filter(|(_, player)| self.delegates[*player] == delegate);
            let asked: Vec<usize> = own.map(|(index, _)| *index).collect();
            if !asked.is_empty() {
                self.ask(common, delegate, slots, &asked)?;
            }
        }
        Ok(())
    }

    fn ask(
        &mut self,
        common: &Common,
        delegate: usize,
        slots: &mut [Slot],
        asked: &[usize],
    ) -> Result<()> {
        let real: Vec<&Slot> = asked.iter().map(|&index| &slots[index]).collect();
        let room = real.len().next_multiple_of(self.full[delegate].min(slots.len())) - real.len();
        let ahead = self.look_ahead(common, delegate, &real, room);
        let all = real.into_iter().chain(&ahead.slots);
        let decisions: Vec<_> =
            all.map(|slot| slot.decision(common, self.referee.cancelled)).collect();
        let answers = self.referee.ask_many(delegate, &decisions)?;
        for (mut at, &index) in asked.iter().enumerate() {
            while let Some(&next) =
                answers[at].ok().and_then(|chosen| ahead.next.get(&(at, chosen)))
            {
                at = next;
            }
            if let Some(reached) = at.checked_sub(asked.len()) {
                slots[index] = ahead.slots[reached].clone();
            }
            slots[index].answer(common, answers[at]);
        }
        Ok(())
    }

    /// Up to `room` of the delegate's decisions that can follow, the nearest first.
    fn look_ahead(&self, common: &Common, delegate: usize, real: &[&Slot], room: usize) -> Ahead {
        let mut ahead = Ahead::default();
        let mut at = 0;
        while ahead.slots.len() < room
            && let Some(slot) =
                real.get(at).copied().or_else(|| ahead.slots.get(at - real.len())).cloned()
        {
            for &mv in slot.moves.iter() {
                let mut next = slot.clone();
                next.answer(common, Ok(mv));
                let is_own = matches!(next.play_on(common), Halt::Opponent { player } if self.delegates[player] == delegate);
                if is_own && ahead.slots.len() < room {
                    ahead.next.insert((at, mv), real.len() + ahead.slots.len());
                    ahead.slots.push(next);
                }
            }
            at += 1;
        }
        ahead
    }

    /// Why opponents have forfeited, since the last call.
    pub fn notes(&mut self) -> Vec<String> {
        let forfeits = &self.referee.forfeits;
        let new = &forfeits[std::mem::replace(&mut self.explained, forfeits.len())..];
        new.iter().map(|it| format!("`{}` forfeits a game: {}", it.label, it.reason)).collect()
    }
}
