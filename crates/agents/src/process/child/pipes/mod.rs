//! A child's stdin and stdout, with a limit on every wait.
//!
//! There is one version for Unix and one for other systems, with the same methods.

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

/// The result of one read or write.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Transfer {
    /// So many bytes were moved: at least one.
    Bytes(usize),
    /// Nothing happened in time.
    Pending,
    /// The child has closed its end.
    Closed,
}
