//! One game again: that of a run, or a saved one.

mod saved_run;

use std::path::PathBuf;

use super::record::{MAX_PLIES, Record};
use super::review::ReplayResult;
use crate::engine::{Contest, Dealer, Referee};
use crate::error::{Result, ensure};
use crate::game::Game;
use crate::lab::study::MAX_GAMES;
use crate::lab::{Conditions, Match, Options, Played, Results};
use crate::search::Judge;
use crate::store::outputs::Files;
use crate::strategy::EvaluatorSpec;
use crate::strategy::evaluator::AUTO;
use crate::system::{Phase, Work};

pub struct Replay {
    pub strategies: String,
    pub conditions: Conditions,
    /// A results file that stands in for those two, with the cell of an experiment.
    pub from: Option<(PathBuf, Option<u64>)>,
    /// Games are numbered from 0 through all blocks.
    pub game: u64,
    /// A saved game, which stands in for all of those.
    pub file: Option<PathBuf>,
    /// How many of the worst moves to mark.
    pub worst: usize,
    pub eval: String,
}

impl Default for Replay {
    fn default() -> Self {
        Self {
            strategies: String::new(),
            conditions: Conditions::default(),
            from: None,
            game: 0,
            file: None,
            worst: 5,
            eval: AUTO.to_owned(),
        }
    }
}

impl Replay {
    /// The result's file is the `page` of the game.
    pub fn play(
        &self,
        options: &Options,
        page: fn(&ReplayResult) -> String,
    ) -> Played<ReplayResult> {
        let work = options.work()?;
        let (files, replay) = match &self.file {
            Some(path) => {
                let record = Record::read(path, &work)?;
                let (files, judge) = self.prepare(
                    &record.game,
                    &record.evaluators(&options.catalogue()),
                    options,
                    &work,
                )?;
                (files, ReplayResult::of_record(&record, self.worst, &judge, &work)?)
            }
            None => self.of_run(options, work)?,
        };
        let page = options.out.path().map_or(String::new(), |_| page(&replay));
        let rows = replay.rows();
        files
            .finish_with(replay, page.as_bytes(), Ok(()))
            .map(|results| Results { rows, ..results })
    }

    /// `stored` are the evaluators that the game's file names.
    fn prepare(
        &self,
        game: &Game,
        stored: &[EvaluatorSpec],
        options: &Options,
        work: &Work,
    ) -> Result<(Files, Judge)> {
        options.check_files("html", work)?;
        let _preparing = work.busy(Phase::Preparing);
        let judge = Judge::named_like(&self.eval, stored, game, &options.catalogue())?;
        let judge = Judge::new(&judge, game, work)?;
        Ok((options.claim_result("game", "html", work)?, judge))
    }

    fn of_run(&self, options: &Options, work: Work) -> Result<(Files, ReplayResult)> {
        ensure!(in "game", self.game < MAX_GAMES, "use 0 to {}", MAX_GAMES - 1);
        let catalogue = options.catalogue();
        let (table, stored) = match &self.from {
            Some((path, cell)) => saved_run::read(path, *cell, self.game, &catalogue, &work)?,
            None => (Match::parse(&self.strategies, &self.conditions, &catalogue)?, Vec::new()),
        };
        options.check_files("html", &work)?;
        let preparing = work.busy(Phase::Preparing);
        let contest = table.contest(&work)?;
        drop(preparing);
        let (files, judge) = self.prepare(&contest.game, &stored, options, &work)?;
        let _playing = work.begin(Phase::Playing, Some(1), 0);
        let mut replay = play_again(&contest, self.game, &work)?;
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
    Ok(ReplayResult::new(game.clone(), contest.start, &plies, labels, [title, ending]))
}
