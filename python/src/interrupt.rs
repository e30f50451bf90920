//! Long work that Ctrl-C can stop.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use arena::model::{STACK_BYTES, rules_failure};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::games;

/// How often a wait looks for signals.
pub const POLL_TIME: Duration = Duration::from_millis(50);
/// After so many quick calls in a row, the next is expected to be quick too.
const QUICK_CALLS: u32 = 20;

/// Does `work` on a thread of its own, as only Python's main thread hears signals. A signal sets
/// the flag that `work` is given.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> T + Send,
) -> PyResult<T> {
    interruptible_with(py, || Ok(()), |cancel| work(cancel))
}

/// Like [`interruptible`], and calls `poll` meanwhile. Its failure acts as a signal does.
pub fn interruptible_with<T: Send>(
    py: Python<'_>,
    mut poll: impl FnMut() -> PyResult<()>,
    work: impl FnOnce(&Arc<AtomicBool>) -> T + Send,
) -> PyResult<T> {
    let cancel = &Arc::default();
    // The thread's end of the channel closes when it ends, even by a panic.
    let (alive, running) = mpsc::channel::<()>();
    let running = Mutex::new(running);
    let is_running = || {
        let waited = running.lock().map(|running| running.recv_timeout(POLL_TIME));
        matches!(waited, Ok(Err(mpsc::RecvTimeoutError::Timeout)))
    };

    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, move || {
            let _alive = alive;
            work(cancel)
        })?;

        let mut polled = Ok(());
        while polled.is_ok() && py.detach(is_running) {
            polled = py.check_signals().and_then(|()| poll());
        }
        cancel.store(polled.is_err(), SeqCst);

        let result = py.detach(|| thread.join());
        polled?;
        result.map_err(|payload| {
            rules_failure::cause(payload).map_or_else(|_| panicked(), games::exception)
        })
    })
}

/// The exception for a thread that has panicked.
pub fn panicked() -> PyErr {
    PyRuntimeError::new_err("arena panicked; please report this")
}

/// Makes calls that may take a microsecond or an hour. A thread for each would cost more than a
/// quick call does, so they are [`interruptible`] only until they have proved quick.
#[derive(Default)]
pub struct AdaptiveCaller {
    quick_calls: AtomicU32,
}

impl AdaptiveCaller {
    /// Does `work` without the GIL.
    pub fn call<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&AtomicBool) -> T + Send,
    ) -> PyResult<T> {
        let start = Instant::now();
        let quick_calls = self.quick_calls.load(SeqCst);
        let result = if quick_calls < QUICK_CALLS {
            interruptible(py, work)
        } else {
            games::guarded(|| Ok(py.detach(|| work(&AtomicBool::new(false)))))
        };

        let was_quick = start.elapsed() < POLL_TIME;
        let streak = if was_quick { QUICK_CALLS.min(quick_calls + 1) } else { 0 };
        self.quick_calls.store(streak, SeqCst);
        result
    }
}
