//! A program as a strategy: started, greeted, asked, and started again after a fault.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{NoReply, Process};
use super::protocol;
use crate::error::{Error, Result, bad_input, quote};
use crate::game::Game;
use crate::store::paths;
use crate::strategy::{Choice, Decision, Fault, FaultKind, Setup, Strategy};
use crate::system::Cancel;

/// How long a [`Program`] may take.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// It has this long to start, and to answer the greeting.
    pub startup: Duration,
    /// It has this long for each move.
    pub answer: Duration,
}

/// Another program that plays. Dropping it ends the program, and all that the program started.
pub struct Program {
    name: String,
    arguments: Vec<String>,
    timeouts: Timeouts,
    /// `None` after a fault, until the next decision.
    process: Option<Process>,
    job: Cancel,
}

impl Program {
    /// Starts the program and greets it. `command` is split into words as a POSIX shell would
    /// split it, but no shell runs.
    pub fn start(command: &str, setup: &Setup, timeouts: Timeouts) -> Result<Self> {
        let words = shlex::split(command)
            .ok_or_else(|| bad_input!("{} leaves a quote or a `\\` open", quote(command)))?;
        let (name, arguments) = words.split_first().ok_or_else(|| {
            bad_input!("it has no command: name one, as in `exec:cmd='python3 bot.py'`")
        })?;
        files_named_by(command).iter().for_each(|path| setup.work.reads(path));
        let name = name.clone();
        let arguments = arguments.to_vec();
        let job = setup.work.job_cancel.clone();
        let mut program = Self { name, arguments, timeouts, process: None, job };
        let is_cancelled = || setup.work.cancel.is_cancelled();
        match program.greeted(setup.game(), is_cancelled) {
            Ok(process) => program.process = Some(process),
            Err(_) if is_cancelled() => return Err(Error::Interrupted),
            Err(reason) => return Err(bad_input!("{} {reason}", quote(command))),
        }
        Ok(program)
    }

    /// Says why the program cannot be started.
    fn unstarted(&self, error: &std::io::Error) -> String {
        let mut reason = format!("cannot be started: {error}.");
        if !self.arguments.is_empty() {
            let arguments: Vec<String> = self.arguments.iter().map(|it| quote(it)).collect();
            reason += &format!(
                " It was split into the program {} and the arguments {}: put quotes round a path with spaces.",
                quote(&self.name),
                arguments.join(" ")
            );
        }
        reason
            + " Name a program on the PATH, or give the path of an executable file, such as `./bot`"
    }

    fn greeted(&self, game: &Game, is_cancelled: impl Fn() -> bool) -> Result<Process, String> {
        let process =
            Process::spawn(&self.name, &self.arguments).map_err(|error| self.unstarted(&error))?;
        let reply = process.ask(protocol::greeting(game), self.timeouts.startup, is_cancelled);
        let Err(failure) = reply.and_then(|reply| protocol::check_ready(&reply)) else {
            return Ok(process);
        };
        let remedy = match failure {
            NoReply::Silent(_) => "If it needs longer, raise the key `startup`",
            _ => "It must answer the first line with `ready`: see docs/protocol.md",
        };
        Err(format!("did not greet: {}. {remedy}", process.explain(failure)))
    }
}

/// Any word of a command, or the value in it, may name the script or a file that it reads.
pub(crate) fn files_named_by(command: &str) -> Vec<PathBuf> {
    let words = shlex::split(command).unwrap_or_default();
    words.iter().flat_map(|word| paths::named_in(word, Path::new(""))).collect()
}

impl Strategy for Program {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let game = decision.game();
        let is_cancelled = || decision.is_cancelled();
        let process = match self.process.take() {
            Some(process) => process,
            None => self.greeted(game, is_cancelled).map_err(|reason| {
                Fault::Program(FaultKind::Crash, format!("after a fault it {reason}"))
            })?,
        };
        let reply = process.ask(protocol::request(decision), self.timeouts.answer, is_cancelled);
        match reply.and_then(|reply| protocol::read_move(&reply, game, decision.moves())) {
            Ok(chosen) => {
                self.process = Some(process);
                Ok(chosen)
            }
            Err(failure) => {
                let kind = failure.kind();
                let reason = process.explain(failure);
                Err(Fault::Program(kind, format!("in {}, {reason}", decision.text())))
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.dismiss(&self.job);
        }
    }
}
