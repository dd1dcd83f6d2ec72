//! Monte Carlo playouts that the evaluator plays itself, with the luck taken out of each.

use std::ops::Range;
use std::sync::Arc;

use crate::eval::{Chances, Evaluator, Lookahead};
use crate::game::dice::Key;
use crate::game::{Branches, Game, MAX_ARMS, Position, Roll, Stage};
use crate::strategy::{Choice, Decision, Effort, Strategy};

/// A move is played out if it trails the best by less than this chance, times the root of the playouts.
const CLOSE: f64 = 0.004;
/// Playouts are gathered until there are this many, or as many as the evaluator wants.
const GATHERED: usize = 128;

/// Plays the close moves of a decision on for some rolls, and takes the one with the best mean.
///
/// At each roll the evaluator judges the best answer to all six faces, and the playout goes on with one
/// of them. What that face was worth above their mean is luck, and is left out of the playout's result.
/// Playout `n` of every move has the same dice, and any six in a row show all faces at each roll.
pub struct GuidedPlayouts {
    evaluator: Arc<dyn Evaluator>,
    playouts: usize,
    rolls: u16,
    /// How far behind the best a move may be, and still be played out.
    window: f64,
    /// The positions after all moves, and then all that can follow the close ones.
    tree: Lookahead,
    /// There is one for each move of each decision.
    candidates: Vec<Candidate>,
    running: Vec<Playout>,
    ahead: Lookahead,
    simulated_moves: u64,
}

#[derive(Clone, Copy)]
struct Candidate {
    /// The chance of the side that decides, as far as it is known.
    worth: f64,
    /// Once the move is given up, this says by how much it trailed the best.
    gap: Option<f64>,
    /// All its playouts share their first roll's branches, which begin at this position of the tree. A move
    /// without them gets no playouts.
    first_roll: Option<(Branches, usize)>,
    /// By how much all its playouts have corrected its worth.
    correction: i64,
}

#[derive(Clone, Copy)]
struct Playout {
    candidate: usize,
    /// The side that decides.
    side: usize,
    position: Position,
    /// That side's chance in the position, by the evaluator.
    chance: i32,
    dice: Key,
    /// It is added to every face, so that six playouts with the same dice never roll alike.
    shift: usize,
    rolls_by_arm: [u16; MAX_ARMS],
}

impl Playout {
    /// Rolls, and makes the best move. `successors` are those of the position, with their chances.
    fn advance(&mut self, game: &Game, branches: Branches, successors: (&[Position], &[Chances])) {
        let (positions, chances) = successors;
        let mut branch = 0;
        if self.position.stage() == Stage::Roll {
            let roller = self.position.roller();
            let roll = self.dice.roll(roller, self.rolls_by_arm[roller].into());
            branch = (roll.index() + self.shift) % Roll::ALL.len();
            self.rolls_by_arm[roller] += 1;
        }
        let chosen = branches.best_in(branch, chances, game.side_of(self.position.mover()));
        self.position = positions[chosen];
        self.chance = chances[chosen].of(self.side);
    }

    fn goes_on(&self, rolls: u16) -> bool {
        self.position.stage() != Stage::Over && self.rolls_by_arm.iter().sum::<u16>() < rolls
    }
}

impl GuidedPlayouts {
    /// Each close move gets `playouts` playouts of `rolls` rolls. More playouts make more moves close.
    pub fn new(evaluator: Arc<dyn Evaluator>, playouts: usize, rolls: u16) -> Self {
        let playouts = playouts.max(1);
        Self {
            evaluator,
            playouts,
            rolls,
            window: CLOSE * (playouts as f64).sqrt() * f64::from(Chances::CERTAIN),
            tree: Lookahead::new(),
            candidates: Vec::new(),
            running: Vec::new(),
            ahead: Lookahead::new(),
            simulated_moves: 0,
        }
    }

    /// The worths of all the decisions' moves in order, in the units of [`Chances`].
    fn worths(&mut self, decisions: &[Decision]) -> Vec<f64> {
        let Some(game) = decisions.first().map(Decision::game) else { return Vec::new() };
        let moves = self.judge_moves(decisions);
        self.judge_first_roll(game, decisions, &moves);
        for (decision, moves) in decisions.iter().zip(&moves) {
            self.give_up_distant(moves.clone());
            moves.clone().for_each(|candidate| self.begin_playouts(decision, candidate));
        }
        self.finish_playouts(&decisions[0]);

        let mut worths = Vec::with_capacity(self.candidates.len());
        for moves in moves {
            let candidates = &self.candidates[moves];
            let corrected = |it: &Candidate| it.worth + it.correction as f64 / self.playouts as f64;
            let close = candidates.iter().filter(|it| it.gap.is_none());
            let best = close.map(corrected).fold(f64::MIN, f64::max);
            // A correction is mostly shared by all moves, so one that was given up keeps its distance.
            worths
                .extend(candidates.iter().map(|it| it.gap.map_or(corrected(it), |gap| best - gap)));
        }
        worths
    }

    /// Starts over with the evaluator's opinion of every move. Returns each decision's candidates.
    fn judge_moves(&mut self, decisions: &[Decision]) -> Vec<Range<usize>> {
        self.tree.truncate(0);
        self.candidates.clear();
        for decision in decisions {
            self.tree.add_moves(decision.game(), decision.position(), decision.moves());
        }
        self.tree.evaluate(&*self.evaluator);
        let mut all = Vec::with_capacity(decisions.len());
        for decision in decisions {
            let moves = self.candidates.len()..self.candidates.len() + decision.moves().len();
            for chances in &self.tree.chances[moves.clone()] {
                let worth = chances.of(decision.side()).into();
                self.candidates.push(Candidate {
                    worth,
                    gap: None,
                    first_roll: None,
                    correction: 0,
                });
            }
            self.give_up_distant(moves.clone());
            all.push(moves);
        }
        all
    }

    /// Gives each close move the mean over the next roll as its worth.
    fn judge_first_roll(&mut self, game: &Game, decisions: &[Decision], moves: &[Range<usize>]) {
        for moves in moves {
            if self.candidates[moves.clone()].iter().filter(|it| it.gap.is_none()).count() < 2 {
                continue;
            }
            for index in moves.clone() {
                let position = self.tree.positions[index];
                if self.candidates[index].gap.is_none() && position.stage() != Stage::Over {
                    let first = self.tree.positions.len();
                    self.candidates[index].first_roll =
                        Some((self.tree.expand(game, &position), first));
                }
            }
        }
        self.tree.evaluate(&*self.evaluator);
        for (decision, moves) in decisions.iter().zip(moves) {
            for index in moves.clone() {
                let candidate = &mut self.candidates[index];
                if let Some((branches, first)) = candidate.first_roll {
                    let mover = game.side_of(self.tree.positions[index].mover());
                    let mean = branches.worth(&self.tree.chances[first..], mover);
                    candidate.worth = mean.of(decision.side()).into();
                }
            }
        }
    }

    /// A move that has been given up gets no playouts, and neither does one that is left alone.
    fn give_up_distant(&mut self, moves: Range<usize>) {
        let candidates = &mut self.candidates[moves];
        let close = candidates.iter().filter(|it| it.gap.is_none());
        let best = close.map(|it| it.worth).fold(f64::MIN, f64::max);
        for candidate in candidates.iter_mut().filter(|it| it.gap.is_none()) {
            candidate.gap = Some(best - candidate.worth).filter(|&gap| gap > self.window);
        }
        let is_settled = candidates.iter().filter(|it| it.gap.is_none()).count() < 2;
        for candidate in candidates.iter_mut().filter(|it| is_settled || it.gap.is_some()) {
            candidate.first_roll = None;
        }
    }

    /// Plays the first roll of each playout, and the rest whenever enough playouts have gathered.
    fn begin_playouts(&mut self, decision: &Decision, candidate: usize) {
        let Some((branches, first)) = self.candidates[candidate].first_roll else { return };
        let key = decision.key();
        for number in (0..self.playouts).take_while(|_| !decision.is_cancelled()) {
            let mut playout = Playout {
                candidate,
                side: decision.side(),
                position: self.tree.positions[candidate],
                chance: 0,
                dice: key.child((number / Roll::ALL.len()) as u64),
                shift: number % Roll::ALL.len(),
                rolls_by_arm: [0; _],
            };
            let successors = (&self.tree.positions[first..], &self.tree.chances[first..]);
            playout.advance(decision.game(), branches, successors);
            self.simulated_moves += 1;
            if playout.goes_on(self.rolls) {
                self.running.push(playout);
            }
            if self.running.len() >= GATHERED.max(self.evaluator.batch_size()) {
                self.finish_playouts(decision);
            }
        }
    }

    /// Plays those that have gathered to their end. `any` stands for all the decisions.
    ///
    /// A result less its luck is the sum of how far each mean over a roll differs from the chance before it.
    fn finish_playouts(&mut self, any: &Decision) {
        let game = any.game();
        let mut all_branches = Vec::with_capacity(self.running.len());
        while !self.running.is_empty() && !any.is_cancelled() {
            self.ahead.truncate(0);
            all_branches
                .extend(self.running.iter().map(|it| self.ahead.expand(game, &it.position)));
            self.ahead.evaluate(&*self.evaluator);
            let mut first = 0;
            for (playout, branches) in self.running.iter_mut().zip(all_branches.drain(..)) {
                let chances = &self.ahead.chances[first..];
                let mean = branches.worth(chances, game.side_of(playout.position.mover()));
                self.candidates[playout.candidate].correction +=
                    i64::from(mean.of(playout.side) - playout.chance);
                playout.advance(game, branches, (&self.ahead.positions[first..], chances));
                first += branches.total();
            }
            self.simulated_moves += self.running.len() as u64;
            self.running.retain(|playout| playout.goes_on(self.rolls));
        }
        self.running.clear();
    }
}

impl Strategy for GuidedPlayouts {
    fn choose(&mut self, decision: &Decision) -> Choice {
        super::choose_one(self, decision)
    }

    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        super::breaking(self.evaluator.ties(), decisions, |decisions| {
            let mut worths = self.worths(decisions).into_iter();
            decisions.iter().map(|decision| Ok(decision.best_by(|_| worths.next()))).collect()
        })
    }

    fn batch_size(&self) -> usize {
        self.evaluator.batch_size().max(super::GAMES_AT_ONCE)
    }

    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        let chance = |worth: f64| (worth / f64::from(Chances::CERTAIN)).clamp(0.0, 1.0);
        Some(self.worths(&[*decision]).into_iter().map(chance).collect())
    }

    fn effort(&self) -> Effort {
        Effort::Simulated(self.simulated_moves)
    }
}
