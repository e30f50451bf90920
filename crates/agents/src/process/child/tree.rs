//! A child with all its descendants, which are killed together.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::Watchdog;

/// A child that leads a process group, or on Windows a job. Dropping it kills them all.
pub(super) struct ProcessTree {
    child: Box<dyn ChildWrapper>,
    watchdog: Arc<Watchdog>,
    is_killed: bool,
}

/// Our ends of a child's standard streams.
pub(super) struct Streams {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

impl ProcessTree {
    pub fn spawn(mut command: Command, watchdog: Arc<Watchdog>) -> io::Result<(Self, Streams)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        super::job::wrap(&mut command);

        let mut child = command.spawn()?;
        watchdog.register(child.id());
        let streams = Streams {
            stdin: child.stdin().take().expect("stdin is piped"),
            stdout: child.stdout().take().expect("stdout is piped"),
            stderr: child.stderr().take().expect("stderr is piped"),
        };
        Ok((Self { child, watchdog, is_killed: false }, streams))
    }

    /// The child's id, which is also its group's.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// How the child exited, if it has.
    pub fn try_wait(&mut self) -> Option<ExitStatus> {
        // The wrapper itself would wait for the whole group.
        self.child.inner_mut().try_wait().ok().flatten()
    }

    /// How the child exited, if it does so within `timeout`.
    pub fn wait_for(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.try_wait();
            if status.is_some() || start.elapsed() >= timeout {
                return status;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Calls `ask_to_exit`, gives the child `timeout` to do so, and kills all that is left.
    pub fn shut_down(&mut self, ask_to_exit: impl FnOnce(), timeout: Duration) {
        if self.is_killed {
            return;
        }
        self.is_killed = true;

        // They can be found only while the child lives.
        #[cfg(target_os = "linux")]
        let descendants = linux::descendants(self.child.id());
        ask_to_exit();
        self.wait_for(timeout);

        let _ = self.child.start_kill();
        // The child may have left its own group.
        if self.try_wait().is_none() {
            let _ = self.child.inner_mut().start_kill();
        }
        #[cfg(target_os = "linux")]
        for process in descendants {
            linux::kill(process);
        }

        self.watchdog.unregister(self.child.id());
        let _ = self.child.inner_mut().wait();
    }

    /// Kills the child and its descendants at once.
    pub fn kill(&mut self) {
        self.shut_down(|| (), Duration::ZERO);
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Finds the descendants that wrappers such as `timeout` and `setsid` move out of the group.
#[cfg(target_os = "linux")]
mod linux {
    use std::fs;

    /// Each process comes before its parent.
    pub fn descendants(parent: u32) -> Vec<u32> {
        let Ok(tasks) = fs::read_dir(format!("/proc/{parent}/task")) else { return Vec::new() };
        let mut found = Vec::new();
        for task in tasks.flatten() {
            let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
            for child in children.split_whitespace().filter_map(|id| id.parse().ok()) {
                found.extend(descendants(child));
                found.push(child);
            }
        }
        found
    }

    pub fn kill(process: u32) {
        if let Ok(process @ 2..) = libc::pid_t::try_from(process) {
            // SAFETY: this call passes no memory.
            unsafe { libc::kill(process, libc::SIGKILL) };
        }
    }
}
