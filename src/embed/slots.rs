//! Many games side by side, each waiting for a choice of the agent.

use super::Encoding;
use crate::error::{Result, bad_input, ensure};
use crate::game::{Move, Moves, Roll};
use crate::play::{Bench, Contest, Dealer, Round};
use crate::strategy::Decision;

/// The entrant whom the caller plays.
const AGENT: u8 = 0;

/// What the agent is shown: one row or value for each slot.
pub struct Step {
    /// Rows of [`Encoding::observation_size`].
    pub observations: Vec<i8>,
    /// Rows of [`Encoding::ACTIONS`].
    pub masks: Vec<bool>,
    /// 1 if the slot's game has just been won, −1 if lost, else 0.
    pub rewards: Vec<f32>,
    /// Whether a side won. The rows then show the slot's next game.
    pub terminated: Vec<bool>,
    /// Whether the game was cut off. The rows then show the slot's next game.
    pub truncated: Vec<bool>,
    /// Why opponents forfeited, the first time that each does.
    pub notes: Vec<String>,
}

struct Slot {
    /// Of its game, as a run numbers them.
    number: u64,
    round: Round,
    roll: Option<Roll>,
    moves: Moves,
    agent_has_acted: bool,
}

enum Halt {
    Agent,
    Opponent { player: usize },
    Ended,
}

impl Slot {
    fn new(contest: &Contest, number: u64) -> Self {
        let deal = Dealer::new(contest, number..number + 1).next().unwrap_or_default();
        let round = Round::new(deal, contest.start);
        Self { number, round, roll: None, moves: Moves::new(), agent_has_acted: false }
    }

    #[inline]
    fn goes_on(&self, contest: &Contest) -> bool {
        self.round.goes_on(contest.game.rules().max_rolls) && self.round.outcome.fault.is_none()
    }

    #[inline]
    fn decision<'a>(&'a self, contest: &'a Contest, bench: &Bench<'a>) -> Decision<'a> {
        Decision {
            game: &contest.game,
            position: &self.round.position,
            roll: self.roll,
            moves: &self.moves,
            stream: self.round.stream(),
            cancelled: bench.cancelled,
        }
    }

    /// Plays forced moves and the opponents' policies, until somebody has to be asked.
    fn play_on(&mut self, contest: &Contest, bench: &Bench) -> Halt {
        let game = &*contest.game;
        while self.goes_on(contest) {
            self.roll = self.round.roll();
            game.list_choices(&self.round.position, self.roll, &mut self.moves);
            let (deal, mover) = (&self.round.deal, self.round.position.mover());
            let player = usize::from(deal.players[mover]);
            let chosen = match (&*self.moves, &bench.policies[player]) {
                (&[only], _) => only,
                _ if deal.entrants[game.side_of(mover)] == AGENT => return Halt::Agent,
                (_, Some(policy)) => policy.pick(&self.decision(contest, bench)),
                (_, None) => return Halt::Opponent { player },
            };
            self.round.advance(game, chosen);
        }
        if self.agent_has_acted {
            return Halt::Ended;
        }
        // A game that offered no choice still takes one step, or its result would go uncounted.
        self.roll = None;
        self.moves.clear();
        self.moves.push_if(true, Move::pass(false));
        Halt::Agent
    }

    /// Of a game that has ended. `None` if it was cut off.
    fn reward(&self, contest: &Contest) -> Option<f32> {
        let Round { outcome, position, .. } = &self.round;
        let winner = outcome.winner.map(usize::from).or(contest.game.winner(position))?;
        Some(if outcome.entrants[winner] == AGENT { 1.0 } else { -1.0 })
    }

    /// The arm that chooses, or once the game has ended the agent's lowest.
    fn viewer(&self, contest: &Contest) -> usize {
        let (game, round) = (&contest.game, &self.round);
        if self.goes_on(contest) {
            return round.position.mover();
        }
        let is_agent = |&arm: &usize| round.deal.entrants[game.side_of(arm)] == AGENT;
        game.arms().iter().copied().find(is_agent).unwrap_or(round.position.mover())
    }
}

/// Of `size` slots, slot `i` plays the contest's games `i`, `i + size`, and so on.
pub(super) struct Slots<'a> {
    /// The bench's, but for the seed.
    contest: Contest,
    bench: Bench<'a>,
    size: usize,
    /// Empty until a reset, and after a step that failed half way.
    slots: Vec<Slot>,
    /// The first game that no slot has begun.
    unplayed: u64,
    explained: usize,
}

impl<'a> Slots<'a> {
    pub fn new(bench: Bench<'a>, size: usize) -> Self {
        let contest = bench.contest.clone();
        Self { contest, bench, size, slots: Vec::new(), unplayed: 0, explained: 0 }
    }

    /// Begins the first games of a seed, or without one games that have not been played.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<Step> {
        if let Some(seed) = seed {
            (self.contest.seed, self.unplayed) = (seed, 0);
        }
        let numbers = self.unplayed..self.unplayed + self.size as u64;
        self.unplayed = numbers.end;
        self.slots = numbers.map(|number| Slot::new(&self.contest, number)).collect();
        self.play_on().inspect_err(|_| self.slots.clear())
    }

    /// Plays one action in each slot. If one is illegal, none is played.
    pub fn step(&mut self, actions: &[i64]) -> Result<Step> {
        ensure!(!self.slots.is_empty(), "no games are in play: call `reset` first");
        let (size, given) = (self.size, actions.len());
        ensure!(given == size, "{size} games need {size} actions, not {given}");
        let encoding = Encoding::new(&self.contest.game);
        let mut chosen = Vec::with_capacity(size);
        for (index, (Slot { round, moves, .. }, &action)) in
            self.slots.iter().zip(actions).enumerate()
        {
            chosen.push(encoding.find(&round.position, moves, action).ok_or_else(|| {
                bad_input!("game {index}: {}", encoding.refusal(&round.position, moves, action))
            })?);
        }
        for (slot, chosen) in self.slots.iter_mut().zip(chosen) {
            slot.agent_has_acted = true;
            if slot.goes_on(&self.contest) {
                slot.round.advance(&self.contest.game, chosen);
            }
        }
        self.play_on().inspect_err(|_| self.slots.clear())
    }

    /// Brings every slot to the agent's next choice. Opponents are asked in batches.
    fn play_on(&mut self) -> Result<Step> {
        let mut step = Step {
            observations: vec![0; self.size * Encoding::new(&self.contest.game).observation_size()],
            masks: vec![false; self.size * Encoding::ACTIONS],
            rewards: vec![0.0; self.size],
            terminated: vec![false; self.size],
            truncated: vec![false; self.size],
            notes: Vec::new(),
        };
        let mut moving: Vec<usize> = (0..self.size).collect();
        let mut questions = vec![Vec::new(); self.bench.policies.len()];
        while !moving.is_empty() {
            for index in moving.drain(..) {
                if let Some(player) = self.play_slot(index, &mut step) {
                    questions[player].push(index);
                }
            }
            for (player, asked) in questions.iter_mut().enumerate() {
                if !asked.is_empty() {
                    self.ask(player, asked)?;
                    moving.append(asked);
                }
            }
        }
        for forfeit in &self.bench.forfeits[self.explained..] {
            step.notes.push(format!("`{}` forfeits a game: {}", forfeit.label, forfeit.reason));
        }
        self.explained = self.bench.forfeits.len();
        Ok(step)
    }

    /// Fills in the slot's part of the step, or returns the opponent who must be asked first.
    fn play_slot(&mut self, index: usize, step: &mut Step) -> Option<usize> {
        let (contest, slot) = (&self.contest, &mut self.slots[index]);
        loop {
            match slot.play_on(contest, &self.bench) {
                Halt::Agent => break,
                Halt::Opponent { player } => return Some(player),
                Halt::Ended => {
                    let reward = slot.reward(contest);
                    step.rewards[index] = reward.unwrap_or(0.0);
                    (step.terminated[index], step.truncated[index]) =
                        (reward.is_some(), reward.is_none());
                    *slot = Slot::new(contest, slot.number + self.size as u64);
                    self.unplayed = self.unplayed.max(slot.number + 1);
                }
            }
        }
        let (encoding, position) = (Encoding::new(&contest.game), &slot.round.position);
        let width = encoding.observation_size();
        let cells = &mut step.observations[index * width..][..width];
        encoding.observe(position, slot.roll, slot.viewer(contest), cells);
        encoding.allow(position, &slot.moves, &mut step.masks[index * Encoding::ACTIONS..]);
        None
    }

    fn ask(&mut self, player: usize, asked: &[usize]) -> Result<()> {
        let game = &self.contest.game;
        let decision = |&index: &usize| self.slots[index].decision(&self.contest, &self.bench);
        let decisions: Vec<Decision> = asked.iter().map(decision).collect();
        for (&index, answer) in asked.iter().zip(self.bench.ask_many(player, &decisions)?) {
            let round = &mut self.slots[index].round;
            match answer {
                Some(chosen) => round.advance(game, chosen),
                None => round.outcome.forfeit(game, &round.position),
            }
        }
        Ok(())
    }
}
