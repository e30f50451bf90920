//! Pipes that wait with `poll` on the caller's thread. Handing each line to another thread would
//! cost more than a simple agent's whole move.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::process::{ChildStdin, ChildStdout};
use std::thread;
use std::time::{Duration, Instant};

use super::{CHUNK, Transfer};

/// How long a reader spins for an answer. On a virtual machine, waking a core that has gone
/// to sleep can take longer than a simple agent's whole move.
const SPIN_TIME: Duration = Duration::from_micros(300);
/// How many reads skip the spin after one timed out, as the agent is slow or the machine is busy.
const SPIN_BACKOFF: u32 = 500;

pub struct Pipes {
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    chunk: Box<[u8; CHUNK]>,
    reads_without_spin: u32,
}

impl Pipes {
    pub fn new(stdin: ChildStdin, stdout: ChildStdout) -> io::Result<Self> {
        // SAFETY: the descriptor is open, and this call passes no memory.
        if unsafe { libc::fcntl(stdin.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { stdin: Some(stdin), stdout, chunk: Box::new([0; CHUNK]), reads_without_spin: 0 })
    }

    pub fn read(&mut self, into: &mut Vec<u8>, wait: Duration) -> Transfer {
        if !self.spin_until_readable() && !poll(&self.stdout, libc::POLLIN, wait) {
            return Transfer::Pending;
        }
        let read = transfer(self.stdout.read(&mut self.chunk[..]));
        if let Transfer::Bytes(count) = read {
            into.extend_from_slice(&self.chunk[..count]);
        }
        read
    }

    pub fn write(&mut self, bytes: &[u8], wait: Duration) -> Transfer {
        let Some(stdin) = &mut self.stdin else { return Transfer::Closed };
        let written = transfer(stdin.write(bytes));
        if written == Transfer::Pending {
            poll(stdin, libc::POLLOUT, wait);
        }
        written
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    fn spin_until_readable(&mut self) -> bool {
        if self.reads_without_spin > 0 {
            self.reads_without_spin -= 1;
            return false;
        }

        let start = Instant::now();
        loop {
            // The child may be waiting for this very core.
            thread::yield_now();
            if start.elapsed() > SPIN_TIME {
                self.reads_without_spin = SPIN_BACKOFF;
                return false;
            }
            if poll(&self.stdout, libc::POLLIN, Duration::ZERO) {
                return true;
            }
        }
    }
}

fn transfer(result: io::Result<usize>) -> Transfer {
    match result.map_err(|error| error.kind()) {
        Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => Transfer::Pending,
        Ok(0) | Err(_) => Transfer::Closed,
        Ok(count) => Transfer::Bytes(count),
    }
}

/// Waits until `pipe` is ready for `events`, and says whether it is.
fn poll(pipe: &impl AsRawFd, events: libc::c_short, wait: Duration) -> bool {
    let mut request = libc::pollfd { fd: pipe.as_raw_fd(), events, revents: 0 };
    let milliseconds = wait.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
    // SAFETY: `request` is the one valid `pollfd` that the count promises.
    unsafe { libc::poll(&mut request, 1, milliseconds) > 0 }
}
