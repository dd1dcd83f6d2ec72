//! What one decision costs a bot, measured on decisions that are the same for all bots.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::eval::{Chances, Evaluator};
use crate::game::{Move, Position, Roll};
use crate::play::{Bench, Contest, Dealer, Entrant, Round};
use crate::runner::Watch;
use crate::strategy::{Decision, Policy, Stream, Weights};

const DECISIONS: usize = 256;
/// Some rules leave few choices, or none.
const MOST_GAMES: u64 = 100;
const BATCH: usize = 16;
/// A shorter time would be mostly noise, so a quick bot answers again.
const LEAST_TIME: Duration = Duration::from_millis(20);

type Question = (Position, Option<Roll>, Vec<Move>, Stream);

struct Counting(Arc<dyn Evaluator>, Arc<AtomicU64>);

impl Evaluator for Counting {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        self.1.fetch_add(positions.len() as u64, Ordering::Relaxed);
        self.0.evaluate(positions, chances);
    }
}

/// The positions that the entrant evaluates, and its time on one core, at this table.
pub(super) fn per_decision(
    table: &Contest,
    mut entrant: Entrant,
    watch: &dyn Watch,
) -> Result<(f64, Duration)> {
    let (cancelled, evaluations) = (&AtomicBool::new(false), Arc::new(AtomicU64::new(0)));
    for member in &mut entrant.members {
        member.wrap_evaluator(|inner| Arc::new(Counting(inner, evaluations.clone())));
    }
    let (game, questions) = (&*table.game, questions(table, cancelled)?);
    let decisions: Vec<Decision> = questions
        .iter()
        .map(|&(ref position, roll, ref moves, stream)| Decision {
            game,
            position,
            roll,
            moves,
            stream,
            cancelled,
        })
        .collect();
    let alone = Contest { entrants: vec![entrant], ..table.clone() };
    let mut bench = Bench::new(&alone, cancelled)?;
    let (began, mut asked) = (Instant::now(), 0);
    while !decisions.is_empty() && (asked == 0 || began.elapsed() < LEAST_TIME) {
        for (member, batch) in (0..game.team_size()).cycle().zip(decisions.chunks(BATCH)) {
            if watch.wants_to_stop() {
                return Err(Error::Interrupted);
            }
            bench.ask_many(member, batch)?;
        }
        asked += decisions.len() as u32;
    }
    let asked = asked.max(1);
    Ok((evaluations.load(Ordering::Relaxed) as f64 / f64::from(asked), began.elapsed() / asked))
}

/// Decisions from all through some games of `greedy`.
fn questions(table: &Contest, cancelled: &AtomicBool) -> Result<Vec<Question>> {
    let (game, mut questions) = (&table.game, Vec::new());
    let deals = Dealer::new(table, 0..MOST_GAMES * table.games_per_block());
    for deal in deals.step_by(table.entrants.len()) {
        if questions.len() >= DECISIONS {
            break;
        }
        let choose = |it: &Decision| {
            questions.push((*it.position(), it.roll(), it.moves().to_vec(), it.stream));
            Ok(Some(Policy::Weighted(Weights::GREEDY).pick(it)))
        };
        Round::new(deal, table.start).play(
            game,
            game.rules().max_rolls,
            cancelled,
            choose,
            |_| {},
        )?;
    }
    let stride = (questions.len() / DECISIONS).max(1);
    Ok(questions.into_iter().step_by(stride).collect())
}
