//! Windows' counterpart of a process group and the watchdog.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::{Child, Command};
use std::sync::LazyLock;

use process_wrap::std::{CommandWrap, CommandWrapper, CreationFlags, JobObject};
use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows::Win32::System::Threading::CREATE_NO_WINDOW;

/// The job of all programs. Windows closes it when arena ends, however it does, and so kills them.
static ALL_PROGRAMS: LazyLock<io::Result<OwnedHandle>> = LazyLock::new(job_that_kills_on_close);

/// Makes `command` start in a job of its own, which ends with arena at the latest.
pub(super) fn wrap(command: &mut CommandWrap) {
    // Ctrl-C reaches every process of a console, and a program that it ends would forfeit its game.
    // So each gets a hidden console of its own.
    command.wrap(CreationFlags(CREATE_NO_WINDOW));
    command.wrap(EndWithArena).wrap(JobObject);
}

#[derive(Debug)]
struct EndWithArena;

impl CommandWrapper for EndWithArena {
    /// [`JobObject`] has the child suspended until later, so it cannot have started another yet.
    fn post_spawn(
        &mut self,
        _: &mut Command,
        child: &mut Child,
        _: &CommandWrap,
    ) -> io::Result<()> {
        // As without a watchdog, a program that cannot join still plays.
        if let Ok(job) = &*ALL_PROGRAMS {
            // SAFETY: both handles stay open during the call.
            let _ = unsafe { AssignProcessToJobObject(handle(job), handle(child)) };
        }
        Ok(())
    }
}

fn job_that_kills_on_close() -> io::Result<OwnedHandle> {
    // SAFETY: the call is passed no memory, and nothing else owns the handle that it returns.
    let job = unsafe { OwnedHandle::from_raw_handle(CreateJobObjectW(None, None)?.0) };

    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let class = JobObjectExtendedLimitInformation;
    let size = size_of_val(&limits) as u32;
    // SAFETY: `limits` has the type that `class` names, and the call does not keep it.
    unsafe { SetInformationJobObject(handle(&job), class, (&raw const limits).cast(), size)? };
    Ok(job)
}

fn handle(owner: &impl AsRawHandle) -> HANDLE {
    HANDLE(owner.as_raw_handle())
}
