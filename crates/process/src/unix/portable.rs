//! Holds on to a tree of processes with no more than POSIX has, as macOS must.
//!
//! A program's processes are those in its launcher's session, and those below them. One that starts a
//! session of its own and outlives its parent is lost, and so are all if the judge and the launcher are
//! killed together.

use std::collections::HashSet;
use std::fs;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::path::PathBuf;

use rustix::net::RecvFlags;

use super::snapshot::{Snapshot, session_of, with_descendants};
use super::{background, table};

pub const ADOPTS_ORPHANS: bool = false;

pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();

pub fn own_executable() -> PathBuf {
    std::env::current_exe().unwrap_or_default()
}

pub fn prepare_launcher() -> io::Result<()> {
    background::close_inherited();
    Ok(())
}

pub fn anonymous_file() -> io::Result<fs::File> {
    tempfile::tempfile()
}

/// Only Linux can have a group killed when a process ends.
pub struct GroupKiller;

impl GroupKiller {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn set_group(&self, _: i32) {}
}

pub fn widen_pipe(_: impl AsFd) {}

/// Only a pipe's reading end tells how much is unread.
pub struct Gauge(PipeReader);

impl Gauge {
    pub fn of(reader: &PipeReader) -> io::Result<Self> {
        reader.try_clone().map(Self)
    }

    pub fn unread(&self, _: &PipeWriter) -> io::Result<u64> {
        Ok(rustix::io::ioctl_fionread(&self.0)?)
    }
}

pub fn orphans(launcher: i32, _: &str) -> Vec<i32> {
    descendants(launcher).iter().filter(|process| !process.has_ended).map(|process| process.pid).collect()
}

pub fn descendants(launcher: i32) -> Vec<Snapshot> {
    let mut members = table::all();
    members.retain(|&pid| pid != launcher && session_of(pid) == launcher);
    let mut tree = with_descendants(members);
    // A zombie that only init can reap may be left from an earlier program.
    let children: HashSet<i32> = tree.iter().flat_map(|process| process.children.clone()).collect();
    tree.retain(|process| !process.has_ended || children.contains(&process.pid));
    tree
}
