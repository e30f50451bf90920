//! One running copy of a program, which reads and writes lines, and may misbehave in any way.

mod error;
#[cfg(windows)]
mod job;
mod lines;
mod pipes;
mod stderr;
mod tree;
mod watchdog;

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_core::model::{Fault, FaultKind};
use error::ProcessError;
use lines::{LineBuffer, MAX_LINE_BYTES};
use pipes::{Pipes, Transfer};
pub use stderr::on_one_line;
use stderr::{StderrReader, StderrTail};
use tree::ProcessTree;
pub(super) use watchdog::Watchdog;

use super::deadline::{Deadline, Expired};
use super::resources::{self, Resource};
use super::sandbox::Sandbox;

/// How long a program may take to exit once it has been told to, or has closed its stdout.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);
/// How long a program may take to read a line that needs no answer.
const NOTIFY_TIMEOUT: Duration = Duration::from_millis(200);

/// A running program. Dropping it closes its stdin, and soon after kills all that it started.
pub struct Process {
    tree: ProcessTree,
    pipes: Pipes,
    stdout: LineBuffer,
    stderr: StderrReader,
    /// Set once it has been seen to exit by itself.
    exit_status: Option<ExitStatus>,
    sandbox: Option<Sandbox>,
}

impl Process {
    /// Starts `command`. With `show_stderr`, its stderr is also copied to ours.
    pub(super) fn spawn(
        command: Command,
        mut sandbox: Option<Sandbox>,
        show_stderr: bool,
        watchdog: Arc<Watchdog>,
    ) -> io::Result<Self> {
        let (tree, streams) = ProcessTree::spawn(command, watchdog)?;
        if let Some(sandbox) = &mut sandbox {
            sandbox.watch(tree.id())?;
        }
        Ok(Self {
            stderr: StderrReader::spawn(streams.stderr, show_stderr)?,
            pipes: Pipes::new(streams.stdin, streams.stdout)?,
            stdout: LineBuffer::default(),
            exit_status: None,
            tree,
            sandbox,
        })
    }

    /// Writes to the program. If it has exited, the next [`Process::receive`] says so: the fault is
    /// then the same whether it exited just before the write or just after.
    pub fn send(&mut self, mut bytes: &[u8], deadline: &Deadline) -> Result<(), Fault> {
        while !bytes.is_empty() {
            let wait = deadline.next_wait().map_err(|expired| match expired {
                Expired::Cancelled => Fault::cancelled(),
                Expired::TimedOut(limit) => ProcessError::NotReading(limit).into(),
            })?;
            match self.pipes.write(bytes, wait) {
                Transfer::Bytes(count) => bytes = &bytes[count..],
                Transfer::Pending => {}
                Transfer::Closed => break,
            }
        }
        Ok(())
    }

    /// Writes a short line that takes no answer, unless the program has stopped reading.
    pub fn notify(&mut self, bytes: &[u8]) {
        let _ = self.send(bytes, &Deadline::new("", NOTIFY_TIMEOUT, &AtomicBool::new(false)));
    }

    /// The next line that is not blank, trimmed.
    pub fn receive(&mut self, deadline: &Deadline) -> Result<String, Fault> {
        loop {
            if let Some(line) = self.stdout.next_line() {
                return Ok(self.with_original_paths(line));
            }
            let wait = deadline.next_wait().map_err(|expired| self.no_answer(expired))?;
            self.read_more(wait)?;
        }
    }

    /// Waits for the program to write anything, which is dropped. It fails if the program ends.
    pub fn wait_for_output(&mut self, wait: Duration) -> Result<(), Fault> {
        self.read_more(wait)?;
        while self.stdout.next_line().is_some() {}
        Ok(())
    }

    fn read_more(&mut self, wait: Duration) -> Result<(), Fault> {
        if self.stdout.bytes.len() > MAX_LINE_BYTES {
            return Err(ProcessError::LineTooLong.into());
        }

        match self.pipes.read(&mut self.stdout.bytes, wait) {
            Transfer::Bytes(_) => {}
            // Something that it started may hold stdout open after it has exited.
            Transfer::Pending if self.exit_status.is_none() => {
                self.exit_status = self.tree.try_wait();
            }
            Transfer::Pending | Transfer::Closed => {
                let status = self.tree.wait_for(EXIT_TIMEOUT);
                self.exit_status = status;
                let partial_line = self.stdout.partial_line();
                return Err(ProcessError::Ended { status, partial_line }.into());
            }
        }
        Ok(())
    }

    /// Kills the program after `fault`. The message gains a subject and the end of stderr.
    pub fn fail(mut self, subject: &str, fault: &Fault) -> Fault {
        self.tree.kill();
        let stderr = StderrTail::of(&self.with_original_paths(self.stderr.tail()));
        if let Some(limit) = self.sandbox.as_ref().and_then(Sandbox::broken_limit) {
            return stderr.add_to(subject, &ProcessError::OverLimit(limit).into());
        }

        let resource = match fault.kind() {
            FaultKind::Crash => self.suspected_shortage(&stderr.quote_end()),
            _ => None,
        };
        if resource == Some(Resource::Processes) && resources::is_out_of_processes() {
            return Fault::shortage(Resource::Processes.name());
        }

        resources::suspecting(stderr.add_to(subject, fault), resource)
    }

    /// What a program that crashed may have lacked, by the end of its output and by how it exited.
    fn suspected_shortage(&self, stderr: &str) -> Option<Resource> {
        self.shortage_named_in(stderr)
            .or_else(|| self.shortage_named_in(&self.stdout.recent_text()))
            .or_else(|| Resource::of_exit(self.exit_status?))
    }

    /// What the machine may lack, by a complaint of the program. In a sandbox it has met a limit
    /// of its own.
    pub(super) fn shortage_named_in(&self, output: &str) -> Option<Resource> {
        Resource::named_in(output).filter(|_| self.sandbox.is_none())
    }

    fn with_original_paths(&self, text: String) -> String {
        match &self.sandbox {
            Some(sandbox) => sandbox.with_original_paths(&text),
            None => text,
        }
    }

    fn no_answer(&self, expired: Expired) -> Fault {
        let Expired::TimedOut(limit) = expired else { return Fault::cancelled() };
        match self.stdout.partial_line() {
            Some(partial_line) => ProcessError::NoLineEnd { partial_line, limit }.into(),
            None => limit.missed(),
        }
    }
}

/// The fault of a program that goes on, as [`Process::fail`] words it, given its `stderr`.
pub fn quoting(subject: &str, fault: &Fault, stderr: &str) -> Fault {
    StderrTail::of(stderr).add_to(subject, fault)
}

impl Drop for Process {
    fn drop(&mut self) {
        self.tree.shut_down(|| self.pipes.close_stdin(), EXIT_TIMEOUT);
    }
}
