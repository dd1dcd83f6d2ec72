//! Hands out runs of blocks to threads, and takes their results back in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::{Machine, Watch};
use crate::error::{Error, Result};
use crate::play::{Bench, Contest, Forfeit, Outcome};
use crate::simd::Games;

/// Chunks are sized to take about this long: little is lost on a stop, and threads end together.
const CHUNK_TIME: Duration = Duration::from_millis(20);
const MOST_GAMES_IN_CHUNK: u64 = 16_384;
/// Bounds the results that wait for an earlier one, and so the memory.
const CHUNKS_PER_THREAD: usize = 4;

/// What one thread plays one contest with.
pub(crate) struct Worker<'a> {
    pub bench: Bench<'a>,
    games: Games,
}

impl Worker<'_> {
    /// The outcomes of these blocks' games, in order.
    pub fn play(&mut self, blocks: &Range<u64>) -> Result<Vec<Outcome>> {
        let games = self.bench.contest.games_of(blocks);
        self.games.play(&mut self.bench, games)
    }
}

struct Chunk<T> {
    blocks: Range<u64>,
    took: Duration,
    digest: T,
    forfeits: Vec<Forfeit>,
}

type Report<T> = std::thread::Result<Result<Chunk<T>>>;

/// Runs `digest` on chunks of the blocks in parallel, and gives each result to `collect`, in order.
///
/// The contests have equally many sides and advance together: `digest` gets a worker for each.
/// Chunks are cut by the clock, so `collect` must not let their bounds show in a result. After an
/// error or a stop, it has seen the blocks up to the first that is missing.
pub(crate) fn spread<T: Send>(
    contests: &[Contest],
    blocks: Range<u64>,
    machine: &Machine,
    watch: &dyn Watch,
    digest: impl Fn(&mut [Worker], Range<u64>) -> Result<T> + Sync,
    collect: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let cancelled = AtomicBool::new(false);
    let ((orders, inbox), (outbox, reports)) = (channel(), channel());
    let inbox = Mutex::new(inbox);
    machine.thread_pool()?.in_place_scope(|scope| {
        for outbox in std::iter::repeat_n(outbox, machine.threads) {
            let (inbox, digest, cancelled) = (&inbox, &digest, &cancelled);
            scope.spawn(move |_| {
                let work = || work(contests, machine, cancelled, inbox, &outbox, digest);
                // Nobody listens once the run has ended for another reason.
                let _ = match catch_unwind(AssertUnwindSafe(work)) {
                    Ok(Ok(())) => Ok(()),
                    Ok(Err(error)) => outbox.send(Ok(Err(error))),
                    Err(panic) => outbox.send(Err(panic)),
                };
            });
        }
        let ended = direct(contests, blocks, machine, watch, (orders, reports), collect);
        cancelled.store(true, Ordering::Relaxed);
        ended
    })
}

fn work<T>(
    contests: &[Contest],
    machine: &Machine,
    cancelled: &AtomicBool,
    inbox: &Mutex<Receiver<Range<u64>>>,
    outbox: &Sender<Report<T>>,
    digest: &impl Fn(&mut [Worker], Range<u64>) -> Result<T>,
) -> Result<()> {
    let next_order = || inbox.lock().ok()?.recv().ok();
    let Some(first) = next_order() else { return Ok(()) };
    let mut workers = Vec::new();
    for contest in contests {
        let bench = Bench::new(contest, cancelled)?;
        workers.push(Worker { games: Games::new(machine.kernel, &bench), bench });
    }
    for blocks in std::iter::once(first).chain(std::iter::from_fn(next_order)) {
        let began = Instant::now();
        let digest = digest(&mut workers, blocks.clone())?;
        let forfeits = workers.iter_mut().flat_map(|it| it.bench.forfeits.drain(..)).collect();
        let chunk = Chunk { blocks, took: began.elapsed(), digest, forfeits };
        if outbox.send(Ok(Ok(chunk))).is_err() {
            break;
        }
    }
    Ok(())
}

fn direct<T>(
    contests: &[Contest],
    blocks: Range<u64>,
    machine: &Machine,
    watch: &dyn Watch,
    (orders, reports): (Sender<Range<u64>>, Receiver<Report<T>>),
    mut collect: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let games_per_block: u64 = contests.iter().map(Contest::games_per_block).sum();
    let batch = contests.iter().flat_map(Contest::players).map(|player| player.batch_size as u64);
    let batch = batch.fold(1, u64::max) * contests.len() as u64;
    let [least, most] =
        [batch, MOST_GAMES_IN_CHUNK.max(batch)].map(|games| games.div_ceil(games_per_block));
    let (mut size, mut ordered, mut collected, mut outstanding) =
        (least, blocks.start, blocks.start, 0);
    let mut early = BTreeMap::new();
    while collected < blocks.end {
        while ordered < blocks.end && outstanding < CHUNKS_PER_THREAD * machine.threads {
            let end = blocks.end.min(ordered + size);
            orders.send(ordered..end).map_err(|_| Error::Interrupted)?;
            (ordered, outstanding) = (end, outstanding + 1);
        }
        match reports.recv_timeout(CHUNK_TIME) {
            _ if watch.wants_to_stop() => return Err(Error::Interrupted),
            Ok(report) => {
                let chunk: Chunk<T> = report.unwrap_or_else(|panic| resume_unwind(panic))?;
                size = resized(&chunk).clamp(least, most);
                early.insert(chunk.blocks.start, chunk);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(Error::Interrupted),
        }
        while let Some(chunk) = early.remove(&collected) {
            (collected, outstanding) = (chunk.blocks.end, outstanding - 1);
            chunk.forfeits.iter().for_each(|it| watch.forfeit(&it.label, &it.reason));
            watch.advance((chunk.blocks.end - chunk.blocks.start) * games_per_block);
            if collect(chunk.digest)?.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The blocks that would take [`CHUNK_TIME`]. It grows by steps, as a small chunk is a poor sample.
fn resized<T>(chunk: &Chunk<T>) -> u64 {
    let growth = CHUNK_TIME.div_duration_f64(chunk.took).min(8.0);
    ((chunk.blocks.end - chunk.blocks.start) as f64 * growth).round() as u64
}
