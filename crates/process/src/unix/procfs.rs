//! Linux's table of processes.

use std::fs;
use std::io::Read;
use std::time::Duration;

use super::snapshot::Snapshot;

/// The unit of `ru_maxrss`, in bytes.
pub const MAXRSS_UNIT: u64 = 1024;

pub fn all() -> Vec<i32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Reads the state of a process. Returns `None` once the process is gone.
pub fn snapshot(pid: i32) -> Option<Snapshot> {
    let mut process = Stat::read(&format!("/proc/{pid}"))?;
    let mut found = Vec::new();
    if process.threads <= 1 {
        found = children(&format!("/proc/{pid}/task/{pid}"));
    } else {
        for entry in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let folder = entry.path().display().to_string();
            let Some(thread) = Stat::read(&folder) else { continue };
            // A main thread that has exited shows as a zombie, with no memory.
            if thread.state == b'R' || process.state == b'Z' {
                process.state = thread.state;
            }
            process.resident = process.resident.max(thread.resident);
            found.extend(children(&folder));
        }
    }
    let Stat { cpu, resident, state, .. } = process;
    Some(Snapshot { pid, cpu, resident, runnable: state == b'R', has_ended: state == b'Z', children: found })
}

/// Returns whether Ctrl-Z, or a signal like it, has suspended the process.
pub fn is_suspended(pid: i32) -> bool {
    Stat::read(&format!("/proc/{pid}")).is_some_and(|process| process.state == b'T')
}

/// Returns the resident bytes, with each shared page split among those who share it. This costs more than a snapshot.
pub fn fair_share_of_memory(pid: i32) -> Option<u64> {
    size_in(&format!("/proc/{pid}/smaps_rollup"), "Pss:")
}

/// Returns the size of the main thread's stack, in bytes.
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

/// Lists the children of the thread whose folder in /proc is `thread`.
pub fn children(thread: &str) -> Vec<i32> {
    let list = read(&format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// The figures in the `stat` file of a process or a thread.
struct Stat {
    state: u8,
    cpu: Duration,
    resident: u64,
    threads: u64,
}

impl Stat {
    fn read(folder: &str) -> Option<Self> {
        let stat = read(&format!("{folder}/stat"))?;
        // The name before it may hold anything. The numbers are those of proc_pid_stat(5).
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
        Some(Self {
            state: fields[0].bytes().next()?,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            resident: field(24)? * rustix::param::page_size() as u64,
            threads: field(20)?,
        })
    }
}

pub fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    fs::File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
