//! A child with everything that it starts: launched together, and ended together.

use std::io::{self, Read, Write};
use std::process::{ChildStderr, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::guard::Guard;
use super::pipes::Pipes;

/// How much of the end of stderr is kept for messages.
const TAIL_BYTES: usize = 1 << 15;

pub(super) struct Group {
    child: Box<dyn ChildWrapper>,
    /// Gives the end of stderr once that is closed.
    tail: Receiver<Vec<u8>>,
    guard: Arc<Guard>,
    is_ended: bool,
}

impl Group {
    /// Starts `command`. With `echo`, its stderr is also copied to ours.
    pub fn spawn(command: Command, echo: bool, guard: Arc<Guard>) -> io::Result<(Self, Pipes)> {
        let (send_tail, tail) = mpsc::channel();
        let mut group = Self { child: wrap(command).spawn()?, tail, guard, is_ended: false };
        group.guard.watch(group.child.id());

        let stderr = group.child.stderr().take().expect("stderr is piped");
        let drainer = thread::Builder::new().name("agent stderr".to_owned());
        drainer.spawn(move || send_tail.send(drain(stderr, echo)))?;

        let stdin = group.child.stdin().take().expect("stdin is piped");
        let stdout = group.child.stdout().take().expect("stdout is piped");
        Ok((group, Pipes::new(stdin, stdout)?))
    }

    /// How the first process exited, if it does so within `patience`.
    pub fn exit_status(&mut self, patience: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            // The wrapper is passed over, as it would wait for the whole group.
            let status = self.child.inner_mut().try_wait().ok().flatten();
            if status.is_some() || began.elapsed() >= patience {
                return status;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Calls `dismiss`, gives the first process `patience` to exit, and kills all that is left.
    pub fn end(&mut self, dismiss: impl FnOnce(), patience: Duration) {
        if std::mem::replace(&mut self.is_ended, true) {
            return;
        }

        #[cfg(target_os = "linux")]
        let descendants = linux::descendants(self.child.id());
        dismiss();
        self.exit_status(patience);

        let _ = self.child.start_kill();
        // The first process may have left its own group.
        if self.exit_status(Duration::ZERO).is_none() {
            let _ = self.child.inner_mut().start_kill();
        }

        #[cfg(target_os = "linux")]
        descendants.into_iter().for_each(linux::kill);
        self.guard.forget(self.child.id());
        let _ = self.child.inner_mut().wait();
    }

    /// Kills the group, and returns the end of what it wrote to stderr.
    pub fn last_words(&mut self) -> String {
        self.end(|| (), Duration::ZERO);
        let tail = self.tail.recv_timeout(Duration::from_millis(500)).unwrap_or_default();
        String::from_utf8_lossy(&tail).into_owned()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end(|| (), Duration::ZERO);
    }
}

fn wrap(mut command: Command) -> CommandWrap {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command
}

/// Reads to the end, so that the child never blocks on stderr, and returns the last of it.
fn drain(mut stderr: ChildStderr, echo: bool) -> Vec<u8> {
    let mut tail = Vec::new();
    let mut chunk = vec![0; 1 << 16];
    loop {
        let count = match stderr.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return tail,
            Ok(count) => count,
        };
        if echo {
            let _ = io::stderr().write_all(&chunk[..count]);
        }
        tail.extend_from_slice(&chunk[count.saturating_sub(TAIL_BYTES)..count]);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
    }
}

/// Covers what a process group does not.
#[cfg(target_os = "linux")]
mod linux {
    use std::fs;

    /// Wrappers such as `timeout` and `setsid` move their children out of the group.
    pub fn descendants(parent: u32) -> Vec<u32> {
        let tasks = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
        let lists = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
        let list: String = lists.collect();
        let children = list.split_whitespace().filter_map(|id| id.parse().ok());
        children.flat_map(|child| descendants(child).into_iter().chain([child])).collect()
    }

    pub fn kill(process: u32) {
        if let Ok(process @ 2..) = libc::pid_t::try_from(process) {
            // SAFETY: this call passes no memory.
            unsafe { libc::kill(process, libc::SIGKILL) };
        }
    }
}
