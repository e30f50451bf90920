//! Running someone else's program so that it can harm nobody.
//!
//! Each process gets a temporary folder with a copy of its own files. Landlock keeps it from all
//! other files but the system's and those that its command names. seccomp refuses the calls that
//! Landlock does not cover, and a thread watches what it uses.

mod files;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod kernel;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "unsupported.rs"]
mod kernel;
mod private_copy;
mod tools;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use arena_core::model::Error;
use arena_core::text::paths;
pub(super) use files::Files;
use private_copy::PrivateCopy;
use tools::Tools;

/// The most that one submission may hold, and may have on disk as it runs.
pub const MAX_DISK_BYTES: u64 = 256 << 20;
/// The same in files and folders.
pub const MAX_FILES: usize = 10_000;

/// Fails if this system has no sandbox.
pub fn check_support() -> Result<(), Error> {
    if kernel::is_supported() {
        return Ok(());
    }
    let message = "other people's code runs in a sandbox, which needs Linux 5.13 or later with \
                   Landlock, on x86-64 or Arm64; to run it with your own rights, add --no-sandbox";
    Err(Error::Usage(message.to_owned()))
}

/// The sandbox of one process. Dropping it removes its files.
pub(super) struct Sandbox {
    monitor: Option<kernel::Monitor>,
    copy: PrivateCopy,
}

impl Sandbox {
    /// A sandbox with a copy of `files`, and `original` as a command that runs in it.
    pub fn new(files: &Files, original: &Command) -> io::Result<(Self, Command)> {
        check_support().map_err(io::Error::other)?;
        let copy = PrivateCopy::of(files)?;

        let executable = Path::new(original.get_program());
        let tools = Tools::of(executable, files);
        let is_own = files.is_own(executable);
        let mut command =
            Command::new(if is_own { copy.path_of(executable) } else { executable.to_owned() });
        for argument in original.get_args().map(Path::new) {
            let is_copied = argument.is_absolute() && files.is_copied(argument);
            command.arg(if is_copied { copy.path_of(argument) } else { argument.to_owned() });
        }
        command.current_dir(copy.path_of(&files.working_folder));
        command.env_clear().envs(tools.environment);
        command.env("HOME", copy.home()).env("TMPDIR", copy.home());

        let readable: Vec<PathBuf> = files.all().cloned().chain(tools.readable).collect();
        kernel::confine(&mut command, copy.root(), &readable)?;
        Ok((Self { monitor: None, copy }, command))
    }

    /// Starts to enforce the limits on the process group that `leader` leads.
    pub fn watch(&mut self, leader: u32) -> io::Result<()> {
        self.monitor = Some(kernel::Monitor::start(leader, self.copy.root())?);
        Ok(())
    }

    /// The limit for which its processes were killed, if they were.
    pub fn broken_limit(&self) -> Option<String> {
        self.monitor.as_ref()?.broken_limit()
    }

    /// A program's text with the paths of the originals, which are the same in every process.
    pub fn with_original_paths(&self, text: &str) -> String {
        text.replace(&paths::to_text(self.copy.root()), "")
    }
}
