//! macOS's table of processes.

use std::ffi::{c_int, c_void};
use std::sync::LazyLock;
use std::time::Duration;

use super::snapshot::Snapshot;

/// The unit of `ru_maxrss`, in bytes.
pub const MAXRSS_UNIT: u64 = 1;

pub fn all() -> Vec<i32> {
    // SAFETY: `list` passes a buffer with its size.
    list(|buffer, size| unsafe { libc::proc_listallpids(buffer, size) })
}

/// Reads the state of a process. Returns `None` once the process is gone.
pub fn snapshot(pid: i32) -> Option<Snapshot> {
    let usage = usage(pid)?;
    // SAFETY: the type is the flavour's own.
    let task = unsafe { info::<libc::proc_taskinfo>(pid, libc::PROC_PIDTASKINFO) };
    let ticks =
        usage.ri_user_time + usage.ri_system_time + usage.ri_child_user_time + usage.ri_child_system_time;
    Some(Snapshot {
        pid,
        cpu: duration_of(ticks),
        // The footprint also has the pages that the system has compressed.
        resident: task.map_or(0, |task| task.pti_resident_size.max(usage.ri_phys_footprint)),
        runnable: task.is_some_and(|task| task.pti_numrunning > 0),
        has_ended: usage.ri_proc_exit_abstime != 0,
        // SAFETY: `list` passes a buffer with its size.
        children: list(|buffer, size| unsafe { libc::proc_listchildpids(pid, buffer, size) }),
    })
}

/// Returns whether Ctrl-Z, or a signal like it, has suspended the process.
pub fn is_suspended(pid: i32) -> bool {
    // SAFETY: the type is the flavour's own.
    let process = unsafe { info::<libc::proc_bsdshortinfo>(pid, libc::PROC_PIDT_SHORTBSDINFO) };
    process.is_some_and(|process| process.pbsi_status == libc::SSTOP)
}

/// Returns the memory of a process without the pages of the system's libraries.
pub fn fair_share_of_memory(pid: i32) -> Option<u64> {
    usage(pid).map(|usage| usage.ri_phys_footprint)
}

/// Returns `None`, since macOS does not tell the size of a stack.
pub fn stack_size(_: i32) -> Option<u64> {
    None
}

/// Collects process ids in a buffer that grows until they fit. `fill` returns how many ids it wrote.
fn list(fill: impl Fn(*mut c_void, c_int) -> c_int) -> Vec<i32> {
    let mut pids = vec![0; 2048];
    loop {
        let count = fill(pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as c_int).max(0) as usize;
        if count < pids.len() {
            pids.truncate(count);
            pids.retain(|&pid| pid > 0);
            return pids;
        }
        pids.resize(2 * count, 0);
    }
}

fn usage(pid: i32) -> Option<libc::rusage_info_v2> {
    // SAFETY: it is plain integers, for which zero is valid.
    let mut usage: libc::rusage_info_v2 = unsafe { std::mem::zeroed() };
    // SAFETY: the call fills a structure of that version, although its type says a pointer to a pointer.
    (unsafe { libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast()) } == 0)
        .then_some(usage)
}

/// # Safety
/// `T` is the structure that `flavour` fills.
unsafe fn info<T>(pid: i32, flavour: c_int) -> Option<T> {
    let mut info = std::mem::MaybeUninit::<T>::uninit();
    let size = size_of::<T>() as c_int;
    // SAFETY: the buffer has that size, and is read only if it was filled whole.
    unsafe {
        (libc::proc_pidinfo(pid, flavour, 0, info.as_mut_ptr().cast(), size) == size)
            .then(|| info.assume_init())
    }
}

/// A tick is a nanosecond on Intel, and 125/3 of one on Apple silicon.
fn duration_of(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> c_int;
    }
    static TICK: LazyLock<[u32; 2]> = LazyLock::new(|| {
        let mut fraction = [1, 1];
        // SAFETY: the structure is a numerator and a denominator.
        unsafe { mach_timebase_info(&mut fraction) };
        fraction
    });
    Duration::from_nanos(ticks) * TICK[0] / TICK[1]
}
