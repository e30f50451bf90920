//! Ctrl-C, SIGTERM and a closed terminal as a flag, for as long as someone is there to act on it.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use arena_lab::store::AtomicFile;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// The exit code after an interrupt.
pub(super) const INTERRUPTED: u8 = 130;
const TICK: Duration = Duration::from_millis(20);
/// A second signal ends even a command that is acting on the first, if it comes this much later.
/// `timeout` and closing terminals send two at once.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Flags {
    raised: Arc<AtomicBool>,
    hung_up: Arc<AtomicBool>,
    /// The signal that [`supervise`] has not seen yet, or 0.
    unseen: Arc<AtomicUsize>,
    is_attended: AtomicBool,
    was_attended: AtomicBool,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    // A signal that cannot be registered keeps its default effect, which the journal survives.
    let _ = hang_up().map(|signal| flag::register(signal, flags.hung_up.clone()));
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        let _ = flag::register_usize(signal, flags.unseen.clone(), signal as usize);
        let _ = flag::register(signal, flags.raised.clone());
    }

    // A limit on file size then gives an error like a full disk's, where it would kill.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    flags
});

/// Installs the handlers, which must be there before a command begins.
pub(super) fn install() {
    LazyLock::force(&FLAGS);
}

/// Waits until a command drops its end of `running`. A signal that it does not attend to ends the
/// process meanwhile, and leaves no half-written file.
pub(super) fn supervise(running: &Receiver<()>) {
    let flags = &*FLAGS;
    let mut first = None;
    while running.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let is_attended = flags.is_attended.load(SeqCst);
        let signal @ 1.. = flags.unseen.swap(0, SeqCst) else { continue };
        if is_attended && first.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
            continue;
        }

        AtomicFile::discard_all();
        if !flags.was_attended.load(SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
        low_level::exit(INTERRUPTED.into());
    }
}

/// A closed terminal ends the run too, unless the signal is ignored, as it is under `nohup`.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}

/// While this lives an interrupt only raises a flag. Afterwards it ends the process at once.
pub(super) struct Interrupt(&'static Flags);

impl Interrupt {
    pub fn catch() -> Self {
        FLAGS.is_attended.store(true, SeqCst);
        FLAGS.was_attended.store(true, SeqCst);
        Self(&FLAGS)
    }

    pub fn flag(&self) -> &'static AtomicBool {
        &self.0.raised
    }

    /// Raised as well if the interrupt is a closed terminal.
    pub fn hung_up(&self) -> &'static AtomicBool {
        &self.0.hung_up
    }

    pub fn happened(&self) -> bool {
        self.flag().load(SeqCst)
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        self.0.unseen.store(0, SeqCst);
        self.0.is_attended.store(false, SeqCst);
    }
}
