//! The threads that play, and what is done when the machine cannot have so many.

use std::time::Duration;

use arena_agents::process::resources;
use arena_core::model::{Error, Listener, STACK_BYTES};
use arena_core::text::words;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long threads get to end, as they count against a limit on processes.
const THREAD_EXIT_TIME: Duration = Duration::from_millis(50);

/// Threads on which agents can play. 0 means one for each core.
pub fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    pool.build().map_err(|error| {
        let fix = "ask for fewer with -j, or raise the limits `ulimit -u` and `ulimit -v`";
        Error::Failed(format!("cannot start the threads: {error}; {fix}"))
    })
}

/// As many of the `wanted` threads as the machine allows.
pub(super) fn largest_pool(
    wanted: usize,
    listener: &mut dyn Listener,
) -> Result<ThreadPool, Error> {
    if let Ok(pool) = thread_pool(wanted) {
        return Ok(pool);
    }

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let wanted = if wanted == 0 { cores } else { wanted };
    let mut threads = wanted;
    loop {
        make_room();
        match thread_pool(threads) {
            Ok(pool) => {
                if threads < wanted {
                    warn_of_shortage("processes or memory", threads, listener);
                }
                return Ok(pool);
            }
            Err(_) if threads > 1 => threads /= 2,
            Err(error) => return Err(error),
        }
    }
}

/// Raises the process's limits, and waits for its earlier threads to end.
pub(super) fn make_room() {
    resources::raise_limits();
    std::thread::sleep(THREAD_EXIT_TIME);
}

pub(super) fn warn_of_shortage(resource: &str, threads: usize, listener: &mut dyn Listener) {
    listener.warn(&format!(
        "the machine seems short of {resource}; the games that this hit are not counted, and the \
         run goes on with {}",
        words::counted(threads as u64, "thread")
    ));
}
