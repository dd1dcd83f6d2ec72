//! The request for a batch of games.

use super::Batch;
use super::slot::Common;
use crate::error::{Result, ensure};
use crate::game::Game;
use crate::lab::{Conditions, Dice, Match, Options};
use crate::strategy::Catalogue;

const MAX_SIZE: usize = 1_000_000;
/// It holds the caller's place in the line-up, and is never asked.
const STAND_IN: &str = "random:label=agent";

/// Games that the caller plays side by side.
///
/// ```
/// use aggravation::env::{Encoding, Environment};
/// use aggravation::game::{Game, Rules};
/// use aggravation::lab::Options;
///
/// let mut environment = Environment::new(64, Game::new(&Rules::czech(), 2, 1)?);
/// environment.opponents = Some("random".to_owned());
/// let mut batch = environment.open(&Options::default())?;
///
/// let mut step = batch.reset(Some(1))?;
/// let mut ended = 0;
/// for _ in 0..100 {
///     let first_legal = |mask: &[bool]| mask.iter().take_while(|&&is_legal| !is_legal).count() as i64;
///     let actions: Vec<i64> = step.masks.chunks(Encoding::ACTIONS).map(first_legal).collect();
///     step = batch.step(&actions)?;
///     ended += step.terminated.iter().filter(|&&has_ended| has_ended).count();
/// }
/// assert!(ended > 64);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// This many games are in play at once: 1 to 1,000,000.
    pub size: usize,
    /// The rules and the table.
    pub game: Game,
    /// The last of them fills any sides that are left. With none, the caller plays every side.
    pub opponents: Option<String>,
    /// By default they are shared against opponents, as in a run. In self-play that would repeat games.
    pub dice: Dice,
    /// Whether a step has the position after each legal move.
    pub afterstates: bool,
    /// Each game begins in one of these positions, drawn by its seed. With none, it has the usual start.
    pub starts: Vec<String>,
}

impl Environment {
    /// The caller plays one side against `greedy`.
    pub fn new(size: usize, game: Game) -> Self {
        Self {
            size,
            game,
            opponents: Some("greedy".to_owned()),
            dice: Dice::Auto,
            afterstates: false,
            starts: Vec::new(),
        }
    }

    /// Builds the opponents. The batch uses one thread, unless the options ask for more.
    pub fn open(&self, options: &Options) -> Result<Batch> {
        self.open_with(&options.catalogue(), options)
    }

    /// Goes on with the games that [`Batch::save`] gave, in this release or an earlier one. The
    /// opponents must be what [`Batch::opponents`] gave then.
    pub fn restore(&self, saved: &str, options: &Options) -> Result<Batch> {
        let mut batch = self.open_with(&options.catalogue().for_stored_specs(), options)?;
        batch.restore(saved)?;
        Ok(batch)
    }

    fn open_with(&self, catalogue: &Catalogue, options: &Options) -> Result<Batch> {
        let Self { size, game, .. } = self;
        let opponents = self.opponents.as_deref();
        ensure!((1..=MAX_SIZE).contains(size), "a batch holds 1 to {MAX_SIZE} games, not {size}");
        ensure!(opponents != Some(""), "there are no opponents: name one, or ask for self-play");

        let conditions = Conditions {
            rules: game.rules().clone(),
            arms: Some(game.arms().to_vec()),
            players: Some(game.arms().len()),
            team_size: Some(game.team_size()),
            dice: self.dice.among(opponents.is_none()),
            ..Conditions::default()
        };
        let starts = self.starts.iter().map(|text| game.parse_start(text));
        let starts = starts.collect::<Result<_>>().map_err(|error| error.in_setting("start"))?;
        let lineup = format!("{STAND_IN},{}", opponents.unwrap_or("random"));
        let work = options.work()?;
        let contest = Match::parse(&lineup, &conditions, catalogue)?.contest(&work)?;
        let common = Common {
            policies: contest.players().map(|player| player.policy).collect(),
            contest,
            starts,
            is_self_play: opponents.is_none(),
            shows_afterstates: self.afterstates,
            cancel: work.cancel.clone(),
        };
        Batch::new(common, *size, options.threads.unwrap_or(1), &work)
    }
}
