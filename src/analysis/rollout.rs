//! Ranks a position's moves by playing each out many times, on shared dice and less luck.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use crate::engine;
use crate::engine::luck::{Luck, WIN};
use crate::engine::{Contest, Deal, Dealer, GameState, Referee, Worker};
use crate::error::{Result, bad_input, ensure};
use crate::eval::Ties;
use crate::game::{Move, Position, Roll, Stage};
use crate::lab::study::Heading;
use crate::lab::{Conditions, Entry, Match, Options, Played};
use crate::stats::{Estimate, JointScores, Scores};
use crate::store::sheet::{Row, column};
use crate::strategy::evaluator::NamedEvaluator;
use crate::strategy::{Policy, evaluator};
use crate::system::{Phase, Work};

/// Plays out the moves from the start of the conditions, for one roll or for all.
pub struct Analyse {
    pub conditions: Conditions,
    pub roll: Option<Roll>,
    pub rollouts: u64,
    /// How every player goes on.
    pub strategy: String,
    pub eval: String,
}

impl Default for Analyse {
    fn default() -> Self {
        let strategy = "learned".to_owned();
        let eval = evaluator::AUTO.to_owned();
        Self { conditions: Conditions::default(), roll: None, rollouts: 1000, strategy, eval }
    }
}

impl Analyse {
    pub fn play(&self, options: &Options) -> Played<Rollouts> {
        let work = options.work()?;
        let game = self.conditions.game()?;
        let catalogue = options.catalogue();
        let spec = catalogue.spec(&self.strategy)?;
        let entry = Entry { label: spec.label.clone(), members: vec![spec; game.team_size()] };
        options.check_files("csv", &work)?;
        let preparing = work.busy(Phase::Preparing);
        let contest =
            Match::between(vec![entry; game.sides()], &self.conditions)?.contest(&work)?;
        let judge = catalogue
            .evaluator(&self.eval)
            .and_then(|it| it.build(&game, &work))
            .map_err(|error| error.in_setting("eval"))?;
        let files = options.claim_result("analysis", "csv", &work)?;
        drop(preparing);
        let rollouts = roll_out(&contest, self.roll, self.rollouts, judge, &work)?;
        let rows = rollouts.rows();
        files.finish(rollouts, rows, Ok(()))
    }
}

/// One move's result, for the mover's side.
pub(crate) struct Ranked {
    pub mv: Move,
    pub win: Estimate,
    /// Its chance less that of the first move. `None` for the first.
    pub difference: Option<Estimate>,
    pub unfinished: u64,
}

/// The moves for one roll, or the gives, best first.
pub(crate) struct Ranking {
    pub roll: Option<Roll>,
    pub moves: Vec<Ranked>,
}

pub struct Rollouts {
    pub(crate) contest: Contest,
    pub(crate) judge: String,
    /// For each move.
    pub(crate) count: u64,
    pub(crate) rankings: Vec<Ranking>,
    /// The mean of the best moves, if all six rolls were tried.
    pub(crate) before_roll: Option<Estimate>,
}

/// By successor.
struct Totals {
    scores: JointScores,
    unfinished: Vec<u64>,
}

/// Rollout `n` of every move has the dice of block `n`.
fn roll_out(
    contest: &Contest,
    roll: Option<Roll>,
    count: u64,
    judge: NamedEvaluator,
    work: &Work,
) -> Result<Rollouts> {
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
        moves.sort_by_key(|&(_, index)| Reverse(totals.scores.sums[index]));
    }
    let bests: Vec<_> = choices.iter().map(|(_, moves)| (moves[0].1, 1)).collect();
    let before_roll = (bests.len() == Roll::ALL.len())
        .then(|| chance(totals.scores.weighted(&bests), bests.len() as i64));
    let rankings = choices.iter().map(|(roll, moves)| totals.ranking(*roll, moves)).collect();
    Ok(Rollouts { contest: contest.clone(), judge: judge.name, count, rankings, before_roll })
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

/// From scores that each sum this many games. Less luck, a score can lie beyond a win or a loss.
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

impl Rollouts {
    /// One for each move.
    fn rows(&self) -> Vec<Row> {
        let contest = &self.contest;
        let judge = &*self.judge;
        let game = &contest.game;
        let heading = Heading::of(contest);
        let row = |roll: Option<Roll>, rank: usize, ranked: &Ranked| {
            Row::default()
                .with("roll", roll.map(|roll| u64::from(roll.pips())))
                .with("rank", rank)
                .with("move", game.move_text(ranked.mv))
                .with("after", game.position_text(&game.after(&contest.start, ranked.mv)))
                .with("win", ranked.win.value)
                .with(column::CI_LOW, ranked.win.low)
                .with(column::CI_HIGH, ranked.win.high)
                .with(column::DIFFERENCE, ranked.difference.map(|it| it.value))
                .with(column::DIFFERENCE_LOW, ranked.difference.map(|it| it.low))
                .with(column::DIFFERENCE_HIGH, ranked.difference.map(|it| it.high))
                .with("rollouts", self.count)
                .with(column::UNFINISHED, ranked.unfinished)
                .with(column::SPEC, &*heading.specs[0])
                .with("eval", judge)
                .followed_by(heading.table_cells())
        };
        let mut rows = Vec::new();
        for Ranking { roll, moves } in &self.rankings {
            rows.extend((1..).zip(moves).map(|(rank, ranked)| row(*roll, rank, ranked)));
        }
        rows
    }
}
