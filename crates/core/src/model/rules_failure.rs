//! Leaving a game whose rules cannot go on, as those written in Python may not.
//!
//! The methods of [`Game`](super::Game) return no errors, which keeps every search and play loop
//! plain and fast. So such rules unwind the stack, as a panic does, but silently and with a typed
//! cause. No caller can overlook that, and count a game that went wrong.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::Error;

/// Unwinds to the nearest [`catch`]. The error is [`Error::Failed`] for broken rules, and
/// [`Error::Usage`] if they were asked for what they cannot do or must not show.
pub fn raise(error: Error) -> ! {
    resume_unwind(Box::new(error))
}

/// Does `work`, which may [`raise`].
#[inline]
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|payload| cause(payload).unwrap_or_else(|panic| resume_unwind(panic)))
}

/// What was raised, or else the payload of a real panic.
pub fn cause(payload: Box<dyn Any + Send>) -> Result<Error, Box<dyn Any + Send>> {
    payload.downcast().map(|error| *error)
}
