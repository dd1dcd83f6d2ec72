//! The threads of a batch. Strategies cannot change threads, so each has its own, and is sent its part.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};

use super::Step;
use super::opponents::Opponents;
use super::part::Part;
use super::slot::Common;
use crate::engine::Referee;
use crate::error::{Error, Result, bad_input, ensure};
use crate::system::{Cancel, Work};

struct Worker {
    orders: Sender<Part>,
    replies: Receiver<(Part, Result<Step>)>,
    thread: JoinHandle<()>,
}

pub(super) struct Threads {
    workers: Vec<Worker>,
    cancel: Cancel,
    /// A fork does not copy the threads.
    process: u32,
}

impl Threads {
    pub fn new(common: &Arc<Common>, threads: usize, work: &Work) -> Result<Self> {
        let mut started =
            Self { workers: Vec::new(), cancel: work.cancel.clone(), process: std::process::id() };
        for _ in 0..threads {
            started.workers.push(Worker::new(common.clone(), work.clone())?);
        }
        Ok(started)
    }

    /// Has each worker play one of the parts.
    pub fn play_on(&self, parts: &mut [Part], wants_to_stop: &dyn Fn() -> bool) -> Result<Step> {
        ensure!(
            self.process == std::process::id(),
            "this environment was made in another process: make a new one after a fork"
        );
        let gone = || Error::Strategy("the opponents have stopped: make a new environment".into());
        for (worker, part) in self.workers.iter().zip(&mut *parts) {
            worker.orders.send(std::mem::take(part)).map_err(|_| gone())?;
        }
        let mut steps = Vec::new();
        for (worker, part) in self.workers.iter().zip(parts) {
            let step;
            (*part, step) = loop {
                match worker.replies.recv_timeout(Work::TICK) {
                    Ok(reply) => break reply,
                    Err(RecvTimeoutError::Disconnected) => return Err(gone()),
                    Err(RecvTimeoutError::Timeout) if wants_to_stop() => self.cancel.cancel(),
                    Err(RecvTimeoutError::Timeout) => {}
                }
            };
            steps.push(step);
        }
        let steps = steps.into_iter().collect::<Result<Vec<_>>>();
        let steps = self.cancel.take_cause().map_or(steps, Err)?;
        Ok(steps.into_iter().reduce(Step::followed_by).unwrap_or_default())
    }
}

impl Worker {
    fn new(common: Arc<Common>, work: Work) -> Result<Self> {
        let (orders, inbox) = channel::<Part>();
        let (outbox, replies) = channel();
        let (report, built) = channel();
        let host = work.clone();
        let serve = move || {
            let mut opponents = match Referee::new(&common.contest, &work) {
                Ok(referee) => Opponents::new(referee),
                Err(error) => return drop(report.send(error)),
            };
            drop(report);
            for mut part in inbox {
                let step = part.play_on(&common, Some(&mut opponents)).map_err(|error| {
                    // The others stop too, and only say that they were interrupted.
                    work.cancel.cancel_for(error);
                    Error::Interrupted
                });
                // The batch outlives this thread, so a reply always has a receiver.
                let _ = outbox.send((part, step));
            }
        };
        let thread = thread::Builder::new()
            .spawn(move || host.as_thread(serve))
            .map_err(|error| bad_input!("cannot start a thread for the games: {error}"))?;
        // Building a strategy may need a lock of the host's, which it may hold when it drops the batch.
        built.recv().map_or(Ok(Self { orders, replies, thread }), Err)
    }
}

/// Waits for the opponents to be put away, since they may be programs.
impl Drop for Threads {
    fn drop(&mut self) {
        let workers = std::mem::take(&mut self.workers);
        if self.process != std::process::id() {
            return std::mem::forget(workers);
        }
        for Worker { orders, thread, .. } in workers {
            drop(orders);
            let _ = thread.join(); // Its panic has been reported already.
        }
    }
}
