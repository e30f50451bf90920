//! The system calls that could reach outside a sandbox in spite of Landlock.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

/// The network, and every local server.
const SOCKETS: &[c_long] = &[SYS_socket];
/// All its processes stay in one group, which is killed as a whole.
const GROUPS: &[c_long] = &[SYS_setsid, SYS_setpgid];
/// Landlock does not guard a file's mode, owner, times or attributes, nor its length before 6.2.
const METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_truncate,
    SYS_inotify_add_watch,
    SYS_fanotify_init,
];
#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] =
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];
/// What all of a user's processes share, and what outlives them.
const SHARED_OBJECTS: &[c_long] = &[
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
];
const KERNEL: &[c_long] =
    &[SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open, SYS_syslog, SYS_ioprio_set];
/// Landlock keeps signals inside from 6.12. Before that, there are none.
const SIGNALS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
    SYS_pidfd_send_signal,
];
/// Their first argument is a process, where 0 is the caller.
const OF_A_PROCESS: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setattr,
    SYS_sched_setparam,
    SYS_sched_setscheduler,
];
/// The first three hide their arguments from a filter, and the last fills a disk at once. Told
/// that the kernel lacks them, libraries use other calls.
const MISSING: &[c_long] = &[SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_fallocate];
/// `fchmodat2`. It and all later calls are missing too, as are those of the x32 interface.
const FIRST_UNKNOWN: u32 = 452;

/// The requests that name a process to be signalled when a file is ready.
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Programs for seccomp, ready to be applied without allocating.
pub(super) struct Filters([BpfProgram; 3]);

impl Filters {
    pub fn new(landlock_has_signals: bool) -> Result<Self, BackendError> {
        let signals = if landlock_has_signals { &[] } else { SIGNALS };
        let groups = [SOCKETS, GROUPS, METADATA, OLD_METADATA, SHARED_OBJECTS, KERNEL, signals];
        let mut refused = always(&groups.concat());
        refused.extend(by_arguments()?);
        Ok(Self([fail_with(EPERM, refused)?, fail_with(ENOSYS, always(MISSING))?, unknown_calls()]))
    }

    pub fn apply(&self) -> io::Result<()> {
        let apply = |it: &BpfProgram| seccompiler::apply_filter(it);
        self.0.iter().try_for_each(apply).map_err(|_| io::Error::last_os_error())
    }
}

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// The calls that are refused if any of their rules holds.
fn by_arguments() -> Result<Rules, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};

    let rule = |index, width, comparison, value: c_int| {
        SeccompRule::new(vec![SeccompCondition::new(index, width, comparison, value as u64)?])
    };
    let int = |index, comparison, value| rule(index, SeccompCmpArgLen::Dword, comparison, value);
    let masked = |index, mask: c_int, value| int(index, MaskedEq(mask as u64), value);
    // Opening a file with `O_TRUNC` empties it even if it is not opened for writing.
    let truncates = |flags| {
        let without_writing = [O_RDONLY, O_ACCMODE].into_iter();
        let rules = without_writing.map(|mode| masked(flags, O_ACCMODE | O_TRUNC, mode | O_TRUNC));
        rules.collect::<Result<Vec<_>, _>>()
    };

    let mut rules = Rules::from([
        // A pair of datagram sockets, which raw ones are too, can send to any local address.
        (SYS_socketpair, vec![masked(1, 0xf, SOCK_DGRAM)?, masked(1, 0xf, SOCK_RAW)?]),
        (SYS_clone, vec![masked(0, CLONE_NEWUSER, CLONE_NEWUSER)?]),
        (SYS_setpriority, vec![int(0, Ne, 0)?, int(1, Ne, 0)?]),
        // Without a path it sets the times of an open file, as `touch` does.
        (SYS_utimensat, vec![rule(1, SeccompCmpArgLen::Qword, Ne, 0)?]),
        (SYS_fcntl, vec![int(1, Eq, F_SETOWN)?, int(1, Eq, F_SETOWN_EX)?]),
        (SYS_ioctl, vec![int(1, Eq, FIOSETOWN)?, int(1, Eq, SIOCSPGRP)?]),
        (SYS_openat, truncates(2)?),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, truncates(1)?),
    ]);
    for &call in OF_A_PROCESS {
        rules.insert(call, vec![int(0, Ne, 0)?]);
    }
    Ok(rules)
}

fn fail_with(error: c_int, rules: Rules) -> Result<BpfProgram, BackendError> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let failure = SeccompAction::Errno(error as u32);
    SeccompFilter::new(rules, SeccompAction::Allow, failure, architecture)?.try_into()
}

/// The library has no rule for a range of calls.
fn unknown_calls() -> BpfProgram {
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN, 1),
        step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
        step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0),
    ]
}
