//! The kernel's part of the sandbox on Linux.

mod monitor;
mod system_calls;

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};
pub use monitor::Monitor;
use system_calls::Filters;

use super::MAX_DISK_BYTES;

const MAX_MEMORY_BYTES: u64 = 1536 << 20;
/// How many threads the machine may gain before a program can start no more. This only holds a
/// fork bomb until the [`Monitor`] sees it.
const SPARE_THREADS: u64 = 2048;
/// The rights that we ask Landlock to control. An older kernel controls those that it knows.
const LANDLOCK: ABI = ABI::V6;
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

pub fn is_supported() -> bool {
    required().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
}

fn required() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Makes `command` shut itself in as it starts. It must lead a process group.
pub fn confine(command: &mut Command, writable: &Path, readable: &[PathBuf]) -> io::Result<()> {
    let mut ruleset = Some(ruleset(writable, readable).map_err(io::Error::other)?);
    let filters =
        Filters::new(required().scope(Scope::Signal).is_ok()).map_err(io::Error::other)?;
    let limits = [
        (libc::RLIMIT_DATA, MAX_MEMORY_BYTES),
        (libc::RLIMIT_FSIZE, MAX_DISK_BYTES),
        (libc::RLIMIT_CORE, 0),
        (libc::RLIMIT_NPROC, threads_on_machine().map_or(u64::MAX, |now| now + SPARE_THREADS)),
    ];

    let shut_in = move || {
        for (resource, most) in limits {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: `limit` is a valid `rlimit`, which the call does not keep.
            check(unsafe { libc::getrlimit(resource, &mut limit) }.into())?;
            limit.rlim_cur = limit.rlim_cur.min(most);
            limit.rlim_max = limit.rlim_max.min(most);
            // SAFETY: as above.
            check(unsafe { libc::setrlimit(resource, &limit) }.into())?;
        }
        close_inherited_files()?;
        drop_capabilities()?;

        let status = ruleset.take().and_then(|ruleset| ruleset.restrict_self().ok());
        if status.is_none_or(|status| status.ruleset == RulesetStatus::NotEnforced) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        filters.apply()
    };
    // SAFETY: between fork and exec, the closure only makes system calls. It allocates nothing.
    unsafe { command.pre_exec(shut_in) };
    Ok(())
}

fn ruleset(writable: &Path, readable: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
    let all = AccessFs::from_all(LANDLOCK);
    Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules([writable], all))
}

fn threads_on_machine() -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    load.split(['/', ' ']).nth(4)?.parse().ok()
}

/// Landlock does not check files that are already open.
fn close_inherited_files() -> io::Result<()> {
    // SAFETY: this call passes no memory.
    check(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) })
}

/// Takes root's powers away. Once no new privileges are allowed, exec does not bring them back.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let mut header = [VERSION_3, 0];
    let empty_sets = [0_u32; 6];
    // SAFETY: the arrays have the layout of this version's header and of its two sets.
    check(unsafe { libc::syscall(libc::SYS_capset, header.as_mut_ptr(), empty_sets.as_ptr()) })
}

fn check(result: libc::c_long) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
