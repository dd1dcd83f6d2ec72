//! A running program that answers a line with a line, within limits of time and size.
//!
//! Threads do all that could block, so the caller can always give up.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::group::ProcessGroup;
use crate::error::quote;
use crate::strategy::FaultKind;
use crate::system::{Cancel, Work};

const LONGEST_LINE: usize = 1024;
/// A program may write this much to standard error from one request to the next.
const MAX_LOG_MEGABYTES: usize = 1;
const TAIL_BYTES: usize = 2048;
const TAIL_LINES: usize = 3;

const OVERRUN: Duration = Duration::from_millis(100);
/// How long a program may take to end by itself.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Reply {
    pub line: Vec<u8>,
    /// Whether more had been written already.
    pub is_followed: bool,
}

/// Why there is no usable reply.
pub(super) enum NoReply {
    Cancelled,
    Closed,
    Silent(Duration),
    /// What it did, also in words.
    Misbehaved(FaultKind, String),
}

impl NoReply {
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Cancelled | Self::Closed => FaultKind::Crash,
            Self::Silent(_) => FaultKind::Timeout,
            Self::Misbehaved(kind, _) => *kind,
        }
    }
}

type Event = Result<Reply, NoReply>;

/// The program's standard error.
#[derive(Default)]
struct Log {
    tail: Vec<u8>,
    bytes_since_request: usize,
}

fn locked(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Process {
    group: ProcessGroup,
    requests: Sender<String>,
    events: Receiver<Event>,
    log: Arc<Mutex<Log>>,
    /// Never sent to: it disconnects when the log ends, which is how an exit shows.
    log_ended: Receiver<()>,
}

impl Process {
    pub fn spawn(program: &str, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(&mut command)?;
        let child = &mut group.leader;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

        let (requests, inbox) = channel();
        let (outbox, events) = channel();
        let log = Arc::default();
        let (logging, log_ended) = channel();
        let alarm = outbox.clone();
        let shared_log = Arc::clone(&log);
        thread::Builder::new().spawn(move || converse(stdin, stdout, &inbox, &outbox))?;
        thread::Builder::new().spawn(move || {
            keep_log(stderr, &shared_log, &alarm);
            drop(logging);
        })?;
        Ok(Self { group, requests, events, log, log_ended })
    }

    /// After a failure the process is of no more use.
    pub fn ask(&self, line: String, timeout: Duration, is_cancelled: impl Fn() -> bool) -> Event {
        locked(&self.log).bytes_since_request = 0;
        self.requests.send(line + "\n").map_err(|_| NoReply::Closed)?;
        let mut waited = Duration::ZERO;
        loop {
            let tick = Work::TICK.min(timeout.saturating_sub(waited));
            let began = Instant::now();
            let event = self.events.recv_timeout(tick);
            // A tick that ran far over is one in which this process was stopped, or the machine asleep.
            waited +=
                Some(began.elapsed()).filter(|&took| took < tick + OVERRUN).unwrap_or_default();
            match event {
                Ok(event) => return event,
                Err(RecvTimeoutError::Disconnected) => return Err(NoReply::Closed),
                Err(_) if is_cancelled() => return Err(NoReply::Cancelled),
                Err(_) if waited >= timeout => return Err(NoReply::Silent(timeout)),
                Err(_) => {}
            }
        }
    }

    /// Closes the program's input, and gives it a moment to end before it is killed.
    pub fn dismiss(self, job: &Cancel) {
        drop(self.requests);
        let began = Instant::now();
        let is_running =
            || self.log_ended.recv_timeout(Work::TICK) == Err(RecvTimeoutError::Timeout);
        while is_running() && began.elapsed() < GRACE && !job.is_cancelled() {}
    }

    /// Kills the program, and says what went wrong with it.
    pub fn explain(mut self, failure: NoReply) -> String {
        let await_exit = || self.log_ended.recv_timeout(GRACE);
        if matches!(failure, NoReply::Closed) {
            let _ = await_exit();
        }
        let what = match (failure, self.group.kill()) {
            (NoReply::Cancelled, _) => return "it was stopped".to_owned(),
            (NoReply::Misbehaved(_, what), _) => what,
            (_, Some(status)) => format!("it ended without an answer ({status})"),
            (NoReply::Closed, None) => "it closed its output, or was killed".to_owned(),
            (NoReply::Silent(timeout), None) => format!(
                "it gave no answer in {} s (does it end each line, and flush?)",
                timeout.as_secs_f64()
            ),
        };
        let _ = await_exit();
        what + &last_words(&locked(&self.log).tail)
    }
}

fn converse(
    mut stdin: impl Write,
    stdout: impl Read,
    requests: &Receiver<String>,
    events: &Sender<Event>,
) {
    let mut stdout = BufReader::new(stdout);
    for request in requests {
        // A program that has stopped reading shows it by what it writes, or does not.
        let _ = stdin.write_all(request.as_bytes());
        let _ = events.send(read_reply(&mut stdout));
    }
}

pub(super) fn read_reply(stdout: &mut BufReader<impl Read>) -> Event {
    let mut line = Vec::new();
    let read = stdout.take(LONGEST_LINE as u64).read_until(b'\n', &mut line);
    match read {
        Ok(_) if line.ends_with(b"\n") => {
            Ok(Reply { line, is_followed: !stdout.buffer().is_empty() })
        }
        Ok(LONGEST_LINE) => Err(NoReply::Misbehaved(
            FaultKind::Flood,
            format!("it flooded its output with a line of more than {LONGEST_LINE} bytes"),
        )),
        _ => Err(NoReply::Closed),
    }
}

fn keep_log(mut stderr: impl Read, log: &Mutex<Log>, alarm: &Sender<Event>) {
    let mut buffer = [0; 8192];
    loop {
        let count = match stderr.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(count) => count,
        };
        let mut log = locked(log);
        log.tail.extend(&buffer[..count]);
        let surplus = log.tail.len().saturating_sub(TAIL_BYTES);
        log.tail.drain(..surplus);
        log.bytes_since_request += count;
        if log.bytes_since_request > MAX_LOG_MEGABYTES << 20 {
            let what = format!(
                "it flooded its standard error with more than {MAX_LOG_MEGABYTES} MB for one answer"
            );
            let _ = alarm.send(Err(NoReply::Misbehaved(FaultKind::Flood, what)));
            return;
        }
    }
}

fn last_words(tail: &[u8]) -> String {
    let text = String::from_utf8_lossy(tail);
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let last: Vec<_> =
        lines[lines.len().saturating_sub(TAIL_LINES)..].iter().map(|line| quote(line)).collect();
    if last.is_empty() {
        String::new()
    } else {
        format!("; its standard error ends {}", last.join(" "))
    }
}
