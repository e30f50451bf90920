//! Draining a program's stderr, so that it never blocks, and keeping the end for messages.

use std::io::{self, Read, Write};
use std::process::ChildStderr;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use arena_core::model::Fault;
use arena_core::text::words::truncated;

/// How much of the end of stderr is kept.
const TAIL_BYTES: usize = 1 << 15;
/// How many lines a short message shows, and how much of each.
const QUOTED_LINES: usize = 12;
const QUOTED_WIDTH: usize = 300;
const QUOTE_START: &str = "; its stderr ends:";
const LINE_START: &str = "\n  | ";
/// How long stderr may stay open after the program has been killed.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// A thread that reads a program's stderr to its end.
pub(super) struct StderrReader(Receiver<Vec<u8>>);

impl StderrReader {
    /// With `echo`, all that is read is copied to our stderr.
    pub fn spawn(stderr: ChildStderr, echo: bool) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new().name("agent stderr".to_owned());
        thread.spawn(move || sender.send(drain(stderr, echo)))?;
        Ok(Self(receiver))
    }

    /// The end of what a program wrote, once it has been killed.
    pub fn tail(&self) -> String {
        let bytes = self.0.recv_timeout(CLOSE_TIMEOUT).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// The last lines of stderr that are not blank.
pub(super) struct StderrTail(Vec<String>);

impl StderrTail {
    pub fn of(text: &str) -> Self {
        let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        Self(lines.map(str::to_owned).collect())
    }

    /// The last few lines, to follow a message.
    pub fn quote_end(&self) -> String {
        quote(&self.0[self.0.len().saturating_sub(QUOTED_LINES)..], QUOTED_WIDTH)
    }

    /// The fault with a subject before it, and these lines after it: a few, and for the log all.
    pub fn add_to(&self, subject: &str, fault: &Fault) -> Fault {
        Fault::new(fault.kind(), format!("{subject} {fault}{}", self.quote_end()))
            .with_full_text(format!("{subject} {fault}{}", quote(&self.0, usize::MAX)))
    }
}

/// A fault's text on one line: its first, and the last of any stderr that it quotes, where most
/// languages name the error.
pub fn on_one_line(text: &str) -> String {
    let first = text.lines().next().unwrap_or_default();
    match (first.strip_suffix(QUOTE_START), text.rsplit_once(LINE_START)) {
        (Some(first), Some((_, last))) => format!("{first}: {}", last.trim()),
        _ => first.to_owned(),
    }
}

fn quote(lines: &[String], width: usize) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = QUOTE_START.to_owned();
    for line in lines {
        text.push_str(LINE_START);
        text.push_str(&truncated(line, width));
    }
    text
}

/// Reads to the end, and returns the last [`TAIL_BYTES`].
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
