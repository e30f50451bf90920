//! Long work that Ctrl-C can stop.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use arena::model::STACK_BYTES;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const TICK: Duration = Duration::from_millis(50);

/// Does `work` on a thread of its own, as only Python's main thread hears signals. Meanwhile it
/// calls `tick`, and raises the flag that `work` is given once that fails or a signal comes.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    mut tick: impl FnMut() -> PyResult<()>,
    work: impl FnOnce(&AtomicBool) -> T + Send,
) -> PyResult<T> {
    let cancel = &AtomicBool::new(false);
    let (alive, running) = mpsc::channel::<()>();
    let running = Mutex::new(running);
    let is_running = || {
        let waited = running.lock().map(|running| running.recv_timeout(TICK));
        matches!(waited, Ok(Err(mpsc::RecvTimeoutError::Timeout)))
    };

    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _alive = alive;
                work(cancel)
            })?;

        let mut stopped = Ok(());
        while stopped.is_ok() && py.detach(is_running) {
            stopped = py.check_signals().and_then(|()| tick());
        }
        cancel.store(stopped.is_err(), SeqCst);

        let done = py.detach(|| thread.join());
        stopped?;
        done.map_err(|_| PyRuntimeError::new_err("arena panicked; please report this"))
    })
}

/// After so many quick calls in a row, the next is expected to be quick too.
const QUICK_CALLS: u32 = 20;

/// A kind of call that may take a microsecond or an hour. A thread for each would cost more than
/// a quick call does, so it gets one only while it has not proved quick.
#[derive(Default)]
pub struct Pace {
    quick_calls: AtomicU32,
}

impl Pace {
    /// Does `work` without the GIL.
    pub fn call<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&AtomicBool) -> T + Send,
    ) -> PyResult<T> {
        let start = Instant::now();
        let quick_calls = self.quick_calls.load(SeqCst);
        let done = if quick_calls < QUICK_CALLS {
            interruptibly(py, || Ok(()), work)
        } else {
            Ok(py.detach(|| work(&AtomicBool::new(false))))
        };

        let streak = if start.elapsed() < TICK { QUICK_CALLS.min(quick_calls + 1) } else { 0 };
        self.quick_calls.store(streak, SeqCst);
        done
    }
}
