//! Plays each move out many times, on shared dice and with luck taken out.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use tiny_sort::stable::sort_by_key;

use super::{AnalyseResult, Ranked, Ranking};
use crate::engine;
use crate::engine::luck::{Luck, WIN};
use crate::engine::{Contest, Deal, Dealer, GameState, Referee, Worker};
use crate::error::{Result, bad_input, ensure};
use crate::eval::Ties;
use crate::game::{Move, Position, Roll, Stage};
use crate::search::Judge;
use crate::stats::{Estimate, JointScores, Scores};
use crate::strategy::Policy;
use crate::system::{Phase, Work};

/// The sums for each position that a move leads to.
struct Totals {
    scores: JointScores,
    unfinished: Vec<u64>,
}

/// Rollout `n` of every move has the dice of block `n`.
pub(super) fn roll_out(
    contest: &Contest,
    roll: Option<Roll>,
    count: u64,
    judge: Judge,
    work: &Work,
) -> Result<AnalyseResult> {
    let game = &*contest.game;
    let start = &contest.start;
    let mut choices = choices(contest, roll)?;
    if judge.evaluator.ties() == Ties::Greedy {
        choices.iter_mut().for_each(|(_, moves)| Policy::sort_for_ties(game, start, moves));
    }
    // Several rolls may lead to one position, as passes do.
    let mut successors = Vec::new();
    let mut successor = |&mv: &Move| {
        let after = game.after(start, mv);
        let index = successors.iter().position(|&known| known == after).unwrap_or_else(|| {
            successors.push(after);
            successors.len() - 1
        });
        (mv, index)
    };
    let mut choices: Vec<(_, Vec<_>)> = choices
        .iter()
        .map(|(roll, moves)| (*roll, moves.iter().map(&mut successor).collect()))
        .collect();

    let play = |workers: &mut [Worker], blocks| {
        play_chunk(&mut workers[0].referee, &successors, blocks, Luck::new(judge.evaluator.clone()))
    };
    let mut totals = Totals::new(successors.len());
    // Progress is counted in whole blocks, of which a rollout uses only the dice.
    let _playing = work.begin(Phase::Playing, Some(count * contest.games_per_block()), 0);
    engine::play_blocks(std::slice::from_ref(contest), 0..count, work, play, |part| {
        totals.merge(&part);
        Ok(ControlFlow::Continue(()))
    })?;

    for (_, moves) in &mut choices {
        sort_by_key(moves, |&(_, index)| Reverse(totals.scores.sums[index]));
    }
    let bests: Vec<_> = choices.iter().map(|(_, moves)| (moves[0].1, 1)).collect();
    let before_roll = (bests.len() == Roll::ALL.len())
        .then(|| chance(totals.scores.weighted(&bests), bests.len() as i64));
    let rankings = choices.iter().map(|(roll, moves)| totals.ranking(*roll, moves)).collect();
    Ok(AnalyseResult {
        game: game.clone(),
        position: *start,
        rankings,
        before_roll,
        rollouts: count,
        strategy: contest.entrants[0].label.clone(),
        judge: judge.name,
    })
}

fn choices(contest: &Contest, roll: Option<Roll>) -> Result<Vec<(Option<Roll>, Vec<Move>)>> {
    let game = &contest.game;
    let start = &contest.start;
    let text = game.position_text(start);

    ensure!(
        start.stage() == Stage::Roll || roll.is_none(),
        "in `{text}` arm {} names a teammate before it rolls: give no roll",
        start.roller()
    );
    let wanted = game.choices(start).filter(|(rolled, _)| roll.is_none() || *rolled == roll);
    Ok(wanted.map(|(roll, moves)| (roll, moves.to_vec())).collect())
}

fn play_chunk(
    referee: &mut Referee,
    successors: &[Position],
    blocks: Range<u64>,
    mut luck: Luck,
) -> Result<Totals> {
    let contest = referee.contest;
    let mut totals = Totals::new(successors.len());
    let deals = Dealer::new(contest, contest.games_of(&blocks));
    for deal in deals.step_by(contest.entrants.len()) {
        let mut scores = Vec::new();
        for (&successor, unfinished) in successors.iter().zip(&mut totals.unfinished) {
            let (score, is_finished) = play_out(referee, deal, successor, &mut luck)?;
            scores.push(score);
            *unfinished += u64::from(!is_finished);
        }
        totals.scores.add(&scores, 1);
    }
    Ok(totals)
}

/// The win less the luck of the side that is analysed, and whether the game came to an end.
fn play_out(
    referee: &mut Referee,
    deal: Deal,
    from: Position,
    luck: &mut Luck,
) -> Result<(i64, bool)> {
    let game = &*referee.contest.game;
    let side = game.side_of(referee.contest.start.mover());
    let outcome = GameState::new(deal, from).play(
        game,
        game.rules().max_rolls,
        referee.cancelled,
        |decision| referee.ask(0, decision),
        |ply| luck.add(game, &ply),
    )?;
    if let Some(forfeit) = referee.forfeits.pop() {
        return Err(bad_input!(
            "`{}` forfeited a rollout, so the moves cannot be compared: {}",
            forfeit.label,
            forfeit.reason
        ));
    }
    let score = i64::from(outcome.winner == Some(side as u8)) * WIN - luck.take()[side];
    Ok((score, outcome.winner.is_some()))
}

/// Estimates a chance from scores that each sum this many games. Less luck, a score can lie beyond a win or a
/// loss.
fn chance(scores: Scores, games: i64) -> Estimate {
    let Estimate { value, low, high } = scores.estimate(0, games * WIN);
    let [value, low, high] = [value, low, high].map(|chance| chance.clamp(0.0, 1.0));
    Estimate { value, low, high }
}

impl Totals {
    fn new(successors: usize) -> Self {
        Self { scores: JointScores::new(successors), unfinished: vec![0; successors] }
    }

    fn merge(&mut self, other: &Self) {
        self.scores.merge(&other.scores);
        self.unfinished.iter_mut().zip(&other.unfinished).for_each(|(own, other)| *own += other);
    }

    /// From the moves with their successors, best first.
    fn ranking(&self, roll: Option<Roll>, moves: &[(Move, usize)]) -> Ranking {
        let (best_move, best) = moves[0];
        let ranked = |&(mv, index): &(Move, usize)| Ranked {
            mv,
            win: chance(self.scores.of(index), 1),
            difference: (mv != best_move)
                .then(|| self.scores.lead(index, best).estimate(-WIN, WIN)),
            unfinished: self.unfinished[index],
        };
        Ranking { roll, moves: moves.iter().map(ranked).collect() }
    }
}
