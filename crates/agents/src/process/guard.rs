//! Ends the programs that arena started if arena dies first, as it does by `kill -9`.
//!
//! Only another process can do that. It is a shell, since the running executable may be a host of
//! the library, such as Python. The shell hears which programs are running, and when its stdin
//! closes, for whatever reason, it kills those that are left.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::shortage;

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

/// The shell, if this system has one.
#[derive(Debug)]
pub(super) struct Guard(Option<Child>);

impl Guard {
    /// The one guard of all the programs in use.
    pub fn shared() -> io::Result<Arc<Self>> {
        static SHARED: Mutex<Weak<Guard>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(guard) = shared.upgrade() {
            return Ok(guard);
        }

        let guard = match cfg!(unix).then(start_shell) {
            Some(Err(error)) if shortage::cause(&error).is_some() => return Err(error),
            shell => Arc::new(Self(shell.and_then(Result::ok))),
        };
        *shared = Arc::downgrade(&guard);
        Ok(guard)
    }

    /// Adds the leader of a process group.
    pub fn watch(&self, leader: u32) {
        self.tell('+', leader);
    }

    /// Takes a leader off the list, before its number can go to a stranger.
    pub fn forget(&self, leader: u32) {
        self.tell('-', leader);
    }

    fn tell(&self, change: char, leader: u32) {
        if let Some(mut stdin) = self.0.as_ref().and_then(|shell| shell.stdin.as_ref()) {
            // One short write is never mixed with another thread's.
            let _ = stdin.write_all(format!("{change} {leader}\n").as_bytes());
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Closing its stdin would not do, as a fork of the host may hold a copy.
        if let Some(shell) = &mut self.0 {
            let _ = shell.kill().and_then(|()| shell.wait());
        }
    }
}

fn start_shell() -> io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).env_clear().current_dir("/");
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());

    // A signal to arena's whole group must not reach it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    shell.spawn()
}
