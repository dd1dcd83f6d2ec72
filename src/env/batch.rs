//! The batched environment: games that the caller plays side by side.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::SystemTime;

use super::share::Share;
use super::slot::{Series, Slot, Table};
use super::threads::Crew;
use super::{Encoding, Step, saved};
use crate::engine::Dice;
use crate::error::{Error, Result, bad_input, ensure};
use crate::game::{Game, Position};
use crate::lab::{Conditions, Match, Options};

const MAX_SLOTS: usize = 1_000_000;

/// Holds the caller's place in the line-up. It is never asked.
const STAND_IN: &str = "random:label=agent";

/// Asked now and then while opponents think.
type WantsToStop<'a> = &'a dyn Fn() -> bool;

/// What a [`Batch`] plays, and shows.
pub struct Layout<'a> {
    /// How many games are in play at once.
    pub size: usize,
    /// The rules and the table.
    pub game: &'a Game,
    /// The last fills any sides that are left. With none, the caller plays every side.
    pub opponents: Option<&'a str>,
    /// Whether the opponents are specs that [`Batch::opponents`] gave, in this release or an earlier one.
    pub is_restored: bool,
    /// By default shared against opponents, as in a run. In self-play that would repeat games.
    pub dice: Option<Dice>,
    /// Whether a step has the position after each legal move.
    pub afterstates: bool,
}

/// When a game ends, the next takes its place. Threads change no result.
pub struct Batch {
    table: Arc<Table>,
    size: usize,
    /// `None` where one thread will do and nobody has to be asked: then the caller's thread plays.
    crew: Option<Crew>,
    /// The slots of each share but the last.
    share_size: usize,
    /// Empty until a reset.
    shares: Vec<Share>,
    is_in_play: bool,
}

impl Batch {
    /// It uses one thread, unless the options ask for more.
    pub fn new(layout: &Layout, options: &Options) -> Result<Self> {
        let &Layout { size, game, opponents, is_restored, dice, afterstates } = layout;
        ensure!(
            (1..=MAX_SLOTS).contains(&size),
            "a batch holds 1 to {MAX_SLOTS} games, not {size}"
        );
        ensure!(opponents != Some(""), "there are no opponents: name one, or ask for self-play");
        let rules = game.rules().clone();
        let arms = Some(game.arms().to_vec());
        let players = Some(game.arms().len());
        let team_size = Some(game.team_size());
        let dice = dice.filter(|&dice| dice != Dice::Auto);
        let dice = dice.unwrap_or(if opponents.is_some() { Dice::Shared } else { Dice::Fresh });
        let conditions =
            Conditions { rules, arms, players, team_size, dice, ..Conditions::default() };
        let lineup = format!("{STAND_IN},{}", opponents.unwrap_or("random"));
        let work = options.work()?;
        let catalogue =
            if is_restored { options.catalogue().for_stored_specs() } else { options.catalogue() };
        let contest = Match::parse(&lineup, &conditions, &catalogue)?.contest(&work)?;
        let table = Arc::new(Table {
            policies: contest.players().map(|player| player.policy).collect(),
            contest,
            is_self_play: opponents.is_none(),
            shows_afterstates: afterstates,
            cancel: work.cancel.clone(),
        });
        let share_size = size.div_ceil(options.threads.unwrap_or(1));
        let threads = size.div_ceil(share_size);
        let needs_crew = threads > 1 || table.policies.contains(&None);
        let crew = needs_crew.then(|| Crew::new(&table, threads, &work)).transpose()?;
        Ok(Self { table, size, crew, share_size, shares: Vec::new(), is_in_play: false })
    }

    /// Begins the first games of a seed. Without one it begins games that it has not played, at
    /// first those of a random seed. Slot `i`
    /// plays the games `i`, `i + size` and so on of a run with that seed.
    pub fn reset(&mut self, seed: Option<u64>, wants_to_stop: WantsToStop) -> Result<Step> {
        let latest = self.slots().map(|slot| slot.series).max_by_key(|series| series.number);
        let (seed, first) = match (seed, latest) {
            (Some(seed), _) => (seed, 0),
            (None, Some(latest)) => (latest.seed, latest.number + 1),
            (None, None) => (unforeseen_seed(), 0),
        };
        let stride = self.size as u64;
        self.begin((first..first + stride).map(|number| Series { seed, number, stride }));
        self.play_on(wants_to_stop)
    }

    /// Ends the games of these slots. With a seed, a slot then plays all that seed's games from the
    /// first. Without, it goes on to its next.
    pub fn restart(
        &mut self,
        slots: &[(usize, Option<u64>)],
        wants_to_stop: WantsToStop,
    ) -> Result<Step> {
        ensure!(slots.iter().all(|it| it.0 < self.size), "there are only {} games", self.size);
        ensure!(
            self.is_in_play || slots.len() == self.size,
            "no games are in play: reset them all first"
        );
        let own_series = |seed| Series { seed, number: 0, stride: 1 };
        if self.shares.is_empty() {
            let first = unforeseen_seed();
            self.begin((first..first + self.size as u64).map(own_series));
        }
        for &(index, seed) in slots {
            let slot = &mut self.shares[index / self.share_size].slots[index % self.share_size];
            *slot = Slot::new(&self.table, seed.map_or(slot.series.next(), own_series));
        }
        self.play_on(wants_to_stop)
    }

    /// Plays one action in each game that is not `held`, and all that follows until the caller's next
    /// choice. If an action is illegal, none is played.
    pub fn step(
        &mut self,
        actions: &[i64],
        held: &[bool],
        wants_to_stop: WantsToStop,
    ) -> Result<Step> {
        ensure!(self.is_in_play, "no games are in play: call `reset` first");
        let size = self.size;
        let given = actions.len();
        ensure!(given == size, "{size} games need {size} actions, not {given}");
        let mut picks = Vec::with_capacity(size);
        for (share, actions) in self.shares.iter().zip(actions.chunks(self.share_size)) {
            let offered = share.offers.iter().zip(actions);
            picks.extend(
                offered.map(|(offers, &action)| *offers.get(usize::try_from(action).ok()?)?),
            );
        }
        let is_held = |index: usize| held.get(index) == Some(&true);
        if let Some(index) = (0..size).find(|&index| picks[index].is_none() && !is_held(index)) {
            return Err(self.refusal(index, actions[index]));
        }
        picks
            .iter_mut()
            .zip(held)
            .filter(|(_, is_held)| **is_held)
            .for_each(|(pick, _)| *pick = None);
        for (share, picks) in self.shares.iter_mut().zip(picks.chunks(self.share_size)) {
            share.picks.copy_from_slice(picks);
        }
        self.play_on(wants_to_stop)
    }

    /// False before a reset, and after a step that failed half way.
    pub fn is_in_play(&self) -> bool {
        self.is_in_play
    }

    /// Those that the last step showed.
    pub fn positions(&self) -> Result<Vec<Position>> {
        ensure!(self.is_in_play, "no games are in play: call `reset` first");
        Ok(self.slots().map(|slot| slot.state.position).collect())
    }

    /// With every parameter, and the checksums of weights and formulas. `None` in self-play.
    pub fn opponents(&self) -> Option<String> {
        let specs: Vec<_> = self.table.contest.entrants[1..].iter().map(|it| it.spec()).collect();
        (!self.table.is_self_play).then(|| specs.join(","))
    }

    /// The games as they stand.
    pub fn save(&self) -> String {
        saved::text(&self.table, self.slots(), self.is_in_play)
    }

    /// Goes on with the games that a batch of the same layout saved.
    pub fn restore(&mut self, text: &str, wants_to_stop: WantsToStop) -> Result<()> {
        let (slots, is_in_play) = saved::slots(&self.table, text)?;
        ensure!(
            slots.len() == self.size || (slots.is_empty() && !is_in_play),
            "it saved {} games, not {}",
            slots.len(),
            self.size
        );
        self.share_out(slots.into_iter());
        self.is_in_play = false;
        if is_in_play { self.play_on(wants_to_stop).map(drop) } else { Ok(()) }
    }

    fn refusal(&self, index: usize, action: i64) -> Error {
        let slot = &self.shares[index / self.share_size].slots[index % self.share_size];
        let encoding = Encoding::new(&self.table.contest.game);
        bad_input!("game {index}: {}", encoding.refusal(&slot.state.position, &slot.moves, action))
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.shares.iter().flat_map(|share| &share.slots)
    }

    fn begin(&mut self, series: impl Iterator<Item = Series>) {
        let table = self.table.clone();
        self.share_out(series.map(|series| Slot::new(&table, series)));
    }

    fn share_out(&mut self, mut slots: impl Iterator<Item = Slot>) {
        let next = || {
            Some(Share::new(slots.by_ref().take(self.share_size).collect()))
                .filter(|it| !it.slots.is_empty())
        };
        self.shares = std::iter::from_fn(next).collect();
    }

    fn play_on(&mut self, wants_to_stop: WantsToStop) -> Result<Step> {
        self.table.cancel.renew();
        let step = match &self.crew {
            Some(crew) => crew.play_on(&mut self.shares, wants_to_stop),
            None => self.shares[0].play_on(&self.table, None),
        };
        self.is_in_play = step.is_ok();
        step
    }
}

/// The process and the time go into it, since the children of a fork share their parent's random keys.
fn unforeseen_seed() -> u64 {
    RandomState::new().hash_one((std::process::id(), SystemTime::now())) >> 2
}
