//! One thread's strategies, and what happens when one of them misbehaves.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;

use super::{Contest, Deal, GameState, Outcome, Ply};
use crate::error::{Error, Result};
use crate::game::Move;
use crate::strategy::formula::FormulaPlayer;
use crate::strategy::{Built, Choice, Decision, Effort, Fault, FaultKind, Policy, Strategy};
use crate::system::Work;

/// A move, or what the game is forfeited for.
pub(crate) type Answer = Result<Move, FaultKind>;

/// Why a player lost a game without playing it out.
#[derive(Clone, Debug)]
pub(crate) struct Forfeit {
    /// That of its entrant.
    pub label: String,
    pub kind: FaultKind,
    pub reason: String,
}

impl Forfeit {
    /// Tells why an entrant forfeited, the first time that it does so for each kind of fault.
    pub fn explain(&self, work: &Work) {
        let Self { label, kind, reason } = self;
        let text = format!(
            "`{label}` forfeits a game ({kind}): {reason}. All its forfeits are counted under `faults`"
        );
        work.note_on(format!("forfeits of {label} for {kind}"), text);
    }
}

/// Asks each player of a contest for its moves, and checks them.
pub(crate) struct Referee<'a> {
    pub contest: &'a Contest,
    pub cancelled: &'a AtomicBool,
    strategies: Vec<Built>,
    /// There is one for each player.
    pub policies: Vec<Option<Policy>>,
    /// Each entrant's first of each kind, since this list was last emptied.
    pub forfeits: Vec<Forfeit>,
}

impl<'a> Referee<'a> {
    pub fn new(contest: &'a Contest, work: &'a Work) -> Result<Self> {
        let strategies =
            contest.players().map(|player| player.build(work)).collect::<Result<Vec<_>>>()?;
        let policies = strategies.iter().map(|built| built.strategy().policy()).collect();
        Ok(Self {
            contest,
            cancelled: work.cancel.flag(),
            strategies,
            policies,
            forfeits: Vec::new(),
        })
    }

    /// Plays one game on the plain engine, and shows `watch` each ply.
    pub fn play(&mut self, deal: Deal, watch: impl FnMut(Ply)) -> Result<Outcome> {
        let Contest { game, start, .. } = self.contest;
        let cancelled = self.cancelled;
        let choose = |decision: &Decision| {
            let player = usize::from(deal.players[decision.position().mover()]);
            match &self.policies[player] {
                Some(policy) => Ok(Ok(policy.pick(decision))),
                None => self.ask(player, decision),
            }
        };
        GameState::new(deal, *start).play(game, game.rules().max_rolls, cancelled, choose, watch)
    }

    /// One player's move.
    pub fn ask(&mut self, player: usize, decision: &Decision) -> Result<Answer> {
        let choice = self.guarded(player, |strategy| strategy.choose(decision))?;
        self.checked(player, decision, choice)
    }

    /// The first player's move, where a forfeit is an error.
    pub fn require(&mut self, decision: &Decision) -> Result<Move> {
        let chosen = self.ask(0, decision)?;
        chosen
            .map_err(|_| Error::Input(self.forfeits.pop().map(|it| it.reason).unwrap_or_default()))
    }

    /// [`Referee::require`] for many decisions. The error names the first that has no move.
    pub fn require_many(&mut self, decisions: &[Decision]) -> Result<Vec<Move>> {
        let answers = self.ask_many(0, decisions)?;
        let reason = self.forfeits.first().map_or("", |it| &it.reason);
        let required = |(answer, decision): (Answer, &Decision)| {
            answer.map_err(|_| {
                Error::Input(reason.into())
                    .within(format!("the strategy has no move in {}", decision.text()))
            })
        };
        answers.into_iter().zip(decisions).map(required).collect()
    }

    /// [`Referee::ask`] for many decisions.
    pub fn ask_many(&mut self, player: usize, decisions: &[Decision]) -> Result<Vec<Answer>> {
        let choices = self.guarded(player, |strategy| strategy.choose_many(decisions))?;
        let answered = choices.len();
        let mut moves = Vec::with_capacity(answered);
        for (decision, choice) in decisions.iter().zip(choices) {
            moves.push(match choice {
                Ok(chosen) if chosen.is_among(decision.moves()) => Ok(chosen),
                _ => self.checked(player, decision, choice)?,
            });
        }
        if decisions.first().is_some_and(Decision::is_cancelled) {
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

    pub fn wants_full_batches(&self, player: usize) -> bool {
        self.strategies[player].strategy().wants_full_batches()
    }

    pub fn effort(&self, player: usize) -> Effort {
        self.strategies[player].strategy().effort()
    }

    pub fn formula(&mut self, player: usize) -> Option<&mut FormulaPlayer> {
        self.strategies[player].in_lanes()
    }

    /// What the first player makes of each move of these decisions.
    pub fn scores_of_many(&mut self, decisions: &[Decision]) -> Result<Option<Vec<f64>>> {
        self.guarded(0, |strategy| strategy.scores_of_many(decisions))
    }

    fn guarded<T>(
        &mut self,
        player: usize,
        call: impl FnOnce(&mut dyn Strategy) -> T,
    ) -> Result<T> {
        let strategy = self.strategies[player].strategy_mut();
        catch_unwind(AssertUnwindSafe(|| call(strategy)))
            .map_err(|_| self.failure(player, "panicked"))
    }

    fn checked(&mut self, player: usize, decision: &Decision, choice: Choice) -> Result<Answer> {
        let (kind, reason) = match choice {
            Err(Fault::Abort(error)) => return Err(Error::Strategy(error)),
            // The answer may have been cut short, so it must not count.
            _ if decision.is_cancelled() => return Err(Error::Interrupted),
            Ok(chosen) if chosen.is_among(decision.moves()) => {
                return Ok(Ok(chosen));
            }
            Ok(chosen) => {
                let game = decision.game();
                let mv = game.move_text(chosen);
                let position = game.position_text(decision.position());
                (FaultKind::Illegal, format!("`{mv}` is not legal in {position}"))
            }
            Err(Fault::Forfeit(reason)) => (FaultKind::Resigned, reason),
            Err(Fault::Program(kind, reason)) => (kind, reason),
        };
        let label = &self.contest.entrants[player / self.contest.game.team_size()].label;
        if self.forfeits.iter().all(|forfeit| (&forfeit.label, forfeit.kind) != (label, kind)) {
            self.forfeits.push(Forfeit { label: label.clone(), kind, reason });
        }
        Ok(Err(kind))
    }

    fn failure(&self, player: usize, what: &str) -> Error {
        let label = self.contest.players().nth(player).map_or("", |player| &player.spec().label);
        Error::Strategy(format!("strategy `{label}` {what}").into())
    }
}
