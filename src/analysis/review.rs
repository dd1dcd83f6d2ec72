//! One game, judged move by move: each side's chance, its luck and its mistakes.

use std::sync::Arc;

use tiny_sort::stable::sort_by;

use super::record::Record;
use crate::engine::Ply;
use crate::engine::luck::{Luck, WIN};
use crate::error::Result;
use crate::eval::Chances;
use crate::game::{Game, Move, Position};
use crate::search::{Judge, Ruling};
use crate::store::sheet::{MILLION, Row, column};
use crate::system::Work;

/// A smaller loss would be shown as zero.
const LEAST_LOSS: f64 = 1e-4;

/// A move that was not the best.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mistake {
    /// The best move.
    pub better: Move,
    /// What it lost of the side's chance of winning.
    pub loss: f64,
}

/// One step of a game that has been judged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JudgedPly {
    /// Steps count from 1.
    pub number: usize,
    /// What happened.
    pub ply: Ply,
    /// It is set only for the game's worst moves.
    pub mistake: Option<Mistake>,
}

/// What moved one side's chance over the game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Account {
    /// What all the rolls added to it.
    pub luck: f64,
    /// What all the side's own mistakes took from it.
    pub loss: f64,
}

/// One game, judged move by move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayResult {
    /// The rules and the table.
    pub game: Arc<Game>,
    /// Every roll and give, in order.
    pub steps: Vec<JudgedPly>,
    /// The position after the last step.
    pub end: Position,
    /// The side that has won, if one has.
    pub winner: Option<usize>,
    /// These are the chances before each step, and then at the end.
    pub chances: Vec<Chances>,
    /// There is one for each side.
    pub accounts: Vec<Account>,
    pub(crate) title: String,
    pub(crate) ending: String,
    /// A game of people shows the accounts too.
    pub(crate) is_saved_game: bool,
    /// They are in the order of the arms in use.
    pub(super) labels: Vec<String>,
    /// This is the evaluator's name, if the worst moves are marked.
    pub(super) judge: Option<String>,
}

impl ReplayResult {
    pub(super) fn new(
        game: Arc<Game>,
        start: Position,
        plies: &[Ply],
        labels: Vec<String>,
        [title, ending]: [String; 2],
    ) -> Self {
        let steps = (1..)
            .zip(plies)
            .map(|(number, &ply)| JudgedPly { number, ply, mistake: None })
            .collect();
        let end = plies.last().map_or(start, |ply| {
            ply.chosen.map_or(ply.position, |mv| game.after(&ply.position, mv))
        });
        let chances = Vec::new();
        let accounts = vec![Account::default(); game.sides()];
        Self {
            winner: game.winner(&end),
            game,
            title,
            steps,
            end,
            ending,
            chances,
            accounts,
            is_saved_game: false,
            labels,
            judge: None,
        }
    }

    /// Only people's moves are marked, if there are any people.
    pub(crate) fn of_record(
        record: &Record,
        worst: usize,
        judge: &Judge,
        work: &Work,
    ) -> Result<Self> {
        let game = &record.game;
        let rolls = record.state.outcome.rolls;
        let winners = |side| {
            game.arms_of(side)
                .map(|arm| format!("arm {arm} ({})", record.label(arm)))
                .collect::<Vec<_>>()
                .join(" and ")
        };
        let ending = match game.winner(record.position()) {
            Some(side) => format!("The game goes to {}, after {rolls} rolls.", winners(side)),
            None if record.goes_on() => format!("The game is not over after {rolls} rolls."),
            None => format!("Nobody wins: the game reached max_rolls after {rolls} rolls."),
        };
        let labels = game.arms().iter().map(|&arm| record.label(arm)).collect();
        let mut review =
            Self::new(game.clone(), record.start, record.plies(), labels, [record.title(), ending]);
        let has_people = game.arms().iter().any(|&arm| record.is_person(arm));
        review.is_saved_game = true;
        review
            .judge(worst, |arm| record.is_person(arm) || !has_people, judge, work)
            .map(|()| review)
    }

    /// Marks the `count` moves that lose the most, of the arms that are `wanted`.
    pub(super) fn judge(
        &mut self,
        count: usize,
        wanted: impl Fn(usize) -> bool,
        judge: &Judge,
        work: &Work,
    ) -> Result<()> {
        let game = &*self.game;
        let mut mistakes = Vec::new();
        let mut luck = Luck::new(judge.evaluator.clone());
        for (index, JudgedPly { ply, .. }) in self.steps.iter().enumerate() {
            work.check_cancel()?;
            luck.add(game, ply);
            if let Some(mistake) = mistake(game, judge, ply) {
                self.accounts[game.side_of(ply.position.mover())].loss += mistake.loss;
                mistakes.extend(wanted(ply.position.mover()).then_some((index, mistake)));
            }
        }
        self.accounts
            .iter_mut()
            .zip(luck.take())
            .for_each(|(it, luck)| it.luck = luck as f64 / WIN as f64);
        sort_by(&mut mistakes, |(_, a), (_, b)| b.loss.total_cmp(&a.loss));
        for &(index, mistake) in mistakes.iter().take(count) {
            self.steps[index].mistake = Some(mistake);
        }
        let positions: Vec<Position> =
            self.steps.iter().map(|step| step.ply.position).chain([self.end]).collect();
        judge.evaluator.evaluate(&positions, &mut self.chances);
        self.judge = (count > 0).then(|| judge.name.clone());
        work.check_cancel()
    }

    /// There is one for each step, with each side's chance before it.
    pub(crate) fn rows(&self) -> Vec<Row> {
        let game = &self.game;
        let row = |(JudgedPly { number, ply, mistake }, chances): (&JudgedPly, &Chances)| {
            let row = Row::default()
                .with("step", *number)
                .with(column::ARM, ply.position.mover())
                .with(column::STRATEGY, self.label(ply.position.mover()))
                .with(column::POSITION, game.position_text(&ply.position))
                .with(column::ROLL, ply.roll.map(|roll| u64::from(roll.pips())))
                .with(column::MOVE, ply.chosen.map(|mv| game.move_text(mv)))
                .with(column::CHOICES, ply.choices)
                .with(column::BETTER_MOVE, mistake.map(|it| game.move_text(it.better)))
                .with(column::MOVE_LOSS, mistake.map(|it| it.loss * MILLION));
            (0..game.sides())
                .fold(row, |row, side| row.with(format!("chance_{side}"), chances.fraction(side)))
        };
        self.steps.iter().zip(&self.chances).map(row).collect()
    }

    /// The marked steps, worst first.
    pub fn worst(&self) -> Vec<&JudgedPly> {
        let loss = |step: &JudgedPly| step.mistake.map_or(0.0, |mistake| mistake.loss);
        let mut marked: Vec<_> = self.steps.iter().filter(|step| step.mistake.is_some()).collect();
        sort_by(&mut marked, |a, b| loss(b).total_cmp(&loss(a)));
        marked
    }

    /// What stands above [`ReplayResult::worst`], if the moves were judged.
    pub(crate) fn worst_title(&self) -> Option<String> {
        let judge = self.judge.as_ref()?;
        Some(match self.worst().len() {
            0 => format!("No mistakes, as judged by {judge}"),
            _ => format!("Worst moves, as judged by {judge}"),
        })
    }

    /// The label of whoever plays an arm.
    pub fn label(&self, arm: usize) -> &str {
        &self.labels[self.game.arms().partition_point(|&lower| lower < arm)]
    }

    /// `arm 0 (greedy) rolls 3: 5x47`.
    pub(crate) fn step_text(&self, JudgedPly { ply, .. }: &JudgedPly) -> String {
        let roller = ply.position.roller();
        format!("arm {roller} ({}) {}", self.label(roller), ply.text(&self.game))
    }

    /// `7-10 was better by 3.25 points`, if the step is marked.
    pub(crate) fn mistake_text(&self, step: &JudgedPly) -> Option<String> {
        let Mistake { better, loss } = step.mistake?;
        let better = self.game.move_text(better);
        Some(format!("{better} was better by {:.2} points", 100.0 * loss))
    }
}

fn mistake(game: &Game, judge: &Judge, ply: &Ply) -> Option<Mistake> {
    if ply.chosen.is_none() || ply.choices == 1 {
        return None;
    }
    let Ruling { best, loss, .. } = judge.rule_on(game, &[*ply]).pop()?;
    (loss >= LEAST_LOSS).then_some(Mistake { better: best, loss })
}
