//! Asks a strategy for its move in each position, for every roll.

use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use super::{Answer, Batches, Sink};
use crate::analysis::Positions;
use crate::engine::{Contest, Referee};
use crate::error::{Result, bad_input, quote};
use crate::game::dice::{Key, Purpose};
use crate::game::{Game, Kind, Moves, Position, Roll};
use crate::strategy::{Decision, Spec, Stream};
use crate::system::Phase;

/// One position with one roll.
struct Rolled<'a> {
    index: usize,
    position: &'a Position,
    roll: Option<Roll>,
    moves: Moves,
    stream: Stream,
}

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

    let key = Key::new(seed, Purpose::Bots);
    let size =
        contests.iter().flat_map(Contest::players).map(|it| it.batch_size).fold(1, usize::max);
    batches.each(size, sink, &mut |indices| {
        let mut answers = Vec::new();
        // Each game has its own strategy, which is asked about all of that game's positions at once.
        for (game, referee) in referees.iter_mut().enumerate() {
            let own = indices.clone().filter(|&index| positions.listed[index].0 == game);
            let rolled: Vec<Rolled> =
                own.flat_map(|index| all_rolls(positions, index, key)).collect();
            answers.extend(answer(referee, &rolled, size, wants_scores)?);
        }
        sort_by_key(&mut answers, |(index, _)| *index);
        Ok(answers)
    })
}

fn all_rolls(positions: &Positions, index: usize, key: Key) -> impl Iterator<Item = Rolled<'_>> {
    let (game, position) = positions.get(index);
    (0..).zip(game.choices(position)).map(move |(rolls, (roll, moves))| {
        let stream = Stream { key: key.child(index as u64), rolls };
        Rolled { index, position, roll, moves, stream }
    })
}

fn answer(
    referee: &mut Referee,
    rolled: &[Rolled],
    size: usize,
    wants_scores: bool,
) -> Result<Vec<(usize, Answer)>> {
    let game = &*referee.contest.game;
    let cancelled = referee.cancelled;
    let mut decisions = Vec::new();
    for &Rolled { position, roll, ref moves, stream, .. } in rolled {
        decisions.push(Decision { game, position, roll, moves, stream, cancelled });
    }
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
            let score = (!matches!(mv.kind(), Kind::Pass | Kind::Back)).then_some(score);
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
