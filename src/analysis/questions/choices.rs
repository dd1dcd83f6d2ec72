//! Asks a strategy for its move in each position, for every roll.

use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use super::rolled::{Rolled, has_score};
use super::{Answer, Batches, Sink};
use crate::analysis::Positions;
use crate::engine::{Contest, Referee};
use crate::error::{Result, bad_input, quote};
use crate::game::Game;
use crate::strategy::{Decision, Spec};
use crate::system::Phase;

pub(super) fn ask(
    spec: &Spec,
    seed: u64,
    wants_scores: bool,
    positions: &Positions,
    batches: &Batches,
    sink: Sink,
) -> Result<()> {
    let work = batches.work;
    let preparing = work.busy(Phase::Preparing);
    let alone = |game: &Arc<Game>| Contest::alone(spec, game.clone(), work);
    let contests = positions.games.iter().map(alone).collect::<Result<Vec<_>>>()?;
    let referees = contests.iter().map(|contest| Referee::new(contest, work));
    let mut referees = referees.collect::<Result<Vec<_>>>()?;
    drop(preparing);

    let size =
        contests.iter().flat_map(Contest::players).map(|it| it.batch_size).fold(1, usize::max);
    batches.each(size, sink, &mut |indices| {
        let mut answers = Vec::new();
        // Each game has its own strategy, which is asked about all of that game's positions at once.
        for (game, referee) in referees.iter_mut().enumerate() {
            let own = indices.clone().filter(|&index| positions.listed[index].0 == game);
            let rolled: Vec<Rolled> =
                own.flat_map(|index| Rolled::all(positions, index, seed)).collect();
            answers.extend(answer(referee, &rolled, size, wants_scores)?);
        }
        sort_by_key(&mut answers, |(index, _)| *index);
        Ok(answers)
    })
}

fn answer(
    referee: &mut Referee,
    rolled: &[Rolled],
    size: usize,
    wants_scores: bool,
) -> Result<Vec<(usize, Answer)>> {
    let decisions: Vec<_> = rolled.iter().map(|it| it.decision(referee.cancelled)).collect();
    let unforced: Vec<_> = decisions.iter().copied().filter(|it| it.moves.len() > 1).collect();
    let mut chosen_moves = Vec::new();
    for batch in unforced.chunks(size) {
        chosen_moves.extend(referee.require_many(batch)?);
    }
    let mut scores = Vec::new();
    for batch in decisions.chunks(size).filter(|_| wants_scores) {
        scores.extend(scores_of(referee, batch)?);
    }

    let mut chosen_moves = chosen_moves.into_iter();
    let mut scores = scores.into_iter();
    let mut answers = Vec::new();
    for &Rolled { index, roll, ref moves, .. } in rolled {
        let asked = if moves.len() > 1 { chosen_moves.next() } else { None };
        let chosen = asked.unwrap_or(moves[0]);
        if !wants_scores {
            answers.push((index, Answer::Choice { roll, mv: chosen }));
        }
        for (&mv, score) in moves.iter().zip(&mut scores) {
            let score = has_score(mv).then_some(score);
            answers.push((index, Answer::Score { roll, mv, score, is_chosen: mv == chosen }));
        }
    }
    Ok(answers)
}

fn scores_of(referee: &mut Referee, decisions: &[Decision]) -> Result<Vec<f64>> {
    let label = &referee.contest.entrants[0].label;
    let wanted: usize = decisions.iter().map(|it| it.moves.len()).sum();
    let scores = referee.scores_of_many(decisions)?.filter(|all| all.len() == wanted);
    scores.ok_or_else(|| bad_input!("{} does not score moves", quote(label)).in_setting("scores"))
}
