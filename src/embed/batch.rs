//! The batched environment. Strategies cannot change threads, so its games have one of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::slots::{Slots, Step};
use crate::cpu::Kernel;
use crate::error::{Error, Result, bad_input, ensure};
use crate::game::Game;
use crate::play::{Bench, Contest};
use crate::runner::{Simulation, Watch};
use crate::strategy::Bot;

const MOST_SLOTS: usize = 1_000_000;
const LOOK_FOR_STOP_EVERY: Duration = Duration::from_millis(20);
/// Holds the agent's place in the line-up. It is never asked.
const STAND_IN: &str = "random:label=agent";

/// Whom the agent plays against, and where.
pub struct Opposition<'a> {
    /// The rules and the table.
    pub game: &'a Game,
    /// As for `--strategies`. The last fills any sides that are left.
    pub strategies: &'a str,
    /// Any bots that are not built in.
    pub bots: Vec<Bot>,
}

impl Opposition<'_> {
    fn contest(self) -> Result<Contest> {
        let game = self.game;
        let mut simulation = Simulation::new(&format!("{STAND_IN},{}", self.strategies))
            .rules(game.rules().clone())
            .arms(game.arms())
            .team_size(game.team_size());
        simulation.players = Some(game.arms().len());
        simulation.bots.extend(self.bots);
        simulation.contest(Kernel::fastest())
    }
}

enum Order {
    Reset(Option<u64>),
    Step(Vec<i64>),
}

/// Games that an agent plays side by side. When one ends, the next takes its place.
pub struct Batch {
    /// `None` only while it is dropped.
    server: Option<(Sender<Order>, JoinHandle<()>)>,
    steps: Receiver<Result<Step>>,
    cancelled: Arc<AtomicBool>,
    /// A fork does not copy the thread.
    process: u32,
}

impl Batch {
    /// Room for `size` games. `watch` is told what the opponents have to say about themselves.
    pub fn new(size: usize, opposition: Opposition, watch: &dyn Watch) -> Result<Self> {
        ensure!(
            (1..=MOST_SLOTS).contains(&size),
            "a batch holds 1 to {MOST_SLOTS} games, not {size}"
        );
        let contest = opposition.contest()?;
        contest.notes().iter().for_each(|note| watch.note(note));

        let ((orders, inbox), (outbox, steps)) = (channel(), channel());
        let cancelled = Arc::new(AtomicBool::new(false));
        let (flag, (report, built)) = (cancelled.clone(), channel());
        let work = move || match Bench::new(&contest, &flag) {
            Ok(bench) => {
                drop(report);
                serve(Slots::new(bench, size), &inbox, &outbox);
            }
            Err(error) => drop(report.send(error)),
        };
        let thread = thread::Builder::new()
            .spawn(work)
            .map_err(|error| bad_input!("cannot start a thread for the games: {error}"))?;
        // Building a strategy may need a lock of the host's, which it may hold when it drops this.
        if let Ok(error) = built.recv() {
            return Err(error);
        }
        Ok(Self { server: Some((orders, thread)), steps, cancelled, process: std::process::id() })
    }

    /// Begins the first games of a seed, or without one games that have not been played.
    pub fn reset(&mut self, seed: Option<u64>, watch: &dyn Watch) -> Result<Step> {
        self.carry_out(Order::Reset(seed), watch)
    }

    /// Plays one action in each game, and all that follows until the agent's next choice.
    pub fn step(&mut self, actions: Vec<i64>, watch: &dyn Watch) -> Result<Step> {
        self.carry_out(Order::Step(actions), watch)
    }

    fn carry_out(&mut self, order: Order, watch: &dyn Watch) -> Result<Step> {
        ensure!(
            self.process == std::process::id(),
            "this environment was made in another process: make a new one after a fork"
        );
        let gone = || Error::Strategy("the opponents have stopped: make a new environment".into());
        self.cancelled.store(false, Ordering::Relaxed);
        if let Some((orders, _)) = &self.server {
            orders.send(order).map_err(|_| gone())?;
        }
        loop {
            match self.steps.recv_timeout(LOOK_FOR_STOP_EVERY) {
                Ok(step) => return step,
                Err(RecvTimeoutError::Disconnected) => return Err(gone()),
                Err(RecvTimeoutError::Timeout) => {
                    self.cancelled.store(watch.wants_to_stop(), Ordering::Relaxed);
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
