//! Linux's own means of holding on to a tree of processes. `portable.rs` does without them.

use std::fs;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::net::RecvFlags;
use rustix::process::{getpid, set_child_subreaper};

use super::snapshot::{Snapshot, session_of, with_descendants};
use super::table;

/// This is true where a launcher that has no child has no descendant either.
pub const ADOPTS_ORPHANS: bool = true;

pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;

/// Returns a path to this very executable, even after a rebuild has replaced its file.
pub fn own_executable() -> PathBuf {
    "/proc/self/exe".into()
}

/// Makes every orphaned descendant a child of this process.
pub fn prepare_launcher() -> io::Result<()> {
    let own = getpid();
    fs::metadata(format!("/proc/{own}/task/{own}/children"))
        .map_err(|_| io::Error::other("this kernel's /proc does not list children (CONFIG_PROC_CHILDREN)"))?;
    Ok(set_child_subreaper(Some(own))?)
}

/// Makes a file that is in no folder.
pub fn anonymous_file() -> io::Result<fs::File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

/// Has the kernel kill a process group when this process ends, however it ends: closing one of two
/// sockets signals the owner of the other.
pub struct GroupKiller([UnixStream; 2]);

impl GroupKiller {
    pub fn new() -> io::Result<Self> {
        const F_SETSIG: i32 = 10;
        let sockets = <[_; 2]>::from(UnixStream::pair()?);
        for socket in &sockets {
            fcntl(socket, F_SETSIG, libc::SIGKILL)?;
            fcntl(socket, libc::F_SETFL, libc::O_ASYNC)?;
        }
        Ok(Self(sockets))
    }

    /// Chooses the group to kill. The kernel holds on to the group itself, so a later one with the same number is
    /// safe.
    pub fn set_group(&self, leader: i32) {
        self.0.iter().for_each(|socket| drop(fcntl(socket, libc::F_SETOWN, -leader)));
    }
}

fn fcntl(socket: &UnixStream, command: i32, value: i32) -> io::Result<()> {
    // SAFETY: the descriptor is open, and these commands take a plain number.
    match unsafe { libc::fcntl(socket.as_raw_fd(), command, value) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Lets a busy pipe hold more, where the system allows it.
pub fn widen_pipe(pipe: impl AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// A gauge tells how much of a pipe is unread.
pub struct Gauge;

impl Gauge {
    pub fn of(_: &PipeReader) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn unread(&self, writer: &PipeWriter) -> io::Result<u64> {
        Ok(rustix::io::ioctl_fionread(writer)?)
    }
}

/// Returns the living processes that are in the session of `launcher`, or have `variable` (as `NAME=value`) in their
/// environment.
pub fn orphans(launcher: i32, variable: &str) -> Vec<i32> {
    let is_in_session =
        |pid| session_of(pid) == launcher && table::snapshot(pid).is_some_and(|process| !process.has_ended);
    let has_variable = |pid| {
        let all = table::read(&format!("/proc/{pid}/environ"));
        all.is_some_and(|all| all.split('\0').any(|one| one == variable))
    };
    table::all().into_iter().filter(|&pid| is_in_session(pid) || has_variable(pid)).collect()
}

/// Returns every process below `launcher`.
pub fn descendants(launcher: i32) -> Vec<Snapshot> {
    with_descendants(table::children(&format!("/proc/{launcher}/task/{launcher}")))
}
