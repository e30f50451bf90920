//! Ctrl-C, SIGTERM and a closed terminal as a flag, for as long as a command catches them.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use arena_lab::store::AtomicFile;
use signal_hook::consts::SIGINT;
use signal_hook::low_level;

/// The exit code after an interrupt.
pub(super) const INTERRUPTED: u8 = 130;
const POLL_TIME: Duration = Duration::from_millis(20);
/// A second signal ends even a command that is acting on the first, if it comes this much later.
/// `timeout` and closing terminals send two at once.
const GRACE_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Flags {
    /// Set by any of the signals.
    raised: Arc<AtomicBool>,
    hung_up: Arc<AtomicBool>,
    /// The signal that [`supervise`] has not seen yet, or 0.
    pending: Arc<AtomicUsize>,
    is_caught: AtomicBool,
    was_caught: AtomicBool,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    // A signal that cannot be registered keeps its default effect, which the journal survives.
    #[cfg(unix)]
    register_signals(&flags);
    #[cfg(windows)]
    register_console_handler();
    flags
});

#[cfg(unix)]
fn register_signals(flags: &Flags) {
    use signal_hook::consts::{SIGTERM, SIGXFSZ};
    use signal_hook::flag;

    if let Some(signal) = hang_up() {
        let _ = flag::register(signal, flags.hung_up.clone());
    }
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        let _ = flag::register_usize(signal, flags.pending.clone(), signal as usize);
        let _ = flag::register(signal, flags.raised.clone());
    }

    // A limit on file size then gives an error like a full disk's, where it would kill.
    let _ = flag::register(SIGXFSZ, Arc::default());
}

/// Windows has no signals. Its C libraries imitate them, but miss Ctrl-Break, and Wine's crashes.
#[cfg(windows)]
fn register_console_handler() {
    extern "system" fn interrupt(_event: u32) -> windows::core::BOOL {
        FLAGS.pending.store(SIGINT as usize, SeqCst);
        FLAGS.raised.store(true, SeqCst);
        true.into()
    }
    // SAFETY: the handler runs on a thread of its own, and only sets flags.
    let _ =
        unsafe { windows::Win32::System::Console::SetConsoleCtrlHandler(Some(interrupt), true) };
}

/// Installs the handlers, which must be there before a command begins.
pub(super) fn install() {
    LazyLock::force(&FLAGS);
}

/// Waits until a command drops its end of `running`. A signal that it does not catch ends the
/// process meanwhile, and leaves no half-written file.
pub(super) fn supervise(running: &Receiver<()>) {
    let flags = &*FLAGS;
    let mut first_signal_time = None;
    while running.recv_timeout(POLL_TIME) == Err(RecvTimeoutError::Timeout) {
        let is_caught = flags.is_caught.load(SeqCst);
        let signal = flags.pending.swap(0, SeqCst);
        if signal == 0 {
            continue;
        }
        if is_caught && first_signal_time.get_or_insert_with(Instant::now).elapsed() < GRACE_TIME {
            continue;
        }

        AtomicFile::discard_all();
        if cfg!(unix) && !flags.was_caught.load(SeqCst) {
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

/// While this lives an interrupt only raises a flag. Afterwards it ends the process at once.
pub(super) struct Interrupt(&'static Flags);

impl Interrupt {
    pub fn catch() -> Self {
        FLAGS.is_caught.store(true, SeqCst);
        FLAGS.was_caught.store(true, SeqCst);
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
        self.0.pending.store(0, SeqCst);
        self.0.is_caught.store(false, SeqCst);
    }
}
