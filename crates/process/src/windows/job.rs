//! A job object holds a program and all the processes that it starts.

use std::collections::HashMap;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::*;

use super::account::{Memory, cpu_time};
use super::table::Table;
use super::{checked, exceptions, owned, wait_for_any};

/// Killing gives up after this long, since a process that waits in a driver cannot be ended.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);
/// The memory of only this many processes is seen. Any others are timed and ended all the same.
const MOST_LISTED: usize = 256;

#[link(name = "ntdll")]
unsafe extern "system" {
    // The documented calls take a thread, and std gives away only the process.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
    fn NtSuspendProcess(process: HANDLE) -> NTSTATUS;
}

/// A job holds a program's processes. Dropping it ends them all.
pub struct Job {
    handle: OwnedHandle,
    pub root: Child,
    /// The processes other than the root, as last seen. An open handle keeps a process's figures, and keeps its id
    /// from being used again.
    members: HashMap<u32, OwnedHandle>,
}

impl Job {
    /// Starts `command` in a new job, and in a process group of its own, which Ctrl-C does not reach.
    pub fn start(mut command: Command) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: both pointers may be null.
        let handle = unsafe { owned(CreateJobObjectW(null(), null())) }?;
        let job = handle.as_raw_handle();
        let size = size_of_val(&limits) as u32;
        // SAFETY: the structure is that of its class.
        checked(unsafe {
            SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size)
        })?;
        // The program starts suspended, so that it starts nothing before it is in the job.
        let mut root = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        let started =
            checked(unsafe { AssignProcessToJobObject(job, root.as_raw_handle()) }).and_then(|()| {
                match unsafe { NtResumeProcess(root.as_raw_handle()) } {
                    0.. => Ok(()),
                    status => Err(io::Error::other(format!("it cannot be resumed (0x{status:08X})"))),
                }
            });
        started.inspect_err(|_| drop(root.kill()))?;
        Ok(Self { handle, root, members: HashMap::new() })
    }

    /// Returns the job's CPU time, including that of the processes that have ended.
    pub fn cpu(&self) -> Duration {
        // SAFETY: the structure is that of its class.
        let totals: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            unsafe { self.query(JobObjectBasicAccountingInformation) };
        cpu_time(totals.TotalUserTime, totals.TotalKernelTime)
    }

    pub fn pids(&self) -> Vec<u32> {
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            pids: [usize; MOST_LISTED],
        }
        // SAFETY: it is a JOBOBJECT_BASIC_PROCESS_ID_LIST with room for more than one.
        let list: List = unsafe { self.query(JobObjectBasicProcessIdList) };
        list.pids.iter().take(list.listed as usize).map(|&pid| pid as u32).collect()
    }

    /// Asks for figures of the job. They are zeros where the system does not tell.
    ///
    /// # Safety
    /// `T` is plain integers, laid out as `class` has them.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        // SAFETY: zero is valid for it, and the size is its own.
        unsafe {
            let mut answer: T = std::mem::zeroed();
            QueryInformationJobObject(
                self.handle.as_raw_handle(),
                class,
                (&raw mut answer).cast(),
                size_of::<T>() as u32,
                null_mut(),
            );
            answer
        }
    }

    /// Returns the memory of each living process, and one last time of each that has ended.
    pub fn memory(&mut self) -> Vec<Memory> {
        let pids = self.open_members();
        let handles =
            self.members.values().map(AsRawHandle::as_raw_handle).chain([self.root.as_raw_handle()]);
        let memory = handles.map(memory_of).collect();
        self.members.retain(|pid, _| pids.contains(pid));
        memory
    }

    pub fn deepest_stack(&self, table: &mut Table) -> Option<u64> {
        let depth = |pid| table.deepest_stack(pid, &open(pid, PROCESS_QUERY_INFORMATION)?);
        self.pids().into_iter().filter_map(depth).max()
    }

    /// Opens a handle to each new process, and returns the ids of all living ones.
    fn open_members(&mut self) -> Vec<u32> {
        let pids = self.pids();
        for &pid in &pids {
            if pid != self.root.id() && !self.members.contains_key(&pid) {
                let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
                self.members.extend(open(pid, rights).map(|handle| (pid, handle)));
            }
        }
        pids
    }

    /// Suspends all processes of the job until the result is dropped.
    pub fn pause(&self) -> Paused {
        let handles = self.pids().into_iter().filter_map(|pid| open(pid, PROCESS_SUSPEND_RESUME));
        // SAFETY: the handle is open.
        Paused(handles.filter(|handle| unsafe { NtSuspendProcess(handle.as_raw_handle()) } >= 0).collect())
    }

    /// Ends whatever is left, and waits until its files are closed.
    pub fn kill_all(&mut self) {
        self.open_members();
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.handle.as_raw_handle(), exceptions::ENDED) };
        let started = Instant::now();
        for process in
            self.members.values().map(AsRawHandle::as_raw_handle).chain([self.root.as_raw_handle()])
        {
            wait_for_any(&[process], KILL_TIMEOUT.saturating_sub(started.elapsed()));
        }
    }
}

pub struct Paused(Vec<OwnedHandle>);

impl Drop for Paused {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        self.0.iter().for_each(|handle| _ = unsafe { NtResumeProcess(handle.as_raw_handle()) });
    }
}

fn open(pid: u32, rights: PROCESS_ACCESS_RIGHTS) -> Option<OwnedHandle> {
    // SAFETY: it takes plain numbers.
    unsafe { owned(OpenProcess(rights, 0, pid)) }.ok()
}

fn memory_of(process: HANDLE) -> Memory {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the size is the structure's own.
    unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of_val(&counters) as u32) };
    Memory {
        peak_resident: counters.PeakWorkingSetSize as u64,
        resident: counters.WorkingSetSize as u64,
        committed: counters.PagefileUsage as u64,
    }
}
