//! The limits on all of a sandbox's processes together, which the kernel sets only for root.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fs, io, thread};

use libc::pid_t;
use walkdir::WalkDir;

use super::MAX_MEMORY_BYTES;
use crate::process::sandbox::{MAX_DISK_BYTES, MAX_FILES};

const MAX_PROCESSES: usize = 64;
const MAX_THREADS: u64 = 512;
const INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Limit {
    #[error("{MAX_PROCESSES} processes")]
    Processes,
    #[error("{MAX_THREADS} threads")]
    Threads,
    #[error("{} MiB of memory", MAX_MEMORY_BYTES >> 20)]
    Memory,
    #[error("{} MiB on disk", MAX_DISK_BYTES >> 20)]
    Disk,
    #[error("{MAX_FILES} files")]
    Files,
}

/// A thread that kills a process group once it breaks a limit. Dropping this ends the thread.
pub struct Monitor {
    broken: Arc<OnceLock<Limit>>,
    _stop: Sender<()>,
}

impl Monitor {
    pub fn start(leader: u32, folder: &Path) -> io::Result<Self> {
        let group = pid_t::try_from(leader).map_err(io::Error::other)?;
        let folder = folder.to_owned();
        let (stop, stopped) = mpsc::channel();
        let monitor = Self { broken: Arc::default(), _stop: stop };

        let broken = monitor.broken.clone();
        thread::Builder::new().name("sandbox monitor".to_owned()).spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Err(limit) = check(group, &folder) {
                    broken.get_or_init(|| limit);
                    // SAFETY: this call passes no memory.
                    unsafe { libc::killpg(group, libc::SIGKILL) };
                    return;
                }
            }
        })?;
        Ok(monitor)
    }

    pub fn broken_limit(&self) -> Option<String> {
        self.broken.get().map(Limit::to_string)
    }
}

fn check(group: pid_t, folder: &Path) -> Result<(), Limit> {
    let members: Vec<_> = members(group).take(MAX_PROCESSES + 1).collect();
    require(members.len() <= MAX_PROCESSES, Limit::Processes)?;

    let read_status = |id| fs::read_to_string(format!("/proc/{id}/status")).ok();
    let statuses: Vec<_> = members.iter().filter_map(read_status).collect();
    let total = |key| statuses.iter().filter_map(|status| field(status, key)).sum::<u64>();
    require(total("Threads:") <= MAX_THREADS, Limit::Threads)?;
    require((total("RssAnon:") + total("RssShmem:")) << 10 <= MAX_MEMORY_BYTES, Limit::Memory)?;

    let mut bytes: u64 = members.iter().map(|&id| bytes_of_deleted_files(id)).sum();
    for (count, entry) in WalkDir::new(folder).into_iter().enumerate() {
        require(count <= MAX_FILES, Limit::Files)?;
        match entry.and_then(|entry| entry.metadata()).map_err(io::Error::from) {
            Ok(file) => bytes += file.len(),
            // A folder that cannot be read could hide any amount.
            Err(error) => require(error.kind() != io::ErrorKind::PermissionDenied, Limit::Disk)?,
        }
    }
    require(bytes <= MAX_DISK_BYTES, Limit::Disk)
}

fn require(holds: bool, limit: Limit) -> Result<(), Limit> {
    if holds { Ok(()) } else { Err(limit) }
}

fn members(group: pid_t) -> impl Iterator<Item = pid_t> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: this call passes no memory.
    ids.filter(move |&id| unsafe { libc::getpgid(id) } == group)
}

fn field(status: &str, key: &str) -> Option<u64> {
    let rest = status.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// A file takes up space for as long as it is open.
fn bytes_of_deleted_files(process: pid_t) -> u64 {
    let open = fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
    let files = open.filter_map(|link| fs::metadata(link.path()).ok());
    files.filter(|file| file.nlink() == 0).map(|file| file.len()).sum()
}
