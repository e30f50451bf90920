//! Telling a machine that has run out of a resource from a program that is at fault.

use std::io::{self, ErrorKind};
use std::process::ExitStatus;
use std::sync::RwLock;
use std::thread;

use arena_core::model::Fault;

/// How many more threads a machine can start if it is not short of processes.
const SPARE_THREADS: usize = 4;

/// What a machine can run out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resource {
    Processes,
    Memory,
    OpenFiles,
}

impl Resource {
    /// Its name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Processes => "processes (`ulimit -u`)",
            Self::Memory => "memory",
            Self::OpenFiles => "open files (`ulimit -n`)",
        }
    }

    /// The resource for lack of which a system call failed.
    pub fn of_error(error: &io::Error) -> Option<Self> {
        #[cfg(unix)]
        if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE)) {
            return Some(Self::OpenFiles);
        }

        match error.kind() {
            ErrorKind::WouldBlock => Some(Self::Processes),
            ErrorKind::OutOfMemory => Some(Self::Memory),
            _ => None,
        }
    }

    /// The resource for lack of which a program may have ended so. A system without memory sends
    /// SIGKILL, which a wrapping shell reports as code 137.
    pub fn of_exit(status: ExitStatus) -> Option<Self> {
        #[cfg(unix)]
        if std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGKILL) {
            return Some(Self::Memory);
        }
        (status.code() == Some(137)).then_some(Self::Memory)
    }

    /// The resource of which a failed program complains. Another program's output is all that there
    /// is to go by, so this is only a suspicion.
    pub fn named_in(output: &str) -> Option<Self> {
        let output = output.to_lowercase();
        let is_named = |resource: &Self| resource.complaints().iter().any(|it| output.contains(it));
        [Self::Processes, Self::Memory, Self::OpenFiles].into_iter().find(is_named)
    }

    /// What systems, shells and runtimes print when they run out of it.
    fn complaints(self) -> &'static [&'static str] {
        match self {
            Self::Processes => &[
                "cannot fork",
                "can't fork",
                "resource temporarily unavailable",
                "can't start new thread",
                "unable to create native thread",
                "pthread_create failed",
            ],
            Self::Memory => &[
                "sigkill",
                "cannot allocate memory",
                "out of memory",
                "memoryerror",
                "bad_alloc",
                "memory allocation of",
            ],
            Self::OpenFiles => &["too many open files in system"],
        }
    }
}

/// Marks `fault` as perhaps due to a lack of `resource`. Only playing the game again, with the
/// machine to itself, can show whether the program was to blame.
pub(super) fn suspecting(fault: Fault, resource: Option<Resource>) -> Fault {
    match resource {
        Some(resource) => fault.with_suspected_shortage(resource.name()),
        None => fault,
    }
}

/// Whether arena cannot start a few more processes either. Threads count against that limit.
pub(super) fn is_out_of_processes() -> bool {
    let lock = RwLock::new(());
    thread::scope(|scope| {
        // The threads block on the lock, so that all of them are alive at once.
        let _held = lock.write();
        let spawn = || thread::Builder::new().spawn_scoped(scope, || drop(lock.read()));
        (0..SPARE_THREADS).any(|_| spawn().is_err())
    })
}

/// Raises the soft limits on open files and on processes as far as the system allows. Programs
/// inherit them, so call this only once something has run out.
pub fn raise_limits() {
    #[cfg(unix)]
    for resource in [libc::RLIMIT_NOFILE, libc::RLIMIT_NPROC] {
        /// macOS refuses more open files than this, whatever the hard limit says.
        const MACOS_LIMIT: libc::rlim_t = 10_240;

        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is a valid `rlimit`, which the call does not keep.
        if unsafe { libc::getrlimit(resource, &mut limit) } != 0 {
            continue;
        }
        for wanted in [limit.rlim_max, MACOS_LIMIT] {
            let raised = libc::rlimit { rlim_cur: wanted, ..limit };
            // SAFETY: `raised` is a valid `rlimit`, which the call does not keep.
            if wanted <= limit.rlim_cur || unsafe { libc::setrlimit(resource, &raised) } == 0 {
                break;
            }
        }
    }
}
