//! Watching the processes that mock programs list in a file `pids`.

use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::common::Scratch;

pub fn pids(scratch: &Scratch) -> Vec<String> {
    scratch.read("pids").lines().map(str::to_owned).collect()
}

/// Sends a signal, such as `INT`.
pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[track_caller]
pub fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_none_left(scratch: &Scratch) {
    for pid in pids(scratch) {
        wait_until(&format!("process {pid} ends"), || !is_running(&pid));
    }
}

fn is_running(pid: &str) -> bool {
    let probe = Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap();
    // In a container, nothing may be there to reap a dead orphan.
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    probe.status.success() && !stat.contains(") Z")
}

/// Under `nohup` the tests would hand SIGHUP on as ignored, and arena would rightly ignore it.
pub fn heed_hang_ups() {
    // SAFETY: restoring the default action of a signal runs no code of ours.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
}
