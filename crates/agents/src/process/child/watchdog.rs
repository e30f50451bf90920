//! Kills the programs that arena started if arena dies first, as it does by `kill -9`.
//!
//! Only another process can do that. It is a shell, since the running executable may be a host of
//! the library, such as Python. The shell is told which programs are running, and when its stdin
//! closes, for whatever reason, it kills those that are left.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::process::resources::Resource;

/// Each process is stopped before its children are listed, so that it starts no more. Where there
/// is no `/proc`, the process groups alone are killed.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
running=' '
while read -r change id; do
    case $change in
    +) running="$running$id " ;;
    -) running="${running%% $id *} ${running#* $id }" ;;
    esac
done
end() {
    kill -s STOP "$1"
    for list in /proc/"$1"/task/*/children; do
        children=
        read -r children < "$list"
        for child in $children; do end "$child"; done
    done
    kill -s KILL -- "-$1" "$1"
}
for id in $running; do end "$id"; done
"#;

/// The shell, if this system has one. On Windows a job does its work.
#[derive(Debug)]
pub(in crate::process) struct Watchdog(Option<Child>);

impl Watchdog {
    /// The one watchdog of all the programs in use.
    pub fn shared() -> io::Result<Arc<Self>> {
        static SHARED: Mutex<Weak<Watchdog>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(watchdog) = shared.upgrade() {
            return Ok(watchdog);
        }

        let shell = match start_shell() {
            Ok(shell) => Some(shell),
            Err(error) if Resource::of_error(&error).is_some() => return Err(error),
            Err(_) => None,
        };
        let watchdog = Arc::new(Self(shell));
        *shared = Arc::downgrade(&watchdog);
        Ok(watchdog)
    }

    /// Adds the leader of a process group.
    pub fn register(&self, leader: u32) {
        self.send('+', leader);
    }

    /// Removes a leader, before another process can get its id.
    pub fn unregister(&self, leader: u32) {
        self.send('-', leader);
    }

    fn send(&self, change: char, leader: u32) {
        if let Some(mut stdin) = self.0.as_ref().and_then(|shell| shell.stdin.as_ref()) {
            // One short write is never mixed with another thread's.
            let _ = stdin.write_all(format!("{change} {leader}\n").as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Closing its stdin would not do, as a fork of the host may hold a copy.
        if let Some(shell) = &mut self.0 {
            let _ = shell.kill().and_then(|()| shell.wait());
        }
    }
}

fn start_shell() -> io::Result<Child> {
    if !cfg!(unix) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).env_clear().current_dir("/");
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());

    // A signal to arena's whole group must not reach it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    shell.spawn()
}
