//! The CPU time of one decision.

use std::ops::Range;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::engine::{Contest, Dice, Entrant, Ply, Referee, Watcher, Worker};
use crate::error::{Error, Result};
use crate::lab::sample;
use crate::system::Work;

/// A bot that needs longer for a decision would take too long to fill its batches in games.
const SLOW_SECONDS: f64 = 10e-6;
/// A search spends most of its time on a few decisions, so a mean needs at least this many.
const FEWEST_DECISIONS: usize = 256;
/// This many tell how many a game has. To count more would take far longer than a quick bot plays.
const ENOUGH_DECISIONS: u32 = 20_000;

/// How much time the timing itself may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lab) enum Care {
    /// Nobody has asked for it, so a slow bot is given up.
    Glance,
    /// Every bot gets a time, however slow it is.
    Full,
}

impl Care {
    /// A shorter time would be mostly noise, and would leave lanes empty.
    fn least_time(self) -> Duration {
        Duration::from_millis(if self == Self::Full { 200 } else { 40 })
    }

    /// After this long, no more is begun.
    fn most_time(self) -> Duration {
        Duration::from_millis(if self == Self::Full { 3000 } else { 500 })
    }
}

/// The seconds of one decision on one core, for an entrant that has been built for the game of this table.
/// One that makes a fault has none, as its time would be mostly that of starting it again.
pub(in crate::lab) fn time(
    entrant: &Entrant,
    table: &Contest,
    care: Care,
    work: &Work,
) -> Result<Option<f64>> {
    let entrants = vec![entrant.clone(); table.entrants.len()];
    let copies = Contest { entrants, dice: Dice::Fresh, ..table.clone() };
    let mut stopwatch = Stopwatch { copies: &copies, care, began: &OnceLock::new(), found: None };
    let began = stopwatch.began;
    let is_over = || began.get().is_some_and(|began| began.elapsed() > care.most_time());
    let ended = work.until(|| care == Care::Glance && is_over(), |work| stopwatch.measure(work));
    match ended {
        Ok(()) | Err(Error::Interrupted) => work.check_cancel().map(|()| stopwatch.found),
        Err(error) => Err(error),
    }
}

struct Stopwatch<'a> {
    copies: &'a Contest,
    care: Care,
    /// It is set once the bots are built, as a program may take long to start.
    began: &'a OnceLock<Instant>,
    /// This is the best answer so far.
    found: Option<f64>,
}

impl Stopwatch<'_> {
    fn measure(&mut self, work: &Work) -> Result<()> {
        let mut worker = Worker::new(self.copies, work)?;
        self.began.get_or_init(Instant::now);
        if !self.copies.players().all(|player| player.is_in_lanes) {
            self.on_sample(&mut worker.referee, work)?;
        }
        if worker.referee.forfeits.is_empty() && self.found.is_none_or(|time| time < SLOW_SECONDS) {
            self.in_games(&mut worker)?;
        }
        Ok(())
    }

    /// Keeps an answer. False if the timing cannot go on.
    fn keep(&mut self, seconds: Option<f64>, referee: &Referee) -> bool {
        let is_sound = referee.forfeits.is_empty();
        self.found = seconds.filter(|_| is_sound);
        is_sound && self.has_time()
    }

    fn has_time(&self) -> bool {
        self.began.get().is_none_or(|began| began.elapsed() < self.care.most_time())
    }

    /// Asks for decisions from all through some games, in batches as large as the bot wants.
    fn on_sample(&mut self, referee: &mut Referee, work: &Work) -> Result<()> {
        let copies = self.copies;
        let members = &copies.entrants[0].members;
        let saved = sample::for_costs(&copies.game, copies.start, work)?;
        // About half of the games wait for a bot at one time.
        let size = members.iter().map(|it| it.batch_size / 2).fold(1, usize::max);
        let mut took = Duration::ZERO;
        let mut asked = 0;
        for batch in saved.chunks(size) {
            let decisions: Vec<_> =
                batch.iter().map(|it| it.decision(&copies.game, referee.cancelled)).collect();
            for member in 0..members.len() {
                took += timed(copies, &mut || referee.ask_many(member, &decisions).map(drop))?;
                asked += decisions.len();
            }
            let goes_on = self.keep(Some(took.as_secs_f64() / asked as f64), referee);
            if !goes_on || (took > self.care.least_time() && asked >= FEWEST_DECISIONS) {
                break;
            }
        }
        Ok(())
    }

    /// Times games between copies. They run as those of a league do, so a quick bot that was asked
    /// about single positions would look far slower.
    fn in_games(&mut self, worker: &mut Worker) -> Result<()> {
        let copies = self.copies;
        let batch_size = copies.players().map(|it| it.batch_size).fold(1, usize::max);
        let mut decisions = DecisionCount(0);
        let mut counted_blocks = 0;
        let mut blocks = 0..1;
        loop {
            if decisions.0 < ENOUGH_DECISIONS {
                worker.show(&blocks, &mut decisions)?;
                counted_blocks = blocks.end;
            }
            let size = (blocks.end - blocks.start) as f64;
            let expected = f64::from(decisions.0) * size / counted_blocks as f64;
            let took = timed(copies, &mut || worker.play(&blocks).map(drop))?;
            let seconds = (expected > 0.0).then(|| took.as_secs_f64() / expected);
            let goes_on = self.keep(seconds, &worker.referee);
            let fills_batches = size * copies.games_per_block() as f64 >= batch_size as f64;
            let is_enough =
                took > self.care.least_time() && (fills_batches || self.care == Care::Glance);
            if is_enough || !goes_on {
                return Ok(());
            }
            blocks = more(blocks);
        }
    }
}

/// Twice as many as all before.
fn more(blocks: Range<u64>) -> Range<u64> {
    blocks.end..3 * blocks.end
}

/// CPU time, which other work on the machine does not change. A bot whose work cannot be seen may do it
/// in another process or thread, or on a GPU, so it is timed by the clock.
fn timed(contest: &Contest, task: &mut dyn FnMut() -> Result<()>) -> Result<Duration> {
    let works_here = contest.players().all(|player| player.tells_effort());
    let by_clock = Instant::now();
    let by_cpu = ThreadTime::try_now().ok().filter(|_| works_here);
    task()?;
    Ok(by_cpu.map_or(by_clock.elapsed(), |began| began.elapsed()))
}

struct DecisionCount(u32);

impl Watcher for DecisionCount {
    fn see(&mut self, ply: Ply) {
        self.0 += u32::from(ply.choices > 1);
    }

    fn end(&mut self, _: usize) {}
}
