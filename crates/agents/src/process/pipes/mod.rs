//! A child's stdin and stdout, with a limit on every wait.
//!
//! Both versions offer `read` and `write`, which move some bytes, give 0 once the child has closed
//! its end, and give `None` if nothing happened in time.

#[cfg(unix)]
mod polled;
#[cfg(any(test, not(unix)))]
mod threaded;

#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(not(unix))]
pub(super) use threaded::Pipes;

/// The most that one read takes.
const CHUNK: usize = 8192;
