//! The batched environment. Strategies cannot change threads, so its games have one of their own.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};

use super::slots::{Slots, Step};
use crate::engine::Referee;
use crate::error::{Error, Result, bad_input, ensure};
use crate::game::Game;
use crate::lab::{Conditions, Match, Options};
use crate::system::{Cancel, Work};

const MAX_SLOTS: usize = 1_000_000;

/// Holds the agent's place in the line-up. It is never asked.
const STAND_IN: &str = "random:label=agent";

enum Order {
    Reset(Option<u64>),
    Step(Vec<i64>),
}

/// Games that an agent plays side by side. When one ends, the next takes its place.
pub struct Batch {
    /// `None` only while it is dropped.
    server: Option<(Sender<Order>, JoinHandle<()>)>,
    steps: Receiver<Result<Step>>,
    cancel: Cancel,
    /// A fork does not copy the thread.
    process: u32,
}

impl Batch {
    /// Room for `size` games. The last of the `opponents` fills any sides that are left.
    pub fn new(size: usize, game: &Game, opponents: &str, options: &Options) -> Result<Self> {
        ensure!(
            (1..=MAX_SLOTS).contains(&size),
            "a batch holds 1 to {MAX_SLOTS} games, not {size}"
        );
        let (rules, arms) = (game.rules().clone(), Some(game.arms().to_vec()));
        let (players, team_size) = (Some(game.arms().len()), Some(game.team_size()));
        let conditions = Conditions { rules, arms, players, team_size, ..Conditions::default() };
        let table =
            Match::parse(&format!("{STAND_IN},{opponents}"), &conditions, &options.all_bots())?;
        let (work, cancel) = (options.work()?, options.cancel.clone());
        let contest = table.contest(&work)?;

        let ((orders, inbox), (outbox, steps)) = (channel(), channel());
        let (report, built) = channel();
        let run = move || match Referee::new(&contest, &work) {
            Ok(referee) => {
                drop(report);
                serve(Slots::new(referee, size), &inbox, &outbox);
            }
            Err(error) => drop(report.send(error)),
        };
        let thread = thread::Builder::new()
            .spawn(run)
            .map_err(|error| bad_input!("cannot start a thread for the games: {error}"))?;
        // Building a strategy may need a lock of the host's, which it may hold when it drops this.
        if let Ok(error) = built.recv() {
            return Err(error);
        }
        Ok(Self { server: Some((orders, thread)), steps, cancel, process: std::process::id() })
    }

    /// Begins the first games of a seed, or without one games that have not been played.
    pub fn reset(&mut self, seed: Option<u64>, wants_to_stop: &dyn Fn() -> bool) -> Result<Step> {
        self.carry_out(Order::Reset(seed), wants_to_stop)
    }

    /// Plays one action in each game, and all that follows until the agent's next choice.
    pub fn step(&mut self, actions: Vec<i64>, wants_to_stop: &dyn Fn() -> bool) -> Result<Step> {
        self.carry_out(Order::Step(actions), wants_to_stop)
    }

    fn carry_out(&mut self, order: Order, wants_to_stop: &dyn Fn() -> bool) -> Result<Step> {
        ensure!(
            self.process == std::process::id(),
            "this environment was made in another process: make a new one after a fork"
        );
        let gone = || Error::Strategy("the opponents have stopped: make a new environment".into());
        self.cancel.flag().store(false, Ordering::Relaxed);
        if let Some((orders, _)) = &self.server {
            orders.send(order).map_err(|_| gone())?;
        }
        loop {
            match self.steps.recv_timeout(Work::TICK) {
                Ok(step) => return step,
                Err(RecvTimeoutError::Disconnected) => return Err(gone()),
                Err(RecvTimeoutError::Timeout) => {
                    self.cancel.flag().store(wants_to_stop(), Ordering::Relaxed);
                }
            }
        }
    }
}

/// Waits for the opponents to be put away, since they may be programs.
impl Drop for Batch {
    fn drop(&mut self) {
        match self.server.take() {
            Some((orders, thread)) if self.process == std::process::id() => {
                drop(orders);
                let _ = thread.join(); // Its panic has been reported already.
            }
            forked => std::mem::forget(forked),
        }
    }
}

fn serve(mut slots: Slots, inbox: &Receiver<Order>, outbox: &Sender<Result<Step>>) {
    for order in inbox {
        // The batch outlives this thread, so a reply always has a receiver.
        let _ = outbox.send(match order {
            Order::Reset(seed) => slots.reset(seed),
            Order::Step(actions) => slots.step(&actions),
        });
    }
}
