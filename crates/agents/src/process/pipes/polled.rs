//! Pipes that wait with `poll` on the caller's thread. Handing each line to another thread would
//! cost more than a simple agent's whole move.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::process::{ChildStdin, ChildStdout};
use std::thread;
use std::time::{Duration, Instant};

use super::CHUNK;

/// How long a reader stays awake for an answer. On a virtual machine, waking a core that has gone
/// to sleep can take longer than a simple agent's whole move.
const VIGIL: Duration = Duration::from_micros(300);
/// How many reads go without that after it failed, as the agent is slow or the machine is busy.
const REST: u32 = 500;

pub struct Pipes {
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    chunk: Box<[u8; CHUNK]>,
    rest: u32,
}

impl Pipes {
    pub fn new(stdin: ChildStdin, stdout: ChildStdout) -> io::Result<Self> {
        // SAFETY: the descriptor is open, and this call passes no memory.
        if unsafe { libc::fcntl(stdin.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { stdin: Some(stdin), stdout, chunk: Box::new([0; CHUNK]), rest: 0 })
    }

    pub fn read(&mut self, into: &mut Vec<u8>, wait: Duration) -> Option<usize> {
        if !self.answers_at_once() && !is_ready(&self.stdout, libc::POLLIN, wait) {
            return None;
        }
        let count = moved(self.stdout.read(&mut self.chunk[..]))?;
        into.extend_from_slice(&self.chunk[..count]);
        Some(count)
    }

    pub fn write(&mut self, bytes: &[u8], wait: Duration) -> Option<usize> {
        let Some(stdin) = &mut self.stdin else { return Some(0) };
        let count = moved(stdin.write(bytes));
        if count.is_none() {
            is_ready(stdin, libc::POLLOUT, wait);
        }
        count
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    fn answers_at_once(&mut self) -> bool {
        if self.rest > 0 {
            self.rest -= 1;
            return false;
        }

        let start = Instant::now();
        loop {
            // The child may be waiting for this very core.
            thread::yield_now();
            if start.elapsed() > VIGIL {
                self.rest = REST;
                return false;
            }
            if is_ready(&self.stdout, libc::POLLIN, Duration::ZERO) {
                return true;
            }
        }
    }
}

fn moved(result: io::Result<usize>) -> Option<usize> {
    match result.map_err(|error| error.kind()) {
        Ok(count) => Some(count),
        Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => None,
        Err(_) => Some(0),
    }
}

fn is_ready(pipe: &impl AsRawFd, events: libc::c_short, wait: Duration) -> bool {
    let mut request = libc::pollfd { fd: pipe.as_raw_fd(), events, revents: 0 };
    let milliseconds = wait.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
    // SAFETY: `request` is the one valid `pollfd` that the count promises.
    unsafe { libc::poll(&mut request, 1, milliseconds) > 0 }
}
