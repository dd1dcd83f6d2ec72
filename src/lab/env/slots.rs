//! Many games side by side, each waiting for a choice of the agent.

use super::Encoding;
use crate::engine::{Contest, Dealer, GameState, Referee};
use crate::error::{Result, bad_input, ensure};
use crate::game::{Move, Moves, Roll};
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
    state: GameState,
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
        let state = GameState::new(deal, contest.start);
        Self { number, state, roll: None, moves: Moves::new(), agent_has_acted: false }
    }

    #[inline]
    fn goes_on(&self, contest: &Contest) -> bool {
        self.state.goes_on(contest.game.rules().max_rolls) && self.state.outcome.fault.is_none()
    }

    #[inline]
    fn decision<'a>(&'a self, contest: &'a Contest, referee: &Referee<'a>) -> Decision<'a> {
        Decision {
            game: &contest.game,
            position: &self.state.position,
            roll: self.roll,
            moves: &self.moves,
            stream: self.state.stream(),
            cancelled: referee.cancelled,
        }
    }

    /// Plays forced moves and the opponents' policies, until somebody has to be asked.
    fn play_on(&mut self, contest: &Contest, referee: &Referee) -> Halt {
        let game = &*contest.game;
        while self.goes_on(contest) {
            self.roll = self.state.roll();
            game.list_choices(&self.state.position, self.roll, &mut self.moves);
            let (deal, mover) = (&self.state.deal, self.state.position.mover());
            let player = usize::from(deal.players[mover]);
            let chosen = match (&*self.moves, &referee.policies[player]) {
                (&[only], _) => only,
                _ if deal.entrants[game.side_of(mover)] == AGENT => return Halt::Agent,
                (_, Some(policy)) => policy.pick(&self.decision(contest, referee)),
                (_, None) => return Halt::Opponent { player },
            };
            self.state.advance(game, chosen);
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
        let GameState { outcome, position, .. } = &self.state;
        let winner = outcome.winner.map(usize::from).or(contest.game.winner(position))?;
        Some(if outcome.entrants[winner] == AGENT { 1.0 } else { -1.0 })
    }

    /// The arm that chooses, or once the game has ended the agent's lowest.
    fn viewer(&self, contest: &Contest) -> usize {
        let (game, state) = (&contest.game, &self.state);
        if self.goes_on(contest) {
            return state.position.mover();
        }
        let is_agent = |&arm: &usize| state.deal.entrants[game.side_of(arm)] == AGENT;
        game.arms().iter().copied().find(is_agent).unwrap_or(state.position.mover())
    }
}

/// Of `size` slots, slot `i` plays the contest's games `i`, `i + size`, and so on.
pub(super) struct Slots<'a> {
    /// The bench's, but for the seed.
    contest: Contest,
    referee: Referee<'a>,
    size: usize,
    /// Empty until a reset, and after a step that failed half way.
    slots: Vec<Slot>,
    /// The first game that no slot has begun.
    unplayed: u64,
    explained: usize,
}

impl<'a> Slots<'a> {
    pub fn new(referee: Referee<'a>, size: usize) -> Self {
        let contest = referee.contest.clone();
        Self { contest, referee, size, slots: Vec::new(), unplayed: 0, explained: 0 }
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
        for (index, (Slot { state, moves, .. }, &action)) in
            self.slots.iter().zip(actions).enumerate()
        {
            chosen.push(encoding.find(&state.position, moves, action).ok_or_else(|| {
                bad_input!("game {index}: {}", encoding.refusal(&state.position, moves, action))
            })?);
        }
        for (slot, chosen) in self.slots.iter_mut().zip(chosen) {
            slot.agent_has_acted = true;
            if slot.goes_on(&self.contest) {
                slot.state.advance(&self.contest.game, chosen);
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
        let mut questions = vec![Vec::new(); self.referee.policies.len()];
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
        for forfeit in &self.referee.forfeits[self.explained..] {
            step.notes.push(format!("`{}` forfeits a game: {}", forfeit.label, forfeit.reason));
        }
        self.explained = self.referee.forfeits.len();
        Ok(step)
    }

    /// Fills in the slot's part of the step, or returns the opponent who must be asked first.
    fn play_slot(&mut self, index: usize, step: &mut Step) -> Option<usize> {
        let (contest, slot) = (&self.contest, &mut self.slots[index]);
        loop {
            match slot.play_on(contest, &self.referee) {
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
        let (encoding, position) = (Encoding::new(&contest.game), &slot.state.position);
        let width = encoding.observation_size();
        let cells = &mut step.observations[index * width..][..width];
        encoding.observe(position, slot.roll, slot.viewer(contest), cells);
        encoding.allow(position, &slot.moves, &mut step.masks[index * Encoding::ACTIONS..]);
        None
    }

    fn ask(&mut self, player: usize, asked: &[usize]) -> Result<()> {
        let game = &self.contest.game;
        let decision = |&index: &usize| self.slots[index].decision(&self.contest, &self.referee);
        let decisions: Vec<Decision> = asked.iter().map(decision).collect();
        for (&index, answer) in asked.iter().zip(self.referee.ask_many(player, &decisions)?) {
            let state = &mut self.slots[index].state;
            match answer {
                Ok(chosen) => state.advance(game, chosen),
                Err(kind) => state.outcome.forfeit(game, &state.position, kind),
            }
        }
        Ok(())
    }
}
