//! Ranks a position's moves by rollouts.

mod rollout;

use crate::error::{Result, ensure};
use crate::game::{Game, Move, Position, Roll};
use crate::lab::study::{Heading, MAX_GAMES};
use crate::lab::{Conditions, Entry, Match, Options, Played};
use crate::search::Judge;
use crate::stats::Estimate;
use crate::store::sheet::{Row, column};
use crate::strategy::evaluator;
use rollout::roll_out;

/// Ranks the moves of a position by playing each of them out.
///
/// ```
/// use aggravation::analysis::Analyse;
/// use aggravation::game::Roll;
/// use aggravation::lab::Options;
///
/// let mut analyse = Analyse::new("0:b.b.5.7/3:b.b.5.61@0");
/// analyse.roll = Roll::new(3);
/// analyse.rollouts = 100;
///
/// let results = analyse.play(&Options::default())?;
/// assert_eq!(results.game.move_text(results.rankings[0].moves[0].mv), "5x47");
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analyse {
    /// The position also names the arms in use.
    pub position: String,
    /// The rules, the teams and the seed. Their start plays no part.
    pub conditions: Conditions,
    /// By default the moves of all six rolls are ranked.
    pub roll: Option<Roll>,
    /// This many games are played from each move, 1,000 by default.
    pub rollouts: u64,
    /// Every player goes on by this strategy, `learned` by default.
    pub strategy: String,
    /// This evaluator measures the luck of each roll. It is `auto` by default.
    pub eval: String,
}

/// What an [`Analyse`] found. All chances are those of the mover's side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyseResult {
    /// The game that the position belongs to.
    pub game: Game,
    /// The position that was analysed.
    pub position: Position,
    /// There is one for each roll that was tried, or one for the gives.
    pub rankings: Vec<Ranking>,
    /// This is the mean chance of the best moves, if all six rolls were tried.
    pub before_roll: Option<Estimate>,
    /// The games that were played from each move.
    pub rollouts: u64,
    /// The label of the strategy that played them.
    pub strategy: String,
    /// The name of the evaluator that measured their luck.
    pub judge: String,
}

/// The moves for one roll, or the gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// Gives have no roll.
    pub roll: Option<Roll>,
    /// The best comes first.
    pub moves: Vec<Ranked>,
}

/// How one move did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranked {
    /// The move.
    pub mv: Move,
    /// The chance of winning after it.
    pub win: Estimate,
    /// This is its chance less that of the first move, which itself has none.
    pub difference: Option<Estimate>,
    /// Its rollouts that reached `max_rolls`.
    pub unfinished: u64,
}

impl Analyse {
    /// It has the defaults of `sim analyse`.
    pub fn new(position: &str) -> Self {
        Self {
            position: position.to_owned(),
            conditions: Conditions::default(),
            roll: None,
            rollouts: 1000,
            strategy: "learned".to_owned(),
            eval: evaluator::AUTO.to_owned(),
        }
    }

    /// Plays the rollouts.
    pub fn play(&self, options: &Options) -> Played<AnalyseResult> {
        let work = options.work()?;
        let conditions =
            Conditions { start: Some(self.position.clone()), ..self.conditions.clone() };
        let game = self.checked_game(&conditions)?;
        let catalogue = options.catalogue();
        let spec = catalogue.spec(&self.strategy)?;
        let judge = Judge::named(&self.eval, &catalogue)?;
        let entry = Entry { label: spec.label.clone(), members: vec![spec; game.team_size()] };
        options.check_files("csv", &work)?;

        let matchup = Match::between(vec![entry; game.sides()], &conditions)?;
        let (contest, judge) =
            work.prepare(|| Ok((matchup.contest(&work)?, Judge::new(&judge, &game, &work)?)))?;
        let files = options.claim_result("analysis", "csv", &work)?;

        let result = roll_out(&contest, self.roll, self.rollouts, judge, &work)?;
        let rows = result.rows(&Heading::of(&contest));
        files.finish(result, rows, Ok(()))
    }

    fn checked_game(&self, conditions: &Conditions) -> Result<Game> {
        ensure!(in "rollouts", (1..=MAX_GAMES).contains(&self.rollouts), "ask for 1 to {MAX_GAMES}");
        conditions.game()
    }
}

impl AnalyseResult {
    /// There is one for each move.
    fn rows(&self, heading: &Heading) -> Vec<Row> {
        let game = &self.game;
        let row = |roll: Option<Roll>, rank: usize, ranked: &Ranked| {
            Row::default()
                .with("roll", roll.map(|roll| u64::from(roll.pips())))
                .with("rank", rank)
                .with("move", game.move_text(ranked.mv))
                .with("after", game.position_text(&game.after(&self.position, ranked.mv)))
                .with("win", ranked.win.value)
                .with(column::CI_LOW, ranked.win.low)
                .with(column::CI_HIGH, ranked.win.high)
                .with(column::DIFFERENCE, ranked.difference.map(|it| it.value))
                .with(column::DIFFERENCE_LOW, ranked.difference.map(|it| it.low))
                .with(column::DIFFERENCE_HIGH, ranked.difference.map(|it| it.high))
                .with("rollouts", self.rollouts)
                .with(column::UNFINISHED, ranked.unfinished)
                .with(column::SPEC, &*heading.specs[0])
                .with("eval", &*self.judge)
                .followed_by(heading.table_cells())
        };
        let mut rows = Vec::new();
        for Ranking { roll, moves } in &self.rankings {
            rows.extend((1..).zip(moves).map(|(rank, ranked)| row(*roll, rank, ranked)));
        }
        rows
    }
}
