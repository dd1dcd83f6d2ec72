//! One game again: that of a run, or a saved one.

mod saved_run;

use std::path::PathBuf;

use super::record::{MAX_PLIES, Record};
use super::review::ReplayResult;
use crate::engine::{Contest, Dealer, Referee};
use crate::error::{Result, ensure};
use crate::game::Game;
use crate::lab::study::MAX_GAMES;
use crate::lab::{Conditions, Match, Options, Played};
use crate::search::Judge;
use crate::store::outputs::Files;
use crate::strategy::EvaluatorSpec;
use crate::strategy::evaluator::AUTO;
use crate::system::{Phase, Work};

/// Shows one game move by move, and marks its worst moves.
///
/// ```
/// use aggravation::analysis::{Replay, Source};
/// use aggravation::lab::{Conditions, Options};
///
/// let strategies = "greedy,random".to_owned();
/// let source = Source::Run { strategies, conditions: Conditions::default(), game: 3 };
///
/// let results = Replay::new(source).play(&Options::default())?;
/// assert!(results.winner.is_some() && results.worst().len() == 5);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// Where the game comes from.
    pub source: Source,
    /// This many of the worst moves are marked, 5 by default.
    pub worst: usize,
    /// This evaluator judges the moves. It is `auto` by default.
    pub eval: String,
}

/// Where the game of a [`Replay`] comes from. A run's games are numbered from 0 through all its blocks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// It is played again from a run's settings.
    Run {
        /// The run's entrants.
        strategies: String,
        /// The run's rules, table and dice.
        conditions: Conditions,
        /// The number of the game.
        game: u64,
    },
    /// It is played again from the settings in a run's results.
    Results {
        /// The CSV file.
        file: PathBuf,
        /// For an experiment, this is the number of the cell.
        cell: Option<u64>,
        /// The number of the game.
        game: u64,
    },
    /// It was saved by [`Play`](super::Play), or typed in.
    Saved(PathBuf),
}

impl Replay {
    /// It has the defaults of `sim replay`.
    pub fn new(source: Source) -> Self {
        Self { source, worst: Self::USUAL_WORST, eval: AUTO.to_owned() }
    }

    /// The default of [`Replay::worst`].
    pub const USUAL_WORST: usize = 5;

    /// Judges the game. Its CSV has a row for each step.
    pub fn play(&self, options: &Options) -> Played<ReplayResult> {
        let (files, replay) = self.review("csv", options)?;
        let rows = replay.rows();
        files.finish(replay, rows, Ok(()))
    }

    /// It also claims the file of the result, whose format has this ending.
    pub(crate) fn review(
        &self,
        extension: &str,
        options: &Options,
    ) -> Result<(Files, ReplayResult)> {
        let work = options.work()?;
        let catalogue = options.catalogue();
        // The evaluators are those that the game's file names.
        let judge_of = |game: &Game, evaluators: &[EvaluatorSpec]| {
            let judge = Judge::named_like(&self.eval, evaluators, game, &catalogue)?;
            Judge::new(&judge, game, &work)
        };
        let claim = || options.claim_result("game", extension, &work);
        let (number, (matchup, evaluators)) = match &self.source {
            Source::Saved(path) => {
                let record = Record::read(path, &work)?;
                options.check_files(extension, &work)?;
                let judge =
                    work.prepare(|| judge_of(&record.game, &record.evaluators(&catalogue)))?;
                let files = claim()?;
                return Ok((files, ReplayResult::of_record(&record, self.worst, &judge, &work)?));
            }
            Source::Run { strategies, conditions, game } => {
                (*game, (Match::parse(strategies, conditions, &catalogue)?, Vec::new()))
            }
            Source::Results { file, cell, game } => {
                (*game, saved_run::read(file, *cell, *game, &catalogue, &work)?)
            }
        };
        ensure!(in "game", number < MAX_GAMES, "use 0 to {}", MAX_GAMES - 1);
        options.check_files(extension, &work)?;
        let (judge, contest) = work.prepare(|| {
            let contest = matchup.contest(&work)?;
            Ok((judge_of(&contest.game, &evaluators)?, contest))
        })?;
        let files = claim()?;

        let _playing = work.begin(Phase::Playing, Some(1), 0);
        let mut replay = play_again(&contest, number, &work)?;
        replay.judge(self.worst, |_| true, &judge, &work)?;
        Ok((files, replay))
    }
}

fn play_again(contest: &Contest, number: u64, work: &Work) -> Result<ReplayResult> {
    let deal = Dealer::new(contest, number..number + 1).next().unwrap_or_default();
    let game = &contest.game;
    let mut referee = Referee::new(contest, work)?;
    let mut plies = Vec::new();
    let outcome =
        referee.play(deal, |ply| plies.extend((plies.len() <= MAX_PLIES).then_some(ply)))?;
    ensure!(
        plies.len() <= MAX_PLIES,
        "game {number} is longer than the limit of {MAX_PLIES} moves: lower `max_rolls` to see how it begins"
    );
    let label = |side: usize| contest.entrants[usize::from(deal.entrants[side])].label.clone();
    let rolls = outcome.rolls;
    let ending = match (
        outcome.winner.map(|side| label(side.into())),
        outcome.fault.zip(referee.forfeits.pop()),
    ) {
        (None, _) => format!("Nobody wins: the game reached max_rolls after {rolls} rolls."),
        (Some(winner), None) => format!("{winner} wins after {rolls} rolls."),
        (Some(winner), Some((loser, forfeit))) => {
            format!(
                "{winner} wins after {rolls} rolls, as {} forfeits: {}.",
                label(loser.into()),
                forfeit.reason
            )
        }
    };
    let title = format!("Game {number} of seed {}, under {}", contest.seed, game.rules());
    let labels = game.arms().iter().map(|&arm| label(game.side_of(arm))).collect();
    let replay = ReplayResult::new(game.clone(), contest.start, &plies, labels, [title, ending]);
    Ok(ReplayResult { winner: outcome.winner.map(usize::from), ..replay })
}
