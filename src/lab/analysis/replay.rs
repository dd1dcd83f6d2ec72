//! One game of a contest, played again and judged move by move.

use std::path::PathBuf;

use super::saved_run;
use crate::engine::{Contest, Deal, Dealer, Outcome, Ply, Referee};
use crate::error::{Result, ensure};
use crate::eval::Evaluator;
use crate::eval::{Lookahead, best_for};
use crate::game::{Game, Move, Moves, Position, Stage};
use crate::lab::files::Files;
use crate::lab::{Conditions, Match, Options, Played};
use crate::strategy::evaluator::{self, NamedEvaluator};
use crate::system::{Phase, Work};

/// Bounds the memory, and the size of a page. A game of the usual `max_rolls` always fits.
const MAX_PLIES: usize = 200_000;
/// A smaller loss would be shown as zero.
const LEAST_LOSS: f64 = 1e-4;

pub(crate) struct Replay {
    pub strategies: String,
    pub conditions: Conditions,
    /// A results file that stands in for those two, with the cell of an experiment.
    pub from: Option<(PathBuf, Option<u64>)>,
    /// Games are numbered from 0 through all blocks.
    pub game: u64,
    /// How many of the worst moves to mark.
    pub worst: usize,
    pub eval: String,
}

impl Replay {
    /// The result's file is the `page` of the game.
    pub fn play(
        &self,
        options: &Options,
        page: fn(&ReplayResult) -> String,
    ) -> Played<ReplayResult> {
        let (work, bots) = (options.work()?, options.all_bots());
        let (table, stored) = match &self.from {
            Some((path, cell)) => saved_run::read(path, *cell, self.game, &bots, &work)?,
            None => (Match::parse(&self.strategies, &self.conditions, &bots)?, Vec::new()),
        };
        let work = work.going_on_with(stored);
        Files::check("html", options, &work)?;
        let preparing = work.busy(Phase::Preparing);
        let contest = table.contest(&work)?;
        let judge = evaluator::choose(&self.eval, &contest.game, &work)
            .map_err(|error| error.in_setting("eval"))?;
        let files = Files::single("game", "html", options, &work)?;
        drop(preparing);
        let _playing = work.begin(Phase::Playing, Some(1), 0);
        let mut replay = ReplayResult::play(contest, self.game, &work)?;
        if self.worst > 0 {
            replay.mark_worst(self.worst, &judge, &work)?;
        }
        let page = options.out.path().map_or(String::new(), |_| page(&replay));
        files.finish_with(replay, page.as_bytes(), Ok(()))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Mistake {
    pub better: Move,
    /// Of the side's chance of winning.
    pub loss: f64,
}

pub(crate) struct JudgedPly {
    /// From 1.
    pub number: usize,
    pub ply: Ply,
    /// Only if it is one of the game's worst.
    pub mistake: Option<Mistake>,
}

pub(crate) struct ReplayResult {
    pub contest: Contest,
    pub steps: Vec<JudgedPly>,
    pub end: Position,
    number: u64,
    deal: Deal,
    outcome: Outcome,
    forfeit: Option<String>,
    /// The evaluator's name, once the moves are judged.
    judge: Option<String>,
}

impl ReplayResult {
    fn play(contest: Contest, number: u64, work: &Work) -> Result<Self> {
        let deal = Dealer::new(&contest, number..number + 1).next().unwrap_or_default();
        let (mut referee, mut steps) = (Referee::new(&contest, work)?, Vec::new());
        let outcome = referee.play(deal, |ply| {
            if steps.len() <= MAX_PLIES {
                steps.push(JudgedPly { number: steps.len() + 1, ply, mistake: None });
            }
        })?;
        ensure!(
            steps.len() <= MAX_PLIES,
            "game {number} is longer than the limit of {MAX_PLIES} moves: lower `max_rolls` to see how it begins"
        );
        let end = steps.last().map_or(contest.start, |JudgedPly { ply, .. }| {
            ply.chosen.map_or(ply.position, |chosen| contest.game.after(&ply.position, chosen))
        });
        let forfeit = referee.forfeits.pop().map(|forfeit| forfeit.reason);
        drop(referee);
        Ok(Self { contest, steps, end, number, deal, outcome, forfeit, judge: None })
    }

    /// Marks the `count` moves that lose the most.
    fn mark_worst(&mut self, count: usize, judge: &NamedEvaluator, work: &Work) -> Result<()> {
        let (mut mistakes, mut ahead) = (Vec::new(), Lookahead::new());
        for (index, step) in self.steps.iter().enumerate() {
            work.check_cancel()?;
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
    pub fn worst(&self) -> Vec<&JudgedPly> {
        let loss = |step: &JudgedPly| step.mistake.map_or(0.0, |mistake| mistake.loss);
        let mut marked: Vec<_> = self.steps.iter().filter(|step| step.mistake.is_some()).collect();
        marked.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
        marked
    }

    /// What stands above [`ReplayResult::worst`], if the moves were judged.
    pub fn worst_title(&self) -> Option<String> {
        let judge = self.judge.as_ref()?;
        Some(match self.worst().len() {
            0 => format!("No mistakes, as judged by {judge}"),
            _ => format!("Worst moves, as judged by {judge}"),
        })
    }

    pub fn title(&self) -> String {
        let Contest { game, seed, .. } = &self.contest;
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
    pub fn step_text(&self, JudgedPly { ply, .. }: &JudgedPly) -> String {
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
    pub fn mistake_text(&self, step: &JudgedPly) -> Option<String> {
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
    ahead.truncate(0);
    ahead.add_moves(game, &ply.position, &moves);
    ahead.evaluate(evaluator);
    let worth = |index: usize| {
        let after = ahead.positions[index];
        if after.stage() == Stage::Over {
            return ahead.chances[index];
        }
        ahead.truncate(moves.len());
        let branches = ahead.expand(game, &after);
        ahead.evaluate(evaluator);
        branches.worth(&ahead.chances[moves.len()..], game.side_of(after.mover()))
    };
    let worths: Vec<_> = (0..moves.len()).map(worth).collect();
    let side = game.side_of(ply.position.mover());
    let (best, played) = (best_for(side, &worths), moves.iter().position(|&mv| mv == chosen)?);
    let loss = worths[best].fraction(side) - worths[played].fraction(side);
    (loss >= LEAST_LOSS).then_some(Mistake { better: moves[best], loss })
}
