//! Starts a launcher's program, in a process group of its own.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;

use rustix::process::Pid;

use crate::Command;
use crate::sandbox::Restriction;

pub struct Spawn<'a> {
    pub command: &'a Command,
    pub folder: &'a Path,
    pub streams: [OwnedFd; 3],
    pub restriction: Option<Restriction>,
}

impl Spawn<'_> {
    /// A child's peak memory starts from what it held before `exec`. That is about 2 MiB after a
    /// fork, and the whole launcher, some 5 MiB, after the vfork that `fast_start` allows.
    pub fn start(self, fast_start: bool) -> io::Result<Pid> {
        let has_own_environment = self.command.clean_env || !self.command.env.is_empty();
        match fast_start && !has_own_environment {
            #[cfg(target_os = "linux")]
            true => self.vfork(),
            _ => self.fork(),
        }
    }

    fn fork(self) -> io::Result<Pid> {
        let mut command = self.command.to_std();
        let [stdin, stdout, stderr] = self.streams;
        let mut restriction = self.restriction;
        // SAFETY: the hook only makes system calls. Having one also makes std fork.
        unsafe { command.pre_exec(move || restriction.as_mut().map_or(Ok(()), Restriction::apply)) };
        command.current_dir(self.folder).process_group(0).stdin(stdin).stdout(stdout).stderr(stderr);
        Ok(Pid::from_child(&command.spawn()?))
    }

    /// Starts the program by hand, since `posix_spawn` cannot apply a restriction and spends over a hundred system
    /// calls on signals.
    #[cfg(target_os = "linux")]
    fn vfork(mut self) -> io::Result<Pid> {
        use std::convert::Infallible;
        use std::ffi::{CString, c_int, c_void};
        use std::mem::MaybeUninit;
        use std::os::fd::AsRawFd;

        extern "C" fn in_child(work: *mut c_void) -> c_int {
            // SAFETY: the parent, which owns the closure, is suspended until this process execs or ends.
            unsafe { (*work.cast::<&mut dyn FnMut()>())() };
            127
        }
        let check = |result: c_int| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
        let words = std::iter::once(&self.command.executable).chain(&self.command.args);
        let words = words.map(|word| CString::new(word.as_encoded_bytes())).collect::<Result<Vec<_>, _>>()?;
        let argv: Vec<_> = words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        let folder = CString::new(self.folder.as_os_str().as_encoded_bytes())?;
        // SAFETY: the pointers are to the live strings above. No stream is 0, 1 or 2, which a launcher keeps open.
        let mut exec = || -> io::Result<Infallible> {
            unsafe {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                check(libc::setpgid(0, 0))?;
                check(libc::chdir(folder.as_ptr()))?;
                for (stream, number) in self.streams.iter().zip(0..) {
                    check(libc::dup2(stream.as_raw_fd(), number))?;
                }
                self.restriction.as_mut().map_or(Ok(()), Restriction::apply)?;
                libc::execvp(argv[0], argv.as_ptr());
            }
            Err(io::Error::last_os_error())
        };
        let mut failure = None;
        let mut work: &mut dyn FnMut() = &mut || failure = exec().err();
        let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has a stack of its own, allocates nothing, and runs while this single thread does not.
        let pid = unsafe {
            libc::clone(in_child, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut work).cast())
        };
        let pid = Pid::from_raw(check(pid)?).ok_or(io::ErrorKind::Other)?;
        match failure {
            None => Ok(pid),
            Some(error) => {
                rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty())?;
                Err(error)
            }
        }
    }
}
