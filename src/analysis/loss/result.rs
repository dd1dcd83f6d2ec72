//! What a measurement of losses found.

use tiny_sort::stable::sort_by;

use super::kinds::{Example, MoveKind};
use super::standing::TooStrong;
use super::totals::Totals;
use crate::game::Game;
use crate::lab::study::Heading;
use crate::stats::Estimate;

/// What a [`Loss`](super::Loss) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LossResult {
    /// They are in the order in which the strategies were listed.
    pub bots: Vec<BotLoss>,
    /// This is the label of the strategy that they all played.
    pub opponent: String,
    /// This is the name of the evaluator that judged their moves.
    pub judge: String,
    /// Whether the judge is the solver, and not just an opinion.
    pub is_exact: bool,
    /// The positions of the examples belong to this game.
    pub game: Game,
    pub(crate) by_kind: bool,
}

/// What one bot gave away. Losses are fractions of a win.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BotLoss {
    /// Its label.
    pub strategy: String,
    /// Its spec, with every parameter written out.
    pub spec: String,
    /// The games that it played.
    pub games: u64,
    /// The independent blocks behind the intervals.
    pub blocks: u64,
    /// The games that it won.
    pub wins: u64,
    /// Its turns with two or more moves.
    pub decisions: u64,
    /// Its mean loss in one decision.
    pub per_decision: Estimate,
    /// Its mean loss in one game.
    pub per_game: Estimate,
    /// The share of its decisions that lose more than the solver's error.
    pub mistake_rate: Estimate,
    /// The games that reached `max_rolls`.
    pub unfinished: u64,
    /// The games that it forfeited.
    pub faults: u64,
    /// The games that its opponents forfeited.
    pub opponent_faults: u64,
    /// If the judge cannot rank this bot, this is its win rate less that of the judge.
    pub too_strong: Option<Estimate>,
    /// Its kinds of mistake, the costliest first.
    pub kinds: Vec<KindLoss>,
}

/// The mistakes in which one kind of move was played, and another was better.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KindLoss {
    /// The kind that was played.
    pub played: MoveKind,
    /// The kind that was better.
    pub better: MoveKind,
    /// How many such mistakes there were.
    pub mistakes: u64,
    /// What they lose in one game.
    pub per_game: Estimate,
    /// Their share of the bot's whole loss.
    pub share: f64,
    /// The worst few come first. Forfeits have none.
    pub examples: Vec<Example>,
}

impl BotLoss {
    pub(super) fn new(heading: &Heading, totals: &Totals, too_strong: Option<TooStrong>) -> Self {
        let games = totals.games();
        let blocks = totals.blocks();
        let decisions = totals.decisions();
        // For a bot that the judge cannot rank, an interval also spans the judge's own error.
        let with_doubt = |loss: Estimate, games: f64| match too_strong {
            Some(TooStrong { doubt, .. }) => {
                Estimate { low: 0.0, high: loss.high + doubt * games, ..loss }
            }
            None => loss,
        };
        let whole = totals.per_game();

        let mut kinds = Vec::new();
        for (&[played, better], mistakes) in &totals.kinds {
            let per_game = mistakes.per_game(blocks, games / blocks.max(1));
            let share = per_game.value / whole.value;
            let examples = mistakes.examples.clone();
            kinds.push(KindLoss {
                played,
                better,
                mistakes: mistakes.count,
                per_game,
                share,
                examples,
            });
        }
        sort_by(&mut kinds, |a, b| b.share.total_cmp(&a.share));

        Self {
            strategy: heading.labels[0].clone(),
            spec: heading.specs[0].clone(),
            games,
            blocks,
            wins: totals.wins,
            decisions,
            per_decision: with_doubt(totals.per_decision(), games as f64 / decisions.max(1) as f64),
            per_game: with_doubt(whole, 1.0),
            mistake_rate: totals.mistake_rate(),
            unfinished: totals.unfinished,
            faults: totals.faults[0],
            opponent_faults: totals.faults[1],
            too_strong: too_strong.map(|it| it.lead),
            kinds,
        }
    }
}
