//! A child in a process group of its own, so that all that it starts ends with it.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The leaders of the groups that live. `None` once this process is about to exit.
static LEADERS: Mutex<Option<Vec<u32>>> = Mutex::new(Some(Vec::new()));

fn leaders() -> MutexGuard<'static, Option<Vec<u32>>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For an exit that runs no destructors. No program can be started afterwards.
pub(crate) fn kill_all() {
    leaders().take().into_iter().flatten().for_each(system::kill_group);
}

/// It is killed when dropped.
pub(super) struct ProcessGroup {
    pub leader: Child,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // Held throughout, so that `kill_all` cannot miss a child that is just starting.
        let mut leaders = leaders();
        let leaders = leaders.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let leader = system::in_own_group(command).spawn()?;
        leaders.push(leader.id());
        Ok(Self { leader })
    }

    /// Kills every member. Returns the leader's status, if it had ended by itself.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        let id = self.leader.id();
        // This happens only once, and before the wait: after that the number may be another process's.
        if let Some(leaders) = leaders().as_mut()
            && leaders.contains(&id)
        {
            leaders.retain(|&leader| leader != id);
            system::kill_group(id);
        }
        // It may have left its group.
        let _ = self.leader.kill();
        self.leader.wait().ok().filter(|&status| system::ended_by_itself(status))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};

    use rustix::process::{Pid, Signal, kill_process_group};

    pub fn in_own_group(command: &mut Command) -> &mut Command {
        command.process_group(0)
    }

    pub fn kill_group(leader: u32) {
        if let Some(leader) = leader.try_into().ok().and_then(Pid::from_raw) {
            // Fails only if no member is left.
            let _ = kill_process_group(leader, Signal::KILL);
        }
    }

    pub fn ended_by_itself(status: ExitStatus) -> bool {
        status.signal() != Some(Signal::KILL.as_raw())
    }
}

/// Without process groups, only the child itself is killed.
#[cfg(not(unix))]
mod system {
    use std::process::{Command, ExitStatus};

    pub fn in_own_group(command: &mut Command) -> &mut Command {
        command
    }

    pub fn kill_group(_leader: u32) {}

    pub fn ended_by_itself(status: ExitStatus) -> bool {
        const KILLED: i32 = 1;
        status.code() != Some(KILLED)
    }
}
