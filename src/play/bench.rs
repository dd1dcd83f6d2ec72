//! One thread's strategies, and what happens when one of them misbehaves.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;

use super::{Contest, Deal, Outcome, Ply, Round};
use crate::error::{Error, Result};
use crate::game::Move;
use crate::strategy::{Choice, Decision, Fault, Policy, Strategy};

/// Why a player lost a game without playing it out.
#[derive(Clone, Debug)]
pub(crate) struct Forfeit {
    /// That of its entrant.
    pub label: String,
    pub reason: String,
}

/// A strategy for each player of a contest.
pub(crate) struct Bench<'a> {
    pub contest: &'a Contest,
    pub cancelled: &'a AtomicBool,
    strategies: Vec<Box<dyn Strategy>>,
    /// By player.
    pub policies: Vec<Option<Policy>>,
    /// Each entrant's first, since this list was last emptied.
    pub forfeits: Vec<Forfeit>,
}

impl<'a> Bench<'a> {
    pub fn new(contest: &'a Contest, cancelled: &'a AtomicBool) -> Result<Self> {
        let strategies =
            contest.players().map(|player| player.build()).collect::<Result<Vec<_>>>()?;
        let policies = strategies.iter().map(|strategy| strategy.policy()).collect();
        Ok(Self { contest, cancelled, strategies, policies, forfeits: Vec::new() })
    }

    /// Plays one game on the bitboard engine, and shows `watch` each ply.
    pub fn play(&mut self, deal: Deal, watch: impl FnMut(Ply)) -> Result<Outcome> {
        let Contest { game, start, .. } = self.contest;
        let cancelled = self.cancelled;
        let choose = |decision: &Decision| {
            let player = usize::from(deal.players[decision.position().mover()]);
            match &self.policies[player] {
                Some(policy) => Ok(Some(policy.pick(decision))),
                None => self.ask(player, decision),
            }
        };
        Round::new(deal, *start).play(game, game.rules().max_rolls, cancelled, choose, watch)
    }

    /// One player's move, or `None` for a forfeit.
    pub fn ask(&mut self, player: usize, decision: &Decision) -> Result<Option<Move>> {
        let choice = self.guarded(player, |strategy| strategy.choose(decision))?;
        self.judge(player, decision, choice)
    }

    /// [`Bench::ask`] for many decisions.
    pub fn ask_many(&mut self, player: usize, decisions: &[Decision]) -> Result<Vec<Option<Move>>> {
        let choices = self.guarded(player, |strategy| strategy.choose_many(decisions))?;
        let answered = choices.len();
        let judge = |(decision, choice)| self.judge(player, decision, choice);
        let moves = decisions.iter().zip(choices).map(judge).collect::<Result<_>>()?;
        if decisions.iter().any(Decision::is_cancelled) {
            Err(Error::Interrupted)
        } else if answered != decisions.len() {
            Err(self.failure(
                player,
                &format!("gave {answered} answers to {} decisions", decisions.len()),
            ))
        } else {
            Ok(moves)
        }
    }

    fn guarded<T>(
        &mut self,
        player: usize,
        call: impl FnOnce(&mut dyn Strategy) -> T,
    ) -> Result<T> {
        let strategy = &mut *self.strategies[player];
        catch_unwind(AssertUnwindSafe(|| call(strategy)))
            .map_err(|_| self.failure(player, "panicked"))
    }

    fn judge(
        &mut self,
        player: usize,
        decision: &Decision,
        choice: Choice,
    ) -> Result<Option<Move>> {
        let reason = match choice {
            Err(Fault::Abort(error)) => return Err(Error::Strategy(error)),
            // The answer may have been cut short, so it must not count.
            _ if decision.is_cancelled() => return Err(Error::Interrupted),
            Ok(chosen) if decision.moves().contains(&chosen) => return Ok(Some(chosen)),
            Ok(chosen) => {
                let game = decision.game();
                format!(
                    "`{}` is not legal in {}",
                    game.move_text(chosen),
                    game.position_text(decision.position())
                )
            }
            Err(Fault::Forfeit(reason)) => reason,
        };
        let label = &self.contest.entrants[player / self.contest.game.team_size()].label;
        if self.forfeits.iter().all(|forfeit| forfeit.label != *label) {
            self.forfeits.push(Forfeit { label: label.clone(), reason });
        }
        Ok(None)
    }

    fn failure(&self, player: usize, what: &str) -> Error {
        let label = self.contest.players().nth(player).map_or("", |player| &player.spec().label);
        Error::Strategy(format!("strategy `{label}` {what}").into())
    }
}
