//! All that is Linux's own. Another system needs its own version of this file.

use std::fs;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::net::RecvFlags;
use rustix::process::{getpid, set_child_subreaper};

/// The unit of `ru_maxrss`, in bytes.
pub const MAXRSS_UNIT: u64 = 1024;

pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;

/// This very executable, even after a rebuild has replaced its file.
pub fn own_executable() -> PathBuf {
    "/proc/self/exe".into()
}

/// Makes every orphaned descendant a child of this process.
pub fn adopt_orphans() -> io::Result<()> {
    let own = getpid();
    fs::metadata(format!("/proc/{own}/task/{own}/children"))
        .map_err(|_| io::Error::other("this kernel's /proc does not list children (CONFIG_PROC_CHILDREN)"))?;
    Ok(set_child_subreaper(Some(own))?)
}

/// Gives back the code and constants that starting up has paged in, and forgets the peak that they
/// made, since a program that is started in a hurry inherits that peak.
pub fn shed_memory() {
    unsafe extern "C" fn shed(object: *mut libc::dl_phdr_info, _: usize, _: *mut libc::c_void) -> i32 {
        // SAFETY: the loader passes a valid record, with `dlpi_phnum` headers.
        let (base, headers) = unsafe {
            (
                (*object).dlpi_addr,
                std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()),
            )
        };
        for segment in
            headers.iter().filter(|one| one.p_type == libc::PT_LOAD && one.p_flags & libc::PF_W == 0)
        {
            let (start, page) = ((base + segment.p_vaddr) as usize, rustix::param::page_size());
            let (first, end) =
                (start.next_multiple_of(page), (start + segment.p_memsz as usize) / page * page);
            // SAFETY: these whole pages were never writable, so they come back from the file unchanged.
            unsafe { libc::madvise(first as *mut _, end.saturating_sub(first), libc::MADV_DONTNEED) };
        }
        0
    }
    let peak = fs::OpenOptions::new().write(true).open("/proc/self/clear_refs");
    // SAFETY: the callback has the signature that is asked for, and ignores the null argument.
    unsafe { libc::dl_iterate_phdr(Some(shed), std::ptr::null_mut()) };
    let _ = peak.map(|peak| rustix::io::write(peak, b"5"));
}

/// Lets a busy pipe hold more, where the system allows it.
pub fn widen_pipe(pipe: impl AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// A process at one moment.
#[derive(Default)]
pub struct Snapshot {
    pub pid: i32,
    /// With that of the children it has waited for.
    pub cpu: Duration,
    pub resident: u64,
    /// Whether any of its threads is running or queued for a core.
    pub runnable: bool,
    threads: u64,
}

/// Every process below `launcher`.
pub fn descendants(launcher: i32) -> Vec<Snapshot> {
    let mut found = Vec::new();
    let mut pending = children(&format!("/proc/{launcher}/task/{launcher}"));
    while let Some(pid) = pending.pop() {
        let Some(mut process) = snapshot(&format!("/proc/{pid}")) else { continue };
        if process.threads <= 1 {
            pending.extend(children(&format!("/proc/{pid}/task/{pid}")));
        } else {
            for entry in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
                let folder = entry.path().display().to_string();
                let thread = snapshot(&folder).unwrap_or_default();
                process.runnable |= thread.runnable;
                // A main thread that has exited shows no memory.
                process.resident = process.resident.max(thread.resident);
                pending.extend(children(&folder));
            }
        }
        found.push(Snapshot { pid, ..process });
    }
    found
}

/// Whether Ctrl-Z, or a signal like it, has suspended this process's parent.
pub fn is_parent_suspended() -> bool {
    let stat = read(&format!("/proc/{}/stat", std::os::unix::process::parent_id())).unwrap_or_default();
    stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('T'))
}

/// Resident bytes, with each shared page split among those who share it. Costs more than a snapshot.
pub fn fair_share_of_memory(pid: i32) -> Option<u64> {
    size_in(&format!("/proc/{pid}/smaps_rollup"), "Pss:")
}

/// Of the main thread, in bytes.
pub fn stack_size(pid: i32) -> Option<u64> {
    size_in(&format!("/proc/{pid}/status"), "VmStk:")
}

fn size_in(path: &str, label: &str) -> Option<u64> {
    let kib = read(path)?
        .lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse::<u64>();
    Some(kib.ok()? * 1024)
}

fn children(thread: &str) -> Vec<i32> {
    let list = read(&format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

fn snapshot(folder: &str) -> Option<Snapshot> {
    let stat = read(&format!("{folder}/stat"))?;
    // The name before it may hold anything. The numbers are those of proc_pid_stat(5).
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
    Some(Snapshot {
        pid: 0,
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident: field(24)? * rustix::param::page_size() as u64,
        runnable: fields[0] == "R",
        threads: field(20)?,
    })
}

fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    fs::File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
