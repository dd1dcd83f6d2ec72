//! The batched environment: games that the caller plays side by side.

use std::sync::Arc;

use super::part::Part;
use super::slot::{Common, Series, Slot};
use super::threads::Threads;
use super::{Encoding, Step, saved};
use crate::error::{Error, Result, bad_input, ensure};
use crate::game::Position;
use crate::system::{Work, fresh_seed};

/// The games of an [`Environment`](super::Environment). When one ends, the next takes its place.
pub struct Batch {
    common: Arc<Common>,
    size: usize,
    /// There are none where one thread will do and nobody has to be asked. The caller's thread then plays.
    threads: Option<Threads>,
    /// Each part but the last has this many slots.
    part_size: usize,
    /// The games are shared among these parts, of which there are none until a reset.
    parts: Vec<Part>,
    is_in_play: bool,
    wants_to_stop: Box<dyn Fn() -> bool + Send>,
}

impl Batch {
    pub(super) fn new(common: Common, size: usize, threads: usize, work: &Work) -> Result<Self> {
        let common = Arc::new(common);
        let part_size = size.div_ceil(threads);
        let count = size.div_ceil(part_size);
        let needs_threads = count > 1 || common.policies.contains(&None);
        let threads = needs_threads.then(|| Threads::new(&common, count, work)).transpose()?;
        Ok(Self {
            common,
            size,
            threads,
            part_size,
            parts: Vec::new(),
            is_in_play: false,
            wants_to_stop: Box::new(|| false),
        })
    }

    /// While opponents think, the caller's thread asks this now and then. If it says so, the step ends
    /// with [`Error::Interrupted`].
    pub fn stop_when(&mut self, wants_to_stop: impl Fn() -> bool + Send + 'static) {
        self.wants_to_stop = Box::new(wants_to_stop);
    }

    /// Begins the first games of a seed. Without one it begins games that it has not played, at
    /// first those of a random seed. Slot `i`
    /// plays the games `i`, `i + size` and so on of a run with that seed.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<Step> {
        let latest = self.slots().map(|slot| slot.series).max_by_key(|series| series.number);
        let (seed, first) = match (seed, latest) {
            (Some(seed), _) => (seed, 0),
            (None, Some(latest)) => (latest.seed, latest.number + 1),
            (None, None) => (unforeseen_seed()?, 0),
        };
        let stride = self.size as u64;
        self.begin((first..first + stride).map(|number| Series { seed, number, stride }));
        self.play_on()
    }

    /// Ends the games of these slots. With a seed, a slot then plays all that seed's games from the
    /// first. Without, it goes on to its next.
    pub fn restart(&mut self, slots: &[(usize, Option<u64>)]) -> Result<Step> {
        ensure!(slots.iter().all(|it| it.0 < self.size), "there are only {} games", self.size);
        ensure!(
            self.is_in_play || slots.len() == self.size,
            "no games are in play: reset them all first"
        );
        let own_series = |seed| Series { seed, number: 0, stride: 1 };
        if self.parts.is_empty() {
            let first = unforeseen_seed()?;
            self.begin((first..first + self.size as u64).map(own_series));
        }
        for &(index, seed) in slots {
            let slot = &mut self.parts[index / self.part_size].slots[index % self.part_size];
            *slot = Slot::new(&self.common, seed.map_or(slot.series.next(), own_series));
        }
        self.play_on()
    }

    /// Makes a batch of one play this game of a run with this seed. A `start` takes the place of the
    /// one that the game would have.
    pub fn begin_game(&mut self, seed: u64, number: u64, start: Option<&str>) -> Result<Step> {
        ensure!(self.size == 1, "this needs a batch of 1 game, not of {}", self.size);
        let mut slot = Slot::new(&self.common, Series { seed, number, stride: 1 });
        if let Some(text) = start {
            let start = self.common.contest.game.parse_start(text);
            slot.state.position = start.map_err(|error| error.in_setting("start"))?;
        }
        self.parts = vec![Part::new(vec![slot])];
        self.play_on()
    }

    /// Plays one action in each game, and all that follows until the caller's next choice. If an action is
    /// illegal, none is played.
    pub fn step(&mut self, actions: &[i64]) -> Result<Step> {
        self.step_unless(actions, &[])
    }

    /// Does as [`Batch::step`], but leaves alone each game that is `held`, whatever its action.
    pub fn step_unless(&mut self, actions: &[i64], held: &[bool]) -> Result<Step> {
        ensure!(self.is_in_play, "no games are in play: call `reset` first");
        let size = self.size;
        let given = actions.len();
        ensure!(given == size, "{size} games need {size} actions, not {given}");
        let mut picks = Vec::with_capacity(size);
        for (part, actions) in self.parts.iter().zip(actions.chunks(self.part_size)) {
            for (offers, &action) in part.offers.iter().zip(actions) {
                let offer = usize::try_from(action).ok().and_then(|action| offers.get(action));
                picks.push(offer.copied().flatten());
            }
        }
        let is_held = |index: usize| held.get(index) == Some(&true);
        if let Some(index) = (0..size).find(|&index| picks[index].is_none() && !is_held(index)) {
            return Err(self.refusal(index, actions[index]));
        }
        for (pick, &is_held) in picks.iter_mut().zip(held) {
            if is_held {
                *pick = None;
            }
        }
        for (part, picks) in self.parts.iter_mut().zip(picks.chunks(self.part_size)) {
            part.picks.copy_from_slice(picks);
        }
        self.play_on()
    }

    /// It is false before a reset, and after a step that failed half way.
    pub fn is_in_play(&self) -> bool {
        self.is_in_play
    }

    /// The positions that the last step showed.
    pub fn positions(&self) -> Result<Vec<Position>> {
        ensure!(self.is_in_play, "no games are in play: call `reset` first");
        Ok(self.slots().map(|slot| slot.state.position).collect())
    }

    /// The opponents' specs, with every parameter and checksum. There are none in self-play.
    pub fn opponents(&self) -> Option<String> {
        let specs: Vec<_> = self.common.contest.entrants[1..].iter().map(|it| it.spec()).collect();
        (!self.common.is_self_play).then(|| specs.join(","))
    }

    /// The games as they stand.
    pub fn save(&self) -> String {
        saved::text(&self.common, self.slots(), self.is_in_play)
    }

    /// Goes on with the games that a batch of the same layout saved.
    pub(super) fn restore(&mut self, text: &str) -> Result<()> {
        let (slots, is_in_play) = saved::slots(&self.common, text)?;
        ensure!(
            slots.len() == self.size || (slots.is_empty() && !is_in_play),
            "it saved {} games, not {}",
            slots.len(),
            self.size
        );
        self.divide(slots.into_iter());
        self.is_in_play = false;
        if is_in_play { self.play_on().map(drop) } else { Ok(()) }
    }

    fn refusal(&self, index: usize, action: i64) -> Error {
        let slot = &self.parts[index / self.part_size].slots[index % self.part_size];
        let encoding = Encoding::new(&self.common.contest.game);
        bad_input!("game {index}: {}", encoding.refusal(&slot.state.position, &slot.moves, action))
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.parts.iter().flat_map(|part| &part.slots)
    }

    fn begin(&mut self, series: impl Iterator<Item = Series>) {
        let common = self.common.clone();
        self.divide(series.map(|series| Slot::new(&common, series)));
    }

    fn divide(&mut self, mut slots: impl Iterator<Item = Slot>) {
        let next = || {
            Some(Part::new(slots.by_ref().take(self.part_size).collect()))
                .filter(|it| !it.slots.is_empty())
        };
        self.parts = std::iter::from_fn(next).collect();
    }

    fn play_on(&mut self) -> Result<Step> {
        self.common.cancel.renew();
        let step = match &self.threads {
            Some(threads) => threads.play_on(&mut self.parts, &self.wants_to_stop),
            None => self.parts[0].play_on(&self.common, None),
        };
        self.is_in_play = step.is_ok();
        step
    }
}

/// It leaves room to count on from it, also in a signed integer.
fn unforeseen_seed() -> Result<u64> {
    Ok(fresh_seed()? >> 2)
}
