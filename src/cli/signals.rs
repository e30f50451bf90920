//! Ctrl-C and SIGTERM as a flag, for as long as someone is there to act on it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The exit code after an interrupt.
pub(super) const INTERRUPTED: u8 = 130;

struct Flags {
    raised: Arc<AtomicBool>,
    hung_up: Arc<AtomicBool>,
    unattended: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags =
        Flags { raised: Arc::default(), hung_up: Arc::default(), unattended: Arc::default() };
    // A signal that cannot be registered keeps its default effect, which the journal survives.
    let _ = hang_up().map(|signal| flag::register(signal, flags.hung_up.clone()));
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        let _ = flag::register_conditional_shutdown(
            signal,
            INTERRUPTED.into(),
            flags.unattended.clone(),
        );
        let _ = flag::register(signal, flags.raised.clone());
    }
    // A limit on file size then gives an error like a full disk's, where it would kill.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    flags
});

/// A closed terminal ends the run too. Under `nohup` there is none, and the signal stays ignored.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}

/// While this lives an interrupt only raises a flag. Afterwards it ends the process at once.
pub(super) struct Interrupt(&'static Flags);

impl Interrupt {
    pub fn catch() -> Self {
        FLAGS.unattended.store(false, SeqCst);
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
        self.0.unattended.store(true, SeqCst);
    }
}
