//! One running copy of a program, which talks in lines and is trusted with nothing.

use std::io;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arena_core::model::{Fault, FaultKind};
use arena_core::text::words::{excerpt, truncated};

use super::group::Group;
use super::guard::Guard;
use super::pipes::Pipes;
use super::{clock, shortage};

const MAX_LINE_BYTES: usize = 1 << 20;
/// The longest wait between two looks at the cancel flag.
const TICK: Duration = Duration::from_millis(40);
/// How long a program may take to exit once it has been told to, or has closed its stdout.
const EXIT_PATIENCE: Duration = Duration::from_millis(500);
/// How many lines of stderr a message shows, and how much of each.
const STDERR_LINES: usize = 12;
const STDERR_WIDTH: usize = 300;

/// When to stop waiting for a program, by the [`clock`] of the thread that waits.
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    key: &'static str,
    limit: Duration,
    start: Duration,
    end: Duration,
    cancel: &'a AtomicBool,
}

impl<'a> Deadline<'a> {
    /// `limit` from now. `key` is the parameter that sets it.
    pub fn new(key: &'static str, limit: Duration, cancel: &'a AtomicBool) -> Self {
        let start = clock::now();
        Self { key, limit, start, end: start + limit, cancel }
    }

    /// The time since it was set.
    pub fn elapsed(&self) -> Duration {
        clock::now() - self.start
    }

    /// The earlier of this and the end of another limit, given as its whole and what is left.
    pub fn or(self, key: &'static str, other: Option<(Duration, Duration)>) -> Self {
        let Some((limit, left)) = other else { return self };
        let sooner = self.within(left);
        if sooner.end < self.end { Self { key, limit, ..sooner } } else { self }
    }

    /// The earlier of this and `time` from now.
    pub fn within(self, time: Duration) -> Self {
        Self { end: self.end.min(clock::now() + time), ..self }
    }

    /// Whether the time is up or the game is cancelled.
    pub fn has_passed(&self) -> bool {
        self.next_wait(String::new).is_err()
    }

    /// How long the next wait may be. `failure` describes what the program has not done.
    fn next_wait(&self, failure: impl FnOnce() -> String) -> Result<Duration, Fault> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Fault::cancelled());
        }

        let left = self.end.checked_sub(clock::now());
        left.map(|left| left.min(TICK)).ok_or_else(|| {
            let key = self.key;
            let seconds = self.limit.as_secs_f64();
            Fault::new(FaultKind::Timeout, format!("{} within `{key}` ({seconds} s)", failure()))
        })
    }
}

/// A running program. Dropping it closes its stdin, and soon after kills all that it started.
pub struct Process {
    group: Group,
    pipes: Pipes,
    lines: Lines,
}

impl Process {
    pub(super) fn spawn(
        command: Command,
        show_stderr: bool,
        guard: Arc<Guard>,
    ) -> io::Result<Self> {
        let (group, pipes) = Group::spawn(command, show_stderr, guard)?;
        Ok(Self { group, pipes, lines: Lines::default() })
    }

    /// Writes to the program. If it has gone, the next [`Process::receive`] says so: the fault is
    /// then the same whether it went just before the write or just after.
    pub fn send(&mut self, mut bytes: &[u8], deadline: &Deadline) -> Result<(), Fault> {
        while !bytes.is_empty() {
            let wait = deadline.next_wait(|| "did not read its input".to_owned())?;
            match self.pipes.write(bytes, wait) {
                Some(0) => break,
                Some(count) => bytes = &bytes[count..],
                None => {}
            }
        }
        Ok(())
    }

    /// Writes a short line that takes no answer, unless the program has stopped reading.
    pub fn notify(&mut self, bytes: &[u8]) {
        let _ = self.send(bytes, &Deadline::new("", TICK * 5, &AtomicBool::new(false)));
    }

    /// The next line that is not blank, trimmed.
    pub fn receive(&mut self, deadline: &Deadline) -> Result<String, Fault> {
        let mut has_exited = false;
        loop {
            if let Some(line) = self.lines.next() {
                return Ok(line);
            }
            if self.lines.bytes.len() > MAX_LINE_BYTES {
                let message = format!("wrote a line of over {} MiB", MAX_LINE_BYTES >> 20);
                return Err(Fault::new(FaultKind::Crash, message));
            }

            let wait = deadline.next_wait(|| match self.lines.unfinished() {
                Some(half) => format!("wrote {half} but no line end"),
                None => "did not answer".to_owned(),
            })?;

            match self.pipes.read(&mut self.lines.bytes, wait) {
                Some(0) => return Err(self.gone()),
                Some(_) => {}
                None if has_exited => return Err(self.gone()),
                // Something that it started may hold stdout open after it has exited.
                None => has_exited = self.group.exit_status(Duration::ZERO).is_some(),
            }
        }
    }

    /// Kills the program after `fault`. The message gains a subject and the end of stderr.
    pub fn fail(mut self, subject: &str, fault: &Fault) -> Fault {
        let stderr = self.group.last_words();
        let lines: Vec<_> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
        let quoting = |lines: &[&str], width| {
            let lead = if lines.is_empty() { "" } else { "; its stderr ends:" };
            let quoted = lines.iter().map(|line| truncated(line.trim_end(), width));
            quoted.fold(format!("{subject} {fault}{lead}"), |text, line| text + "\n  | " + &line)
        };

        let message = quoting(&lines[lines.len().saturating_sub(STDERR_LINES)..], STDERR_WIDTH);
        let fault = Fault::new(fault.kind(), message).with_full_text(quoting(&lines, usize::MAX));
        match shortage::suspected(&fault) {
            Some(shortage::PROCESSES) if shortage::is_out_of_processes() => {
                Fault::shortage(shortage::PROCESSES)
            }
            _ => fault,
        }
    }

    fn gone(&mut self) -> Fault {
        let mut message = match self.group.exit_status(EXIT_PATIENCE) {
            Some(status) => match status.code() {
                Some(code) => format!("exited with code {code}"),
                None => format!("was ended by {status}"),
            },
            None => "closed its stdout".to_owned(),
        };
        if let Some(half) = self.lines.unfinished() {
            message += &format!(" after writing {half} but no line end");
        }

        Fault::new(FaultKind::Crash, message)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.end(|| self.pipes.close_input(), EXIT_PATIENCE);
    }
}

/// Cuts bytes into lines, which end with CR, LF or both.
#[derive(Default)]
struct Lines {
    bytes: Vec<u8>,
    /// How many of them are known to hold no line end.
    searched: usize,
}

impl Lines {
    fn next(&mut self) -> Option<String> {
        loop {
            let rest = &self.bytes[self.searched..];
            let Some(offset) = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')) else {
                self.searched = self.bytes.len();
                return None;
            };
            let end = std::mem::take(&mut self.searched) + offset;
            let text = String::from_utf8_lossy(&self.bytes[..end]);
            let line = text.trim_start_matches('\u{feff}').trim().to_owned();
            self.bytes.drain(..=end);
            if !line.is_empty() {
                return Some(line);
            }
        }
    }

    fn unfinished(&self) -> Option<String> {
        (!self.bytes.is_empty()).then(|| excerpt(&String::from_utf8_lossy(&self.bytes)))
    }
}

#[cfg(test)]
mod tests {
    use arena_core::model::Rng;

    use super::*;

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..500 {
            let bytes: Vec<u8> = (0..60).map(|_| rng.pick(b"ab {\r\n\xe8\x9b\x87\xff")).collect();
            let text = String::from_utf8_lossy(&bytes);
            let mut expected: Vec<_> = text.split(['\r', '\n']).map(str::trim).collect();
            expected.pop();
            expected.retain(|line| !line.is_empty());
            let mut lines = Lines::default();
            let mut found = Vec::new();
            for piece in bytes.chunks(1 + rng.below(9) as usize) {
                lines.bytes.extend_from_slice(piece);
                found.extend(std::iter::from_fn(|| lines.next()));
            }
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn an_excerpt_is_short_and_harmless() {
        assert_eq!(excerpt("\x1b[2J"), "`\u{fffd}[2J`");
        assert_eq!(excerpt(&"蛇".repeat(81)), format!("`{}…`", "蛇".repeat(80)));
    }
}
