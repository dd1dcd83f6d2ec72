//! The threads of a batch. Strategies cannot change threads, so each has its own, and is sent its share.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};

use super::Step;
use super::opponents::Opponents;
use super::share::Share;
use super::slot::Table;
use crate::engine::Referee;
use crate::error::{Error, Result, bad_input, ensure};
use crate::system::{Cancel, Work};

struct Member {
    orders: Sender<Share>,
    replies: Receiver<(Share, Result<Step>)>,
    thread: JoinHandle<()>,
}

pub(super) struct Crew {
    members: Vec<Member>,
    cancel: Cancel,
    /// A fork does not copy the threads.
    process: u32,
}

impl Crew {
    pub fn new(table: &Arc<Table>, threads: usize, work: &Work) -> Result<Self> {
        let mut crew =
            Self { members: Vec::new(), cancel: work.cancel.clone(), process: std::process::id() };
        for _ in 0..threads {
            crew.members.push(Member::new(table.clone(), work.clone())?);
        }
        Ok(crew)
    }

    /// Has each member play one of the shares.
    pub fn play_on(&self, shares: &mut [Share], wants_to_stop: &dyn Fn() -> bool) -> Result<Step> {
        ensure!(
            self.process == std::process::id(),
            "this environment was made in another process: make a new one after a fork"
        );
        let gone = || Error::Strategy("the opponents have stopped: make a new environment".into());
        for (member, share) in self.members.iter().zip(&mut *shares) {
            member.orders.send(std::mem::take(share)).map_err(|_| gone())?;
        }
        let mut steps = Vec::new();
        for (member, share) in self.members.iter().zip(shares) {
            let step;
            (*share, step) = loop {
                match member.replies.recv_timeout(Work::TICK) {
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

impl Member {
    fn new(table: Arc<Table>, work: Work) -> Result<Self> {
        let (orders, inbox) = channel::<Share>();
        let (outbox, replies) = channel();
        let (report, built) = channel();
        let serve = move || {
            let mut opponents = match Referee::new(&table.contest, &work) {
                Ok(referee) => Opponents::new(referee),
                Err(error) => return drop(report.send(error)),
            };
            drop(report);
            for mut share in inbox {
                let step = share.play_on(&table, Some(&mut opponents)).map_err(|error| {
                    // The others stop too, and only say that they were interrupted.
                    work.cancel.cancel_for(error);
                    Error::Interrupted
                });
                // The crew outlives this thread, so a reply always has a receiver.
                let _ = outbox.send((share, step));
            }
        };
        let thread = thread::Builder::new()
            .spawn(serve)
            .map_err(|error| bad_input!("cannot start a thread for the games: {error}"))?;
        // Building a strategy may need a lock of the host's, which it may hold when it drops the crew.
        built.recv().map_or(Ok(Self { orders, replies, thread }), Err)
    }
}

/// Waits for the opponents to be put away, since they may be programs.
impl Drop for Crew {
    fn drop(&mut self) {
        let members = std::mem::take(&mut self.members);
        if self.process != std::process::id() {
            return std::mem::forget(members);
        }
        for Member { orders, thread, .. } in members {
            drop(orders);
            let _ = thread.join(); // Its panic has been reported already.
        }
    }
}
