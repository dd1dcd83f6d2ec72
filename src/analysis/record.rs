//! One game of a contest, played again and judged move by move.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result, ensure};
use crate::eval::{Chosen, Evaluator};
use crate::game::{Game, Move, Moves, Position, Stage};
use crate::play::{Bench, Contest, Deal, Dealer, Outcome, Ply};
use crate::search::{Lookahead, best_for};

/// Bounds the memory, and the size of a page. A game of the usual `max_rolls` always fits.
const MOST_PLIES: usize = 200_000;
/// A smaller loss would be shown as zero.
const LEAST_LOSS: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(crate) struct Mistake {
    pub better: Move,
    /// Of the side's chance of winning.
    pub loss: f64,
}

pub(crate) struct Step {
    /// From 1.
    pub number: usize,
    pub ply: Ply,
    /// Only if it is one of the game's worst.
    pub mistake: Option<Mistake>,
}

pub(crate) struct Record<'a> {
    pub contest: &'a Contest,
    pub steps: Vec<Step>,
    pub end: Position,
    number: u64,
    deal: Deal,
    outcome: Outcome,
    forfeit: Option<String>,
    /// The evaluator's name, once the moves are judged.
    judge: Option<String>,
}

impl<'a> Record<'a> {
    /// Games are numbered from 0 through all blocks.
    pub fn play(contest: &'a Contest, number: u64, cancelled: &AtomicBool) -> Result<Self> {
        let deal = Dealer::new(contest, number..number + 1).next().unwrap_or_default();
        let (mut bench, mut steps) = (Bench::new(contest, cancelled)?, Vec::new());
        let outcome = bench.play(deal, |ply| {
            if steps.len() <= MOST_PLIES {
                steps.push(Step { number: steps.len() + 1, ply, mistake: None });
            }
        })?;
        ensure!(
            steps.len() <= MOST_PLIES,
            "game {number} is longer than the limit of {MOST_PLIES} moves: lower `max_rolls` to see how it begins"
        );
        let end = steps.last().map_or(contest.start, |Step { ply, .. }| {
            ply.chosen.map_or(ply.position, |chosen| contest.game.after(&ply.position, chosen))
        });
        let forfeit = bench.forfeits.pop().map(|forfeit| forfeit.reason);
        Ok(Self { contest, steps, end, number, deal, outcome, forfeit, judge: None })
    }

    /// Marks the `count` moves that lose the most.
    pub fn mark_worst(
        &mut self,
        count: usize,
        judge: &Chosen,
        cancelled: &AtomicBool,
    ) -> Result<()> {
        let (mut mistakes, mut ahead) = (Vec::new(), Lookahead::new());
        for (index, step) in self.steps.iter().enumerate() {
            if cancelled.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let found = mistake(&self.contest.game, &*judge.evaluator, &step.ply, &mut ahead);
            mistakes.extend(found.map(|mistake| (index, mistake)));
        }
        mistakes.sort_by(|(_, a), (_, b)| b.loss.total_cmp(&a.loss));
        for &(index, mistake) in mistakes.iter().take(count) {
            self.steps[index].mistake = Some(mistake);
        }
        self.judge = Some(judge.name.clone());
        Ok(())
    }

    /// The marked steps, worst first.
    pub fn worst(&self) -> Vec<&Step> {
        let loss = |step: &Step| step.mistake.map_or(0.0, |mistake| mistake.loss);
        let mut marked: Vec<_> = self.steps.iter().filter(|step| step.mistake.is_some()).collect();
        marked.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
        marked
    }

    /// What stands above [`Record::worst`], if the moves were judged.
    pub fn worst_title(&self) -> Option<String> {
        let judge = self.judge.as_ref()?;
        Some(match self.worst().len() {
            0 => format!("No mistakes, as judged by {judge}"),
            _ => format!("Worst moves, as judged by {judge}"),
        })
    }

    pub fn title(&self) -> String {
        let Contest { game, seed, .. } = self.contest;
        format!("Game {} of seed {seed}, under {}", self.number, game.rules())
    }

    /// The label of the entrant who plays an arm.
    pub fn label(&self, arm: usize) -> &str {
        self.label_of_side(self.contest.game.side_of(arm))
    }

    fn label_of_side(&self, side: usize) -> &str {
        &self.contest.entrants[usize::from(self.deal.entrants[side])].label
    }

    /// `arm 0 (greedy) rolls 3: 5x47`.
    pub fn step_text(&self, Step { ply, .. }: &Step) -> String {
        let (roller, mover) = (ply.position.roller(), ply.position.mover());
        let deed = match ply.roll {
            None => "names a teammate".to_owned(),
            Some(roll) if mover == roller => format!("rolls {roll}"),
            Some(roll) => format!("rolls {roll} for arm {mover}"),
        };
        let chosen = ply.chosen.map_or("forfeits".to_owned(), |mv| self.contest.game.move_text(mv));
        format!("arm {roller} ({}) {deed}: {chosen}", self.label(roller))
    }

    /// `7-10 was better by 3.25 points`, if the step is marked.
    pub fn mistake_text(&self, step: &Step) -> Option<String> {
        let Mistake { better, loss } = step.mistake?;
        let better = self.contest.game.move_text(better);
        Some(format!("{better} was better by {:.2} points", 100.0 * loss))
    }

    pub fn ending(&self) -> String {
        let Outcome { winner, fault, rolls, .. } = self.outcome;
        let Some(winner) = winner.map(|side| self.label_of_side(side.into())) else {
            return format!("Nobody wins: the game reached max_rolls after {rolls} rolls.");
        };
        match fault.zip(self.forfeit.as_ref()) {
            Some((loser, reason)) => format!(
                "{winner} wins after {rolls} rolls, as {} forfeits: {reason}.",
                self.label_of_side(loser.into())
            ),
            None => format!("{winner} wins after {rolls} rolls."),
        }
    }
}

/// Compares the move with the others, each valued by the best replies to the next roll.
fn mistake(
    game: &Game,
    evaluator: &dyn Evaluator,
    ply: &Ply,
    ahead: &mut Lookahead,
) -> Option<Mistake> {
    let (chosen, mut moves) = (ply.chosen.filter(|_| ply.choices > 1)?, Moves::new());
    game.list_choices(&ply.position, ply.roll, &mut moves);
    ahead.begin(game, evaluator, &ply.position, &moves);
    let worth = |index: usize| {
        let after = ahead.positions[index];
        if after.stage() == Stage::Over {
            return ahead.chances[index];
        }
        ahead.truncate(moves.len());
        let branches = ahead.expand(game, evaluator, &after);
        branches.worth(&ahead.chances[moves.len()..], game.side_of(after.mover()))
    };
    let worths: Vec<_> = (0..moves.len()).map(worth).collect();
    let side = game.side_of(ply.position.mover());
    let (best, played) = (best_for(side, &worths), moves.iter().position(|&mv| mv == chosen)?);
    let loss = worths[best].fraction(side) - worths[played].fraction(side);
    (loss >= LEAST_LOSS).then_some(Mistake { better: moves[best], loss })
}
