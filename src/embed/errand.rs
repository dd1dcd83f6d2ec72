//! Does work on a thread of its own, so that the caller's thread stays free to hear Ctrl-C even
//! while a game is being solved or a program is starting.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use crate::runner::{Explained, Watch};
use crate::{external, solver};

const POLL: Duration = Duration::from_millis(20);

/// Stops what happens while a bot is built, which no [`Watch`] reaches.
static STOP_BUILDING: AtomicBool = AtomicBool::new(false);

type Call = Box<dyn FnOnce(&dyn Watch) + Send>;

/// Passes each call on to the caller's thread.
struct Messenger<'a> {
    calls: Sender<Call>,
    stop: &'a AtomicBool,
    explained: Explained,
}

impl Messenger<'_> {
    fn send(&self, call: impl FnOnce(&dyn Watch) + Send + 'static) {
        // The caller listens for as long as there is a messenger.
        let _ = self.calls.send(Box::new(call));
    }
}

impl Watch for Messenger<'_> {
    fn begin(&self, total: Option<u64>, done: u64) {
        self.send(move |watch| watch.begin(total, done));
    }

    fn advance(&self, games: u64) {
        self.send(move |watch| watch.advance(games));
    }

    fn end(&self) {
        self.send(|watch| watch.end());
    }

    fn status(&self, text: &str) {
        let text = text.to_owned();
        self.send(move |watch| watch.status(&text));
    }

    fn note(&self, text: &str) {
        let text = text.to_owned();
        self.send(move |watch| watch.note(&text));
    }

    fn forfeit(&self, label: &str, reason: &str) {
        self.explained.once(label, reason, self);
    }

    fn wants_to_stop(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

pub(super) fn run<T: Send>(watch: &dyn Watch, work: impl FnOnce(&dyn Watch) -> T + Send) -> T {
    solver::SHARED_WATCH
        .get_or_init(|| solver::Watch { progress: None, stop: Some(&STOP_BUILDING) });
    external::CATCH_INTERRUPTS.get_or_init(|| || &STOP_BUILDING);
    let ((calls, inbox), stop) = (channel(), &AtomicBool::new(false));
    std::thread::scope(|scope| {
        let worker =
            scope.spawn(move || work(&Messenger { calls, stop, explained: Explained::default() }));
        loop {
            match inbox.recv_timeout(POLL) {
                Ok(call) => call(watch),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if watch.wants_to_stop() && !stop.swap(true, Ordering::Relaxed) {
                STOP_BUILDING.store(true, Ordering::Relaxed);
            }
        }
        if stop.load(Ordering::Relaxed) {
            STOP_BUILDING.store(false, Ordering::Relaxed);
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
