//! Telling a machine that has run out of something from a program that is at fault.

use std::io::{self, ErrorKind};
use std::sync::RwLock;
use std::thread;

use arena_core::model::{Fault, FaultKind};

const FILES: &str = "open files (`ulimit -n`)";
pub(super) const PROCESSES: &str = "processes (`ulimit -u`)";
const MEMORY: &str = "memory";

/// What systems, shells and runtimes say when they cannot start a process or a thread.
const NO_PROCESSES: [&str; 6] = [
    "cannot fork",
    "can't fork",
    "resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
    "pthread_create failed",
];
/// The same for memory. When a system has none left, it ends a process with SIGKILL, which a
/// wrapping shell reports as code 137.
const NO_MEMORY: [&str; 7] = [
    "sigkill",
    "exited with code 137",
    "cannot allocate memory",
    "out of memory",
    "memoryerror",
    "bad_alloc",
    "memory allocation of",
];
const NO_FILES: [&str; 1] = ["too many open files in system"];

/// How many more threads a machine can start if it is not short of processes.
const SPARE_THREADS: usize = 4;

/// What is lacking, if that is why a call failed.
pub(super) fn cause(error: &io::Error) -> Option<&'static str> {
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE)) {
        return Some(FILES);
    }

    match error.kind() {
        ErrorKind::WouldBlock => Some(PROCESSES),
        ErrorKind::OutOfMemory => Some(MEMORY),
        _ => None,
    }
}

/// What may have been lacking, by a failed program's last words. Only playing the game again with
/// the machine to itself can show whether the program was to blame.
pub fn suspected(fault: &Fault) -> Option<&'static str> {
    if !matches!(fault.kind(), FaultKind::Crash | FaultKind::Unusable) {
        return None;
    }

    let text = fault.to_string().to_lowercase();
    let signs = [(PROCESSES, &NO_PROCESSES[..]), (MEMORY, &NO_MEMORY), (FILES, &NO_FILES)];
    let found = signs.iter().find(|(_, signs)| signs.iter().any(|sign| text.contains(sign)));
    found.map(|&(lacking, _)| lacking)
}

/// Whether arena could not start a few more processes either. Threads count against that limit.
pub(super) fn is_out_of_processes() -> bool {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        let start = |_| thread::Builder::new().spawn_scoped(scope, || drop(gate.read()));
        (0..SPARE_THREADS).map(start).any(|started| started.is_err())
    })
}

/// Raises the soft limits on open files and on processes as far as the system lets it. Programs
/// inherit them, so this waits until something has run out.
pub fn raise_limits() {
    #[cfg(unix)]
    for resource in [libc::RLIMIT_NOFILE, libc::RLIMIT_NPROC] {
        /// macOS refuses more open files than this, whatever the hard limit says.
        const FALLBACK: libc::rlim_t = 10_240;

        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both calls get a valid `rlimit`, which they do not keep.
        unsafe {
            if libc::getrlimit(resource, &mut limit) == 0 {
                let raise = |rlim_cur| {
                    rlim_cur <= limit.rlim_cur
                        || libc::setrlimit(resource, &libc::rlimit { rlim_cur, ..limit }) == 0
                };
                let _ = raise(limit.rlim_max) || raise(FALLBACK);
            }
        }
    }
}
