//! Hands out chunks of blocks to threads, and takes their results back in order.

use std::any::Any;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::simd::{Audience, Games};
use super::{Contest, Decisions, Forfeit, Meter, Outcome, Ply, Referee, Watcher};
use crate::error::{Error, Result, bad_input};
use crate::system::Work;

/// Chunks are sized to take about this long: little is lost on a stop, and threads end together.
const CHUNK_TIME: Duration = Duration::from_millis(20);
/// As a chunk ends its batches thin out, and a thin one takes nearly as long as a full one.
const BATCHED_CHUNK_TIME: Duration = Duration::from_millis(200);
const MAX_GAMES_IN_CHUNK: u64 = 16_384;
/// Bounds the results that wait for an earlier one, and so the memory.
const CHUNKS_PER_THREAD: usize = 4;
/// More threads than cores help only bots that wait, and only in a long run. They double this often.
const DOUBLING_TIME: Duration = Duration::from_millis(250);

/// What one thread plays one contest with.
pub(crate) struct Worker<'a> {
    pub referee: Referee<'a>,
    games: Games,
}

impl<'a> Worker<'a> {
    pub fn new(contest: &'a Contest, work: &'a Work) -> Result<Self> {
        let mut referee = Referee::new(contest, work)?;
        Ok(Self { games: Games::new(work.kernel, &mut referee), referee })
    }

    /// The outcomes of these blocks' games, in order.
    pub fn play(&mut self, blocks: &Range<u64>) -> Result<Vec<Outcome>> {
        let games = self.referee.contest.games_of(blocks);
        self.games.play(&mut self.referee, games, Audience::Nobody)
    }

    /// [`Worker::play`], and `watcher` sees each ply.
    pub fn show(&mut self, blocks: &Range<u64>, watcher: &mut dyn Watcher) -> Result<Vec<Outcome>> {
        let games = self.referee.contest.games_of(blocks);
        self.games.play(&mut self.referee, games, Audience::Watcher(watcher))
    }

    /// [`Worker::play`], and `meter` gets the counts of each game.
    pub fn measure(&mut self, blocks: &Range<u64>, meter: &mut Meter) -> Result<Vec<Outcome>> {
        let games = self.referee.contest.games_of(blocks);
        self.games.play(&mut self.referee, games, Audience::Meter(meter))
    }

    /// Each game's outcome, with the decisions that the first entrant made in it.
    pub fn first_decisions(&mut self, blocks: &Range<u64>) -> Result<Vec<(Outcome, Vec<Ply>)>> {
        let game = &self.referee.contest.game;
        let mut decisions = Decisions::default();
        let outcomes = self.show(blocks, &mut decisions)?;
        let own = |(outcome, mut plies): (Outcome, Vec<Ply>)| {
            plies.retain(|ply| outcome.entrants[game.side_of(ply.position.mover())] == 0);
            (outcome, plies)
        };
        Ok(outcomes.into_iter().zip(decisions.by_game()).map(own).collect())
    }
}

/// What a thread has made of a chunk. With its type hidden, the code for threads is compiled only once.
type Product = Box<dyn Any + Send>;
type Play<'a> = &'a (dyn Fn(&mut [Worker], Range<u64>) -> Result<Product> + Sync);

struct Chunk {
    blocks: Range<u64>,
    took: Duration,
    product: Product,
    forfeits: Vec<Forfeit>,
}

/// Runs `play` on chunks of the blocks in parallel, and gives each result to `collect`, in order.
///
/// The contests have equally many sides and advance together: `play` gets a worker for each.
/// Chunks are cut by the clock, so `collect` must not let their bounds show in a result. After an
/// error or a stop, it has seen the blocks up to the first that is missing.
pub(crate) fn play_blocks<T: Send + 'static>(
    contests: &[Contest],
    blocks: Range<u64>,
    work: &Work,
    play: impl Fn(&mut [Worker], Range<u64>) -> Result<T> + Sync,
    mut collect: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let play = |workers: &mut [Worker], blocks| Ok(Box::new(play(workers, blocks)?) as Product);
    let mut collect = |product: Product| collect(*product.downcast().expect("`play` made it"));
    share_out(contests, blocks, work, &play, &mut collect)
}

fn share_out(
    contests: &[Contest],
    blocks: Range<u64>,
    work: &Work,
    play: Play,
    collect: &mut dyn FnMut(Product) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let part = &work.part();
    let (orders, inbox) = channel();
    let (outbox, reports) = channel();
    let inbox = &Mutex::new(inbox);
    // The reports are listened to for as long as they matter.
    let life = || {
        let report = |chunk| drop(outbox.send(Ok(Ok(chunk))));
        match catch_unwind(AssertUnwindSafe(|| serve(contests, part, inbox, play, report))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => drop(outbox.send(Ok(Err(error)))),
            Err(panic) => drop(outbox.send(Err(panic))),
        }
    };
    let thread = || work.as_thread(life);
    let games_per_block: u64 = contests.iter().map(Contest::games_per_block).sum();
    let players = || contests.iter().flat_map(Contest::players);
    // Beside a slow bot, a formula's batch is not worth the wait.
    let all_in_lanes = players().all(|player| player.is_in_lanes);
    let batch = players()
        .filter(|it| it.is_in_lanes == all_in_lanes)
        .map(|it| it.batch_size as u64)
        .fold(1, u64::max);
    let time = if batch > 1 { BATCHED_CHUNK_TIME } else { CHUNK_TIME };
    let batch = batch * contests.len() as u64;
    let [least, most] =
        [batch, MAX_GAMES_IN_CHUNK.max(batch)].map(|games| games.div_ceil(games_per_block));

    std::thread::scope(|scope| {
        // However this ends, the threads are then cancelled and get no more orders.
        let _ending = scopeguard::guard((), |()| part.cancel.cancel());
        let orders = orders;
        let began = Instant::now();
        let cores = Work::cores();
        let mut size = least;
        let mut ordered = blocks.start;
        let mut collected = blocks.start;
        let mut threads = 0;
        let mut outstanding = 0;
        // These chunks have come before an earlier one.
        let mut early: Vec<Chunk> = Vec::new();
        while collected < blocks.end {
            let doublings = began.elapsed().div_duration_f32(DOUBLING_TIME).min(10.0) as u32;
            let wanted = work.threads.min(cores << doublings);
            while ordered < blocks.end && outstanding < CHUNKS_PER_THREAD * wanted {
                let end = blocks.end.min(ordered + size);
                orders.send(ordered..end).map_err(|_| Error::Interrupted)?;
                ordered = end;
                outstanding += 1;
                if threads < wanted {
                    std::thread::Builder::new().spawn_scoped(scope, thread).map_err(|error| {
                        bad_input!("cannot start so many ({error})").in_setting("threads")
                    })?;
                    threads += 1;
                }
            }
            let report = reports.recv_timeout(Work::TICK);
            work.check_cancel()?;
            if let Ok(report) = report {
                let chunk: Chunk = report.unwrap_or_else(|panic| resume_unwind(panic))?;
                let share = if time == CHUNK_TIME {
                    most
                } else {
                    (blocks.end - ordered).div_ceil(wanted as u64)
                };
                size = resized(&chunk, time).min(share).clamp(least, most);
                early.push(chunk);
            }
            while let Some(next) = early.iter().position(|chunk| chunk.blocks.start == collected) {
                let chunk = early.swap_remove(next);
                collected = chunk.blocks.end;
                outstanding -= 1;
                chunk.forfeits.iter().for_each(|forfeit| forfeit.explain(work));
                work.advance((chunk.blocks.end - chunk.blocks.start) * games_per_block);
                if collect(chunk.product)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}

fn serve(
    contests: &[Contest],
    work: &Work,
    inbox: &Mutex<Receiver<Range<u64>>>,
    play: Play,
    report: impl Fn(Chunk),
) -> Result<()> {
    let mut workers = Vec::new();
    while let Some(blocks) = inbox.lock().ok().and_then(|inbox| inbox.recv().ok()) {
        work.check_cancel()?;
        for contest in &contests[workers.len()..] {
            workers.push(Worker::new(contest, work)?);
        }
        let began = Instant::now();
        let product = play(&mut workers, blocks.clone())?;
        let forfeits = workers.iter_mut().flat_map(|it| it.referee.forfeits.drain(..)).collect();
        report(Chunk { blocks, took: began.elapsed(), product, forfeits });
    }
    Ok(())
}

/// The blocks that would take this time. It grows by steps, as a small chunk is a poor sample.
fn resized(chunk: &Chunk, time: Duration) -> u64 {
    let growth = time.div_duration_f64(chunk.took).min(8.0);
    ((chunk.blocks.end - chunk.blocks.start) as f64 * growth).round() as u64
}
